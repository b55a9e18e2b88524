// What a process that died between two writes can leave undone.
import type { Capacity } from '../../core/capacity/capacity.ts';
import { corrections } from '../../core/capacity/entries.ts';
import type { Backlog } from '../../core/capacity/queue.ts';
import { lastHeardAt, withoutDeadChecks } from '../../core/debt/check-states.ts';
import { claimsOf, type Debt } from '../../core/debt/debt.ts';
import type { Moment } from '../../core/decision.ts';
import { followed, orphaned, workOf } from '../../core/task/members.ts';
import { refreshTask } from '../../core/task/refresh.ts';
import type { Task } from '../../core/task/task.ts';
import type { Project } from '../../protocol/settings.ts';
import { groupBy } from '../../util/lists.ts';
import { enter } from '../capacity.ts';
import { momentOf, type Service, type WithRunners, WRITES_AT_ONCE } from '../context.ts';
import { ingestRun } from '../ingest/ingest-run.ts';
import { byKey, type Row, valuesOf } from '../ledger.ts';
import { publish } from '../publish.ts';
import { saveDebt } from '../save-debt.ts';
import { saveTask } from '../save-task.ts';
import { attemptsOn } from './attempts.ts';

/** Finishes reports that a dead process began, and judges runs whose last shards never came. */
export async function finishReports(service: Service, project: Project): Promise<void> {
  const markers = service.ledger.unfinished(project.name);
  const startedAt = service.now();
  const due = (await markers.list()).filter(({ value }) => value && value.dueAt <= startedAt);
  const byRun = groupBy(due, ({ value }) => JSON.stringify([value?.check, value?.run, value?.onBranch]));
  await attemptsOn(service, project).each('finish a report', byRun.values(), async (rows) => {
    const { check = '', run = '', onBranch = false } = rows[0]?.value ?? {};
    const stream = { project: project.name, check, onBranch };
    const { waiting } = await ingestRun(service, project, { stream, run, isReplay: true, beforeWrite: async () => {} });
    if (waiting) return;
    const over = rows.filter(({ value }) => (value?.keepUntil ?? 0) <= startedAt);
    for (const row of over) await markers.update(row, (marker) => (marker === row.value ? undefined : marker));
  });
}

/** A slot that no task names may belong to a fixer whose task's row was lost. That one is stopped, and paid for in full. */
export async function correctCapacity(
  service: Service & WithRunners,
  capacity: Capacity,
  tasks: Task[],
  moment: Moment,
): Promise<void> {
  const { project } = moment;
  const { add, release } = corrections(capacity, tasks, moment);
  await enter(service, project, { add, release: [] });
  await attemptsOn(service, project).each('free a reservation', release, async (entry) => {
    const { id, job } = entry;
    const reservation = capacity.reservations[id];
    const unaccounted = reservation?.kind === 'slot' && project.runner && !job;
    const running = unaccounted && (await service.runnerFor(project).isAlive({ job: id }));
    if (running) await service.runnerFor(project).cancel({ job: id });
    await enter(service, project, { add: [], release: [running ? { id, costUsd: reservation.usd } : entry] });
  });
}

/** Brings each file's status up to date, and sends the events that the bus has missed. Returns the rows as they now are. */
export async function refreshDebts(service: Service, project: Project, rows: Row<Debt>[]): Promise<Row<Debt>[]> {
  const { step, each } = attemptsOn(service, project);
  const newest = byKey(await service.ledger.newest(project.name).list());
  const heard = { newest, projectHeardAt: lastHeardAt(valuesOf(rows), newest) };
  const refresh = (row: Row<Debt>) =>
    saveDebt(service, project, { row }, (debt, moment) => withoutDeadChecks(debt, heard, moment));
  const saved = await each('refresh a file', rows, refresh, WRITES_AT_ONCE);
  const news = saved
    .map(({ row, changed, changes }) => ({
      row,
      changed,
      changes: [...new Set([...(row.value?.outbox ?? []), ...changes])],
    }))
    .filter(({ changed, changes }) => changed || changes.length > 0);
  if (news.length > 0) await step('publish', () => publish(service, project, news));
  return [...new Map([...rows, ...saved.map(({ row }) => row)].map((row) => [row.key, row])).values()];
}

/** Makes each task and its files agree. Only those that do not are read again. Returns whether there were any. */
export async function alignTasks(service: Service, project: Project, { debts, tasks }: Backlog): Promise<boolean> {
  const moment = momentOf(service, project);
  const claims = [...debts].flatMap(([key, debt]) => claimsOf(debt).map(({ task }) => ({ task, key, debt })));
  const claimants = groupBy(claims, ({ task }) => task);
  const isBehind = (id: string) => {
    const task = tasks.get(id);
    if (task && refreshTask(workOf(task, debts), moment) !== task) return true;
    const aligned = (debt: Debt) => (task ? followed(debt, task, moment) : orphaned(debt, id, moment));
    return claimants.get(id)?.some(({ debt }) => aligned(debt) !== debt);
  };
  const behind = [...new Set([...tasks.keys(), ...claimants.keys()])].filter(isBehind);
  await attemptsOn(service, project).each('refresh a task', behind, (id) =>
    saveTask(service, project, { id, claimants: claimants.get(id)?.map(({ key }) => key) }),
  );
  return behind.length > 0;
}
