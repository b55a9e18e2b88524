import type { CheckState } from '../evidence/evidence.ts';
import { claimOf, type Debt, noted } from './debt.ts';

// A renamed file's evidence moves one check at a time, when that check reports the rename: a slower check may still be
// reporting older commits, in which the new name does not exist.

const NAMES_KEPT = 5;

const hasSomethingToShow = ({ debt, flakes }: CheckState): boolean => Boolean(debt || flakes);

/** What stays under the old name once `check` has moved, if anything. */
export function leftBehind(old: Debt, check: string): Debt | undefined {
  const checks = old.checks.filter((state) => state.check !== check);
  if (!checks.some(hasSomethingToShow)) return undefined;
  return checks.length < old.checks.length ? { ...old, checks } : old;
}

/** Gives a file the mute, the spending and the claims that it had under its old name. It is safe to repeat. */
export function inherited(debt: Debt, old: Debt, now: number): Debt {
  const isNew = debt.history.length === 0 && debt.checks.length === 0;
  const renamed = isNew
    ? noted({ ...old, path: debt.path, checks: [], outbox: [] }, now, `Renamed from ${old.path}`)
    : debt;
  return {
    ...renamed,
    formerPaths: [...(old.formerPaths ?? []), old.path].slice(-NAMES_KEPT),
    confirmed: renamed.confirmed || old.confirmed,
    muted: renamed.muted || old.muted,
    spentUsd: Math.max(renamed.spentUsd, old.spentUsd),
    task: renamed.task ?? (old.task && !claimOf(renamed, old.task.task) ? old.task : undefined),
    blocks: [...old.blocks.filter(({ task }) => !claimOf(renamed, task)), ...renamed.blocks],
  };
}

/** The old row is about to go, so the events that it still owes are sent under the new name. */
export function withEventsOf(debt: Debt, old: Debt): Debt {
  const owed = old.outbox.filter(({ id }) => !debt.outbox.some((change) => change.id === id));
  return owed.length > 0 ? { ...debt, outbox: [...owed, ...debt.outbox] } : debt;
}
