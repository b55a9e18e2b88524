import { clip, firstLine } from '../../util/text.ts';
import type { Moment } from '../decision.ts';
import { type CheckState, hasGoneQuiet } from '../evidence/evidence.ts';
import { SET_BYTES, withinBytes } from '../evidence/failure-set.ts';
import type { RunRef } from '../evidence/records.ts';
import type { Debt } from './debt.ts';

/** With this limit a file's row fits in a ledger item, whatever CI sends. */
export const MAX_CHECKS = 60;

/** Enough to say what a resolved file was about. */
const PAST_FAILURES_BYTES = 1000;

/** Copies a check's evidence onto the file, unless the file already has a later revision. */
export function withCheckState(debt: Debt, state: CheckState, { now }: Moment): Debt {
  const old = debt.checks.find(({ check }) => check === state.check);
  if (old && old.revision >= state.revision) return debt;

  const brief = old?.debt?.failures
    .slice(0, 5)
    .map((failure) => ({ ...failure, message: failure.message && clip(firstLine(failure.message), 120) }));
  const ended = old?.debt
    ? { episode: old.debt.episode, at: now, failures: withinBytes(brief ?? [], PAST_FAILURES_BYTES) }
    : old?.ended;
  const undone = old?.ended && old.ended.episode === state.debt?.episode ? old.ended : undefined;
  const checks = [...debt.checks.filter((other) => other !== old), state.debt ? state : { ...state, ended }]
    .sort((a, b) => Number(!a.debt) - Number(!b.debt) || b.revision - a.revision)
    .slice(0, MAX_CHECKS);
  const share = Math.min(SET_BYTES, (1.5 * SET_BYTES) / checks.filter((one) => one.debt).length);
  return {
    ...debt,
    slowestUndoMs: undone ? Math.max(now - undone.at, debt.slowestUndoMs ?? 0) : debt.slowestUndoMs,
    checks: checks
      .map((one) =>
        one.debt ? { ...one, debt: { ...one.debt, failures: withinBytes(one.debt.failures, share) } } : one,
      )
      .sort((a, b) => a.check.localeCompare(b.check)),
  };
}

/**
 * Forgets a check that has been silent for `pruneAfter` while another one went on covering the file. It was renamed or
 * removed, and would otherwise keep the file open for ever.
 */
export function withoutDeadChecks(debt: Debt, newest: Map<string, RunRef | undefined>, { project }: Moment): Debt {
  const heardAt = ({ check, reportedAt }: CheckState) => Math.max(reportedAt, newest.get(check)?.at ?? 0);
  const latest = Math.max(...debt.checks.map(heardAt));
  const checks = debt.checks.filter((state) => !hasGoneQuiet(heardAt(state), latest, project.timing.pruneAfter));
  return checks.length < debt.checks.length ? { ...debt, checks } : debt;
}
