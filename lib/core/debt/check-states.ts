import { type CheckState, hasGoneQuiet } from '../evidence/evidence.ts';
import { SET_BYTES, withinBytes } from '../evidence/failure-set.ts';
import type { RunRef } from '../evidence/records.ts';
import type { DebtFile, Moment } from './file.ts';

/** With this limit a file's row fits in a ledger item, whatever CI sends. */
export const MAX_CHECKS = 60;

/** Copies a check's evidence onto the file, unless the file already has a later revision. */
export function withCheckState(file: DebtFile, listing: CheckState, { now }: Moment): DebtFile {
  const old = file.listings.find(({ check }) => check === listing.check);
  if (old && old.revision >= listing.revision) return file;

  const ended = old?.debt ? { episode: old.debt.episode, at: now } : old?.ended;
  const undone = old?.ended && old.ended.episode === listing.debt?.episode ? old.ended : undefined;
  const listings = [...file.listings.filter((other) => other !== old), listing.debt ? listing : { ...listing, ended }]
    .sort((a, b) => Number(!a.debt) - Number(!b.debt) || b.revision - a.revision)
    .slice(0, MAX_CHECKS);
  const share = Math.min(SET_BYTES, (1.5 * SET_BYTES) / listings.filter(({ debt }) => debt).length);
  return {
    ...file,
    slowestUndoMs: undone ? Math.max(now - undone.at, file.slowestUndoMs ?? 0) : file.slowestUndoMs,
    listings: listings
      .map(({ debt, ...rest }) => ({ ...rest, debt: debt && { ...debt, failures: withinBytes(debt.failures, share) } }))
      .sort((a, b) => a.check.localeCompare(b.check)),
  };
}

/**
 * Forgets a check that has been silent for `pruneAfter` while another one went on covering the file. It was renamed or
 * removed, and would otherwise keep the file open for ever.
 */
export function withoutDeadChecks(
  file: DebtFile,
  newest: Map<string, RunRef | undefined>,
  { project }: Moment,
): DebtFile {
  const heardAt = ({ check, reportedAt }: CheckState) => Math.max(reportedAt, newest.get(check)?.at ?? 0);
  const latest = Math.max(...file.listings.map(heardAt));
  const listings = file.listings.filter(
    (listing) => !hasGoneQuiet(heardAt(listing), latest, project.timing.pruneAfter),
  );
  return listings.length < file.listings.length ? { ...file, listings } : file;
}
