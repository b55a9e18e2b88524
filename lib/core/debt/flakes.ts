// A flaky test is no debt. Once a person asks for a fixer with `start`, it counts as debt for as long as that task lasts.
import type { Moment } from '../decision.ts';
import type { CheckState } from '../evidence/evidence.ts';
import { identifySet } from '../evidence/failure-set.ts';
import { type Flake, isRemembered } from '../evidence/flake.ts';
import { isActive, isStopped } from './claim.ts';
import { claimsOf, type Debt } from './debt.ts';
import { redChecksOf } from './scope.ts';

export const flakesOf = (debt: Debt): Flake[] => debt.checks.flatMap(({ flakes = [] }) => flakes);

/** The hashes of the failures that money has gone into. A request keeps its own debt open, so it needs none. */
export const beingFixedIn = ({ task, requested }: Debt): string[] | undefined =>
  task && !requested && (task.state === 'fixing' || task.hasFix) ? task.failures : undefined;

/** Whether `start` would be about the file's flaky tests: they are all that is wrong with it. */
export const hasOnlyFlakes = (debt: Debt): boolean =>
  !debt.muted && flakesOf(debt).length > 0 && redChecksOf(debt).length === 0;

export function withFlakesRequested(debt: Debt, { now }: Moment): Debt {
  if (!hasOnlyFlakes(debt)) return debt;
  const requested = debt.checks.flatMap(({ check, revision, flakes }) => {
    if (!flakes) return [];
    const failures = flakes.map(({ failure }) => failure);
    const set = identifySet([], failures, {}).build();
    return [{ check, revision, reportedAt: now, debt: { ...set, episode: `flaky ${now}`, openedAt: now, votes: [] } }];
  });
  return { ...debt, requested };
}

/** A request ends with its task, when the test has long stopped failing, or if no task came of it. */
export function withoutEndedRequest(debt: Debt, moment: Moment): Debt {
  const isLive = ({ debt: open, reportedAt }: CheckState) => {
    const claim = claimsOf(debt).findLast(({ covers }) => covers.some(({ episode }) => episode === open?.episode));
    if (!claim) return moment.now < reportedAt + moment.project.timing.orphanAfter;
    const isOver = !isActive(claim.state) && !isStopped(claim.state);
    return !isOver && flakesOf(debt).some((flake) => isRemembered(flake, moment));
  };
  return !debt.requested || debt.requested.some(isLive) ? debt : { ...debt, requested: undefined };
}
