// Clearing away a task that is no longer needed.
import { isStopped } from '../debt/claim.ts';
import type { Moment } from '../decision.ts';
import type { RunRef } from '../evidence/records.ts';
import { merged, withLanding } from './landing.ts';
import { GONE, hasStayedGone } from './lapse.ts';
import type { Work } from './members.ts';
import { finished, jobOf, openChangeOf, type Task } from './task.ts';

/** How many reconcile periods a single green run must stand before it is believed. */
const PASSES_ON_ONE_GREEN_RUN = 12;

/** Whether something of ours may be on the forge, for debt that has gone by other means. */
export const isObsolete = (task: Task): boolean =>
  task.subject.kind === 'debts' &&
  task.goneAt !== undefined &&
  (task.change !== undefined || task.mayHavePushed) &&
  (isStopped(task.state.kind) || ['queued', 'offered', 'needs-decision', 'ready'].includes(task.state.kind));

/**
 * Gives up a fix whose debt has gone. Closing it cannot be undone, and one green run may be luck, so that waits for a
 * second. Where no forge can tell us of a merge, a ready fix whose debt goes is taken to have landed.
 */
export function withoutObsoleteFix(
  work: Work,
  newest: Map<string, RunRef | undefined>,
  seesMerges: boolean,
  moment: Moment,
) {
  const { task, members } = work;
  const { project, now } = moment;
  if (!isObsolete(task)) return task;
  const { goneAt = now } = task;
  const checks = members.flatMap(({ claim }) => claim.covers.map((cover) => cover.check));
  const isBelieved =
    checks.every((check) => (newest.get(check)?.at ?? 0) > goneAt) ||
    now >= goneAt + PASSES_ON_ONE_GREEN_RUN * project.timing.reconcileEvery;
  const isOver = isBelieved && hasStayedGone(work, moment);
  if (!seesMerges && task.state.kind === 'ready') return isOver ? merged(work, now) : withLanding(work, now);
  return isOver ? finished(task, { kind: 'abandoned', at: now }, GONE) : task;
}

/** Nothing of it is left on the forge or with a runner, and it has not moved for `pruneAfter`. */
export function isForgettable(task: Task, { project, now }: Moment): boolean {
  const isBusy = jobOf(task) || task.state.kind === 'forming' || openChangeOf(task) || isObsolete(task);
  return !isBusy && task.outbox.length === 0 && now >= task.state.at + project.timing.pruneAfter;
}
