import type { Capacity } from '../../core/capacity/capacity.ts';
import type { Backlog } from '../../core/capacity/queue.ts';
import { claimsOf, type Debt, untracked } from '../../core/debt/debt.ts';
import { isStale } from '../../core/debt/status.ts';
import { isSame, type Moment } from '../../core/decision.ts';
import { isForgettable } from '../../core/task/obsolete.ts';
import { openChangeOf, type Task } from '../../core/task/task.ts';
import type { Project } from '../../protocol/settings.ts';
import { momentOf, type Service, WRITES_AT_ONCE } from '../context.ts';
import { type Published, publish } from '../publish.ts';
import type { Pass } from './pass.ts';

/** A mute is a person's decision, so it is all that stays of a file. */
export const remainsOf = (debt: Debt, now: number): Debt | undefined =>
  debt.muted ? { ...untracked(debt.path, now), muted: true, status: 'muted', history: debt.history } : undefined;

/** The file's row goes first: evidence without a row is picked up by the next report, but not the other way round. */
async function pruneDebt(service: Service, project: Project, key: string, debt: Debt): Promise<Published[]> {
  const { ledger } = service;
  const remains = remainsOf(debt, service.now());
  const { changed } = await ledger
    .debts(project.name)
    .update(key, (latest) => (isSame(latest, debt) ? remains : latest));
  if (!changed) return [];
  for (const { check, revision, debt: open } of debt.checks) {
    // The check may run less often than `pruneAfter`, and would never get to its third vote.
    const keepsVotes = open !== undefined && open.votes.length < project.confirmCount;
    await ledger.evidence(project.name, check).update(key, (evidence) => {
      if (evidence?.revision !== revision) return evidence;
      return keepsVotes ? { ...evidence, shelved: true } : undefined;
    });
  }
  const change = { id: service.newId(), from: debt.status, to: remains?.status ?? null, at: service.now() };
  return change.from === change.to ? [] : [{ row: { key, value: debt }, changes: [change] }];
}

export const isPrunable = (debt: Debt, moment: Moment): boolean =>
  isStale(debt, moment) && !(debt.muted && debt.checks.length === 0);

export async function pruneDebts(pass: Pass, debts: [key: string, debt: Debt][]): Promise<void> {
  const { service, project } = pass;
  const prune = ([key, debt]: [string, Debt]) => pruneDebt(service, project, key, debt);
  const gone = (await pass.each('prune a file', debts, prune, WRITES_AT_ONCE)).flat();
  if (gone.length > 0) await publish(service, project, gone);
}

/** Forgets the tasks, and the files with their claims, that have been over for `pruneAfter`. */
export async function pruneWork(pass: Pass, { debts, tasks }: Backlog, capacity: Capacity): Promise<void> {
  const { service, project } = pass;
  const moment = momentOf(service, project);

  // Without its files, a task would take its debt for gone, and close a pull request that a person may be finishing.
  const isOnForge = (task: Task | undefined) => task && openChangeOf(task);
  const isOver = (debt: Debt) =>
    isPrunable(debt, moment) && !claimsOf(debt).some((claim) => isOnForge(tasks.get(claim.task)));
  await pruneDebts(
    pass,
    [...debts].filter(([, debt]) => isOver(debt)),
  );

  // A task that a reservation still refers to may be the only record of what its last job cost.
  const inUse = new Set([
    ...Object.values(capacity.reservations).map(({ task }) => task),
    ...[...debts.values()].flatMap((debt) => claimsOf(debt).map(({ task }) => task)),
  ]);
  const staleTasks = [...tasks.values()].filter((task) => !inUse.has(task.id) && isForgettable(task, moment));
  await pass.each('prune a task', staleTasks, (task) =>
    service.ledger.tasks(project.name).update(task.id, (latest) => (isSame(latest, task) ? undefined : latest)),
  );
}
