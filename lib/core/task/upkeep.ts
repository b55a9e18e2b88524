import { span } from '../../util/text.ts';
import { type Capacity, costOf, type Entries, fileKey, holdsOf } from '../capacity/capacity.ts';
import type { DebtFile, Moment } from '../debt/file.ts';
import { hasGoneQuiet } from '../evidence/evidence.ts';
import { failedStart, released, stalled, type Working } from './job.ts';

/** A report that would undo the clearing has had time to come: a whole pass, and twice what the slowest has taken. */
export const isSettled = (file: DebtFile, { project, now }: Moment): boolean =>
  file.status === 'resolved' && now >= file.since + project.timing.reconcileEvery + 2 * (file.slowestUndoMs ?? 0);

export type Lapse = 'orphan' | 'untaken' | 'overdue' | 'moot' | 'dead';

/** Why a job must be ended whether its run lives or not. */
export function lapseOf(file: Working, moment: Moment): Lapse | undefined {
  const { job, claim } = file;
  const { now } = moment;
  const { orphanAfter, stallAfter } = moment.project.timing;
  if (isSettled(file, moment)) return 'moot';
  if (job.takenAt !== undefined) return claim.workedMs + now - job.takenAt >= stallAfter ? 'overdue' : undefined;
  const waited = now - (job.dispatchedAt ?? job.reservedAt);
  if (job.handle === undefined) return waited >= orphanAfter ? 'orphan' : undefined;
  return waited >= Math.min(orphanAfter, stallAfter) ? 'untaken' : undefined;
}

/** Ends a job whose run is over or has been cancelled. */
export function endLapsed(file: Working, lapse: Lapse, moment: Moment): DebtFile {
  const { project, now } = moment;
  if (lapse === 'moot') return released(file, 'The fixer was cancelled: the debt had gone', now);
  if (lapse === 'overdue') {
    return stalled(
      file,
      `The fixer was cancelled after ${span(project.timing.stallAfter)} of fixing (stallAfter).`,
      now,
    );
  }
  if (file.job.worker) return stalled(file, 'The fixer took its job and ended without a result.', now);
  if (lapse === 'orphan') return released(file, 'Its fixer was never dispatched', now);
  return failedStart(file, `The run ${lapse === 'dead' ? 'ended' : 'timed out'} without taking its job.`, moment);
}

/**
 * The entries that make the books agree with the file rows. Read the books first and the rows after `now`: a hold that
 * was old by then, and that no row names, can no longer be put to use.
 */
export function corrections(books: Capacity, files: DebtFile[], { project, now }: Moment): Entries {
  const named = new Map(files.flatMap((file) => [...holdsOf(file)]));
  const byKey = new Map(files.map((file) => [fileKey(file.file), file]));
  const release: Entries['release'] = [];
  for (const [id, hold] of Object.entries(books.holds)) {
    if (named.has(id)) continue;
    const cost = costOf(byKey.get(hold.file), id);
    if (cost !== undefined || hold.kind === 'fix' || now >= hold.at + project.timing.orphanAfter)
      release.push([id, cost ?? 0]);
  }
  // A slot is never added after the fact: its job may have just been settled, and would be settled again.
  return { add: [...named].filter(([id, hold]) => hold.kind !== 'slot' && !books.holds[id]), release };
}

/** The claim has ended, or there was none, and neither it nor its debt has stirred for `pruneAfter`. */
export function isStale(file: DebtFile, { project, now }: Moment): boolean {
  const { pruneAfter } = project.timing;
  if (file.status === 'queued' || holdsOf(file).size > 0 || file.unpublished.length > 0) return false;
  const reportedAt = Math.max(0, ...file.listings.map((listing) => listing.reportedAt));
  return now >= file.since + pruneAfter && hasGoneQuiet(reportedAt, now, pruneAfter);
}
