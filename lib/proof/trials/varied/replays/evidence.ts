import type { Trial } from '../trial.ts';
import type { Comparison } from './compare.ts';
import { Distance } from './novelty.ts';

/** The same formula in another order now and then rounds a half the other way. */
const SHARE_OF_ROUNDING = 0.02;

/**
 * The differences between the fix and the green code that neither a feature nor a senseless input explains. The more a
 * difference looks like the bug, the farther from the tests' inputs it still counts.
 */
export function evidenceIn(all: Comparison[], { features, rewritesCode, sides }: Trial): Comparison[] {
  const reachOf = ({ asBroken, error }: Comparison): number => {
    if (error === 'unknown') return asBroken ? Distance.outOfRange : Distance.usual;
    // Code that is written anew treats a senseless input in its own way. An addition has no such reason to differ.
    const reach = rewritesCode ? Distance.usual : Distance.outOfRange;
    return asBroken ? reach + 1 : reach;
  };
  const isNewCheck = ({ asBroken, error }: Comparison) => features.check && asBroken && error && error !== 'debt';
  // Whatever the reason, a fix that is wrong on most of the inputs that meet the bug has not repaired it.
  const withBug = all.filter((one) => one.meetsBug && one.round.distance <= Distance.outOfRange && !isNewCheck(one));
  const unrepaired = withBug.filter(({ slot }) => slot);
  if (2 * unrepaired.length > withBug.length) return unrepaired;

  const found = all.filter((one) => one.slot && one.round.distance <= reachOf(one) && !isNewCheck(one));
  if (found.every(({ isClose }) => isClose) && found.length < SHARE_OF_ROUNDING * all.length) return [];

  // A feature that no test shows looks like a bug that is left standing, but touches fewer inputs than the repair does.
  const repaired = all.filter(({ meetsBug, slot }) => meetsBug && !slot);
  const mayBeFeature = ({ meetsBug, error, round }: Comparison) =>
    meetsBug && error !== 'debt' && round.distance > Distance.usual;
  const hasFeature = features.changedSince || (features.constant && !sides.unfit.size);
  return hasFeature && found.length < repaired.length ? found.filter((one) => !mayBeFeature(one)) : found;
}
