import type { Backlog } from '../../core/capacity/queue.ts';
import { lastHeardAt } from '../../core/debt/check-states.ts';
import type { Debt } from '../../core/debt/debt.ts';
import { overviewOf, type Records } from '../../core/view/overview.ts';
import type { Overview } from '../../protocol/answers.ts';
import type { Project } from '../../protocol/settings.ts';
import { iso } from '../../util/text.ts';
import { readBacklog } from '../backlog.ts';
import { readCapacity } from '../capacity.ts';
import type { Service, WithTrackers } from '../context.ts';
import { byKey, type Row } from '../ledger.ts';
import { momentAmongProjects } from '../total-budget.ts';

async function readAll(service: Service, project: Project): Promise<Backlog> {
  const rows: Row<Debt>[] = [];
  const { tasks } = await readBacklog(service, project, (page) => rows.push(...page));
  return { debts: byKey(rows), tasks };
}

async function recordsOf(service: Service, project: Project): Promise<Records> {
  const { ledger } = service;
  const [backlog, capacity, stats, newest] = await Promise.all([
    readAll(service, project),
    readCapacity(service, project),
    ledger.stats.get(project.name),
    ledger.newest(project.name).list().then(byKey),
  ]);
  const reportedAt = lastHeardAt([...backlog.debts.values()], newest) || undefined;
  return { ...backlog, capacity, stats: stats.value, newest, reportedAt };
}

export const overview = async (service: Service, project: Project): Promise<Overview> =>
  overviewOf(await recordsOf(service, project), await momentAmongProjects(service, project));

export async function rebuildTracker(service: Service & WithTrackers, project: Project): Promise<void> {
  const records = await recordsOf(service, project);
  const moment = await momentAmongProjects(service, project);
  const claims = {
    v: 2,
    project: project.name,
    exportedAt: iso(moment.now),
    capacity: records.capacity,
    debts: [...records.debts.values()],
    tasks: [...records.tasks.values()],
  };
  await service.trackers.save(overviewOf(records, moment), claims);
}
