import type { Capacity } from '../../core/capacity/capacity.ts';
import type { Backlog } from '../../core/capacity/queue.ts';
import { claimsOf, type Debt, untracked } from '../../core/debt/debt.ts';
import { isStale } from '../../core/debt/status.ts';
import { isSame } from '../../core/decision.ts';
import { isForgettable } from '../../core/task/obsolete.ts';
import { openChangeOf, type Task } from '../../core/task/task.ts';
import type { Project } from '../../protocol/settings.ts';
import { momentOf, type Service } from '../context.ts';
import { publish } from '../publish.ts';
import { attemptsOn } from './attempts.ts';

/** A mute is a person's decision, so it is all that stays of a file. */
const remainsOf = (debt: Debt, now: number): Debt | undefined =>
  debt.muted ? { ...untracked(debt.path, now), muted: true, status: 'muted', history: debt.history } : undefined;

/** The file's row goes first: evidence without a row is picked up by the next report, but not the other way round. */
async function pruneDebt(service: Service, project: Project, key: string, debt: Debt): Promise<void> {
  const { ledger } = service;
  const remains = remainsOf(debt, service.now());
  const { changed } = await ledger
    .debts(project.name)
    .update(key, (latest) => (isSame(latest, debt) ? remains : latest));
  if (!changed) return;
  for (const { check, revision, debt: open } of debt.checks) {
    // The check may run less often than `pruneAfter`, and would never get to its third vote.
    const keepsVotes = open !== undefined && open.votes.length < project.confirmCount;
    await ledger.evidence(project.name, check).update(key, (evidence) => {
      if (evidence?.revision !== revision) return evidence;
      return keepsVotes ? { ...evidence, shelved: true } : undefined;
    });
  }
  const change = { id: service.newId(), from: debt.status, to: remains?.status ?? null, at: service.now() };
  if (change.from !== change.to) await publish(service, project, [{ row: { key, value: debt }, changes: [change] }]);
}

/** Forgets what has been over for `pruneAfter`. Returns whether there was any. */
export async function prune(service: Service, project: Project, backlog: Backlog, capacity: Capacity) {
  const { debts, tasks } = backlog;
  const { each } = attemptsOn(service, project);
  const moment = momentOf(service, project);

  // Without its files, a task would take its debt for gone, and close a pull request that a person may be finishing.
  const isOnForge = (task: Task | undefined) => task && openChangeOf(task);
  const staleDebts = [...debts].filter(
    ([, debt]) =>
      isStale(debt, moment) &&
      !(debt.muted && debt.checks.length === 0) &&
      !claimsOf(debt).some((claim) => isOnForge(tasks.get(claim.task))),
  );
  await each('prune a file', staleDebts, ([key, debt]) => pruneDebt(service, project, key, debt));

  // A task that a reservation still refers to may be the only record of what its last job cost.
  const inUse = new Set([
    ...Object.values(capacity.reservations).map(({ task }) => task),
    ...[...debts.values()].flatMap((debt) => claimsOf(debt).map(({ task }) => task)),
  ]);
  const staleTasks = [...tasks.values()].filter((task) => !inUse.has(task.id) && isForgettable(task, moment));
  await each('prune a task', staleTasks, (task) =>
    service.ledger.tasks(project.name).update(task.id, (latest) => (isSame(latest, task) ? undefined : latest)),
  );
  return staleDebts.length + staleTasks.length > 0;
}
