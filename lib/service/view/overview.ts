import pMap from 'p-map';
import type { Moment } from '../../core/decision.ts';
import { overviewOf } from '../../core/view/overview.ts';
import { KEEP_BYTES, Selection, type Wanted } from '../../core/view/selection.ts';
import type { Room } from '../../protocol/answer-size.ts';
import type { Overview } from '../../protocol/answers.ts';
import type { Project } from '../../protocol/settings.ts';
import { readBacklog } from '../backlog.ts';
import { readCapacity } from '../capacity.ts';
import type { Service } from '../context.ts';
import { byKey, valuesOf } from '../ledger.ts';
import { momentAmongProjects, momentsAmongProjects } from '../total-budget.ts';

async function overviewAt(service: Service, moment: Moment, wanted: Wanted, room?: Room): Promise<Overview> {
  const { ledger } = service;
  const { project } = moment;
  const [capacity, stats, newest] = await Promise.all([
    readCapacity(service, project),
    ledger.stats.get(project.name),
    ledger.newest(project.name).list().then(byKey),
  ]);
  const selection = new Selection(wanted, newest, moment);
  const backlog = await readBacklog(service, project, (rows) => selection.addDebts(valuesOf(rows)));
  return overviewOf({ ...backlog, capacity, stats: stats.value }, selection, moment, room);
}

/** Reads and counts all of a project, and lists the first of what is wanted. */
export const overview = async (service: Service, project: Project, wanted: Wanted = {}, room?: Room) =>
  overviewAt(service, await momentAmongProjects(service, project), wanted, room);

const PROJECTS_AT_ONCE = 4;
/** API Gateway waits for 29 seconds. */
const START_NO_PROJECT_AFTER_MS = 12_000;

/** The projects share the memory and the time that one may have. Those that there was no time for are left out. */
export async function overviews(service: Service, projects: Project[], wanted: Wanted): Promise<Overview[]> {
  const deadline = service.now() + START_NO_PROJECT_AFTER_MS;
  const share = { ...wanted, keepBytes: KEEP_BYTES / projects.length };
  const read = async (moment: Moment, index: number) =>
    index === 0 || service.now() < deadline ? [await overviewAt(service, moment, share)] : [];
  return (await pMap(await momentsAmongProjects(service, projects), read, { concurrency: PROJECTS_AT_ONCE })).flat();
}
