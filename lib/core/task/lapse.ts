// Jobs that end without a result.
import { span } from '../../util/text.ts';
import type { Moment } from '../decision.ts';
import { booked, failedStart, released } from './job.ts';
import type { Work } from './members.ts';
import type { Job } from './state.ts';
import { finished, stopped, type Task, withNote } from './task.ts';

/**
 * Its debt has gone, and a report that would undo the clearing has had time to come: a whole pass, and twice what the
 * slowest has taken.
 */
export function hasStayedGone({ task, members }: Work, { project, now }: Moment): boolean {
  const slowestUndoMs = Math.max(0, ...members.map(({ debt }) => debt.slowestUndoMs ?? 0));
  return task.goneAt !== undefined && now >= task.goneAt + project.timing.reconcileEvery + 2 * slowestUndoMs;
}

type Lapse =
  /** It was never dispatched. */
  | 'orphan'
  /** It was dispatched, and no worker took it in time. */
  | 'untaken'
  /** Its worker is past `stallAfter`. */
  | 'overdue'
  /** Its debt has gone, or its pull request was opted out. */
  | 'obsolete'
  /** Its run has ended. */
  | 'dead';

/** Why a job must be ended whether its run lives or not. */
export function lapseOf(work: Work, job: Job, moment: Moment): Lapse | undefined {
  const { task } = work;
  const { now } = moment;
  const { orphanAfter, stallAfter } = moment.project.timing;
  if (task.subject.kind === 'pull' ? task.goneAt !== undefined : hasStayedGone(work, moment)) return 'obsolete';
  if (job.takenAt !== undefined) return task.spend.workedMs + now - job.takenAt >= stallAfter ? 'overdue' : undefined;
  const waited = now - (job.dispatchedAt ?? job.reservedAt);
  if (job.handle === undefined) return waited >= orphanAfter ? 'orphan' : undefined;
  return waited >= Math.min(orphanAfter, stallAfter) ? 'untaken' : undefined;
}

export const GONE = 'The debt that this fix was for has gone from the default branch.';

function cancelled(task: Task, job: Job, now: number): Task {
  const why = `The fixer was cancelled: ${task.subject.kind === 'pull' ? 'it was opted out' : 'the debt had gone'}`;
  if (!job.worker || task.change) return released(task, job, why, now);
  // It has been paid for. Were it only put back in the queue, a job that undid the clearing would buy it again.
  return withNote(finished(booked(task, job, now), { kind: 'abandoned', at: now }, GONE), now, why);
}

/** Ends a job whose run is over or has been cancelled. */
export function endLapsed(task: Task, job: Job, lapse: Lapse, moment: Moment): Task {
  const { project, now } = moment;
  const stalled = (why: string) => stopped(booked(task, job, now), 'stalled', now, why);
  if (lapse === 'obsolete') return cancelled(task, job, now);
  if (lapse === 'overdue') {
    return stalled(`The fixer was cancelled after ${span(project.timing.stallAfter)} of fixing (stallAfter).`);
  }
  if (job.worker) return stalled('The fixer took its job and ended without a result.');
  if (lapse === 'orphan') return released(task, job, 'Its fixer was never dispatched', now);
  return failedStart(task, job, `The run ${lapse === 'dead' ? 'ended' : 'timed out'} without taking its job.`, moment);
}
