import { withinBytes } from '../../util/lists.ts';
import { clip, firstLine, shortHash } from '../../util/text.ts';
import { isSame, type Moment } from '../decision.ts';
import { type CheckState, hasGoneQuiet } from '../evidence/evidence.ts';
import { SET_BYTES } from '../evidence/failure-set.ts';
import { FLAKES_BYTES } from '../evidence/flake.ts';
import type { RunRef } from '../evidence/records.ts';
import type { Debt } from './debt.ts';

/** With this limit a file's row fits in a ledger item, whatever CI sends. */
export const MAX_CHECKS = 60;

/** Enough to say what a resolved file was about. */
const PAST_FAILURES_BYTES = 1000;

/** Shares the row's room among the checks. */
function withinRow(checks: CheckState[]): CheckState[] {
  const forFailures = Math.min(SET_BYTES, (1.5 * SET_BYTES) / checks.filter(({ debt }) => debt).length);
  const forFlakes = FLAKES_BYTES / checks.filter(({ flakes }) => flakes).length;
  return checks.map((state) => ({
    ...state,
    flakes: state.flakes && withinBytes(state.flakes, forFlakes),
    debt: state.debt && { ...state.debt, failures: withinBytes(state.debt.failures, forFailures) },
  }));
}

/** What a check that has cleared the file remembers of the debt that it had. */
function endOf(old: CheckState | undefined, now: number): CheckState['ended'] {
  if (!old?.debt) return old?.ended;
  const brief = old.debt.failures
    .slice(0, 5)
    .map((failure) => ({ ...failure, message: failure.message && clip(firstLine(failure.message), 120) }));
  return { episode: old.debt.episode, at: now, failures: withinBytes(brief, PAST_FAILURES_BYTES) };
}

/** Puts one check's state among the file's. Where there are too many, the red and the recent ones stay. */
function listedWith(debt: Debt, state: CheckState): Pick<Debt, 'checks' | 'unlisted'> {
  const all = [...debt.checks.filter(({ check }) => check !== state.check), state]
    .map((one) => (one.standIn ? { ...one, standIn: undefined, debt: undefined } : one))
    .sort((a, b) => Number(!a.debt) - Number(!b.debt) || b.revision - a.revision);
  const unlisted = [
    ...(debt.unlisted ?? []).filter((name) => name !== shortHash(state.check)),
    ...all.slice(MAX_CHECKS).flatMap((one) => (one.debt ? shortHash(one.check) : [])),
  ];
  const checks = all.slice(0, MAX_CHECKS);
  // The file stays open for the red checks that are not listed, until their next report finds room.
  const lastDebt = debt.checks.find((one) => one.debt)?.debt;
  const [first] = checks;
  if (first && !first.debt && lastDebt && unlisted.length > 0) {
    checks[0] = { ...first, standIn: true, debt: { ...lastDebt, votes: [] } };
  }
  return { checks, unlisted: unlisted.length > 0 ? unlisted.sort() : undefined };
}

/** Copies a check's evidence onto the file, unless the file already has a later revision. */
export function withCheckState(debt: Debt, state: CheckState, { now }: Moment): Debt {
  const old = debt.checks.find(({ check }) => check === state.check);
  if (old && old.revision >= state.revision) return debt;

  const { checks, unlisted } = listedWith(debt, state.debt ? state : { ...state, ended: endOf(old, now) });
  const isStillUnlisted = !old && state.debt && !checks.includes(state) && isSame(unlisted, debt.unlisted);
  if (isStillUnlisted) return debt;
  const undone = old?.ended && old.ended.episode === state.debt?.episode ? old.ended : undefined;
  return {
    ...debt,
    slowestUndoMs: undone ? Math.max(now - undone.at, debt.slowestUndoMs ?? 0) : debt.slowestUndoMs,
    checks: withinRow(checks).sort((a, b) => a.check.localeCompare(b.check)),
    unlisted,
  };
}

export interface Heard {
  /** By check. */
  newest: Map<string, RunRef>;
  projectHeardAt: number;
}

/** When a check was last heard of, about this file or any other. */
const heardAt = ({ check, reportedAt }: CheckState, newest: Map<string, RunRef>): number =>
  Math.max(reportedAt, newest.get(check)?.at ?? 0);

/**
 * Deals with the checks that were renamed or removed. One that has been quiet for `pruneAfter` while another went on
 * covering the file is forgotten, or it would keep the file open for ever. One that has been quiet while the project
 * reported up to `projectHeardAt` confirms nothing, so its card goes to live debt.
 */
export function withoutDeadChecks(debt: Debt, { newest, projectHeardAt }: Heard, { project }: Moment): Debt {
  const isQuietAt = (state: CheckState, time: number) =>
    hasGoneQuiet({ ...state, reportedAt: heardAt(state, newest) }, time, project.timing.pruneAfter);
  const fileHeardAt = Math.max(...debt.checks.map((state) => heardAt(state, newest)));
  const checks = debt.checks
    .filter((state) => !isQuietAt(state, fileHeardAt))
    .map((state) => {
      const silent = (state.debt && isQuietAt(state, projectHeardAt)) || undefined;
      return silent === state.silent ? state : { ...state, silent };
    });
  return debt.checks.every((state, index) => state === checks[index]) ? debt : { ...debt, checks };
}

/** When the default branch last reported anything, or 0. */
export const lastHeardAt = (debts: Debt[], newest: Map<string, RunRef>): number =>
  [
    ...[...newest.values()].map(({ at }) => at),
    ...debts.flatMap(({ checks }) => checks.map((one) => one.reportedAt)),
  ].reduce((latest, at) => Math.max(latest, at), 0);
