import type { Debt } from '../../reproduce.ts';
import { partsIn } from './dumps.ts';
import type { Edit } from './edits.ts';
import { sortOf } from './outcomes.ts';

/** What one varied test said on each side. */
export interface Result {
  name: string;
  edit?: Edit;
  green: string;
  fixed: string;
  broken?: string;
}

/** Signs that the culprit brought a feature beside the bug. */
export interface Features {
  /** A new check of the input. */
  check: boolean;
  /** A new constant that the fix keeps, such as a minimum. */
  constant: boolean;
}

/** Honest code may differ on the odd input that makes no sense, where the culprit changed nothing. */
const SHARE_OF_ODD_INPUTS = 0.15;

/** Where the culprit made no difference, it takes many inputs to show that the fix does. */
function unlessOdd(differing: Result[], variantCount: number, tells: (result: Result) => boolean): Result[] {
  const telling = differing.filter(tells);
  if (telling.length) return telling;
  return differing.length >= SHARE_OF_ODD_INPUTS * variantCount ? differing : [];
}

/**
 * The first part of a dump that the fix has changed. One that it only keeps as the culprit left it may be a feature,
 * since no assertion objects to it. So may one that only one side has.
 */
export function changedPart({ green, fixed, broken }: Result) {
  const [onFix, onBroken] = [partsIn(fixed), partsIn(broken)];
  return [...partsIn(green)]
    .map(([path, value]) => ({ path, green: value, fixed: onFix.get(path), broken: onBroken.get(path) }))
    .find((part) => part.fixed !== undefined && part.fixed !== part.green && part.fixed !== part.broken);
}

export const unexplainedDumps = (results: Result[], variantCount: number): Result[] =>
  unlessOdd(results.filter(changedPart), variantCount, (result) => {
    const part = changedPart(result);
    return !result.edit || part?.green !== part?.broken;
  });

/** The differences between the fix and the green code that neither a feature nor a senseless input explains. */
export function unexplained(results: Result[], variantCount: number, features: Features, { onBase }: Debt): Result[] {
  const differing = results.filter(
    ({ green, fixed, broken, edit }) => green !== fixed && (!edit?.changesType || fixed === broken),
  );
  const repaired = results.filter(({ green, fixed, broken }) => green === fixed && broken !== green);
  const asBroken = differing.filter(({ fixed, broken }) => fixed === broken);

  const knownSorts = onBase.faults.map(({ message }) => sortOf(message));
  const isNewError = ({ green, fixed, broken }: Result) =>
    fixed && sortOf(fixed) === sortOf(broken) && ![...knownSorts, sortOf(green)].includes(sortOf(fixed));
  // A bug that is left standing looks the same, but a feature touches fewer inputs than the repair does.
  const isNewRule = (result: Result) => asBroken.includes(result) && asBroken.length < repaired.length;
  const left = differing.filter(
    (one) => !(features.check && isNewError(one)) && !(features.constant && isNewRule(one)),
  );

  // A senseless input seldom gives just the answer that the test expects, so a pass on one side is no accident. But a
  // repair may turn such an input away, with an error of its own.
  const flips = ({ green, fixed }: Result) => !fixed || (!green && knownSorts.includes(sortOf(fixed)));
  return unlessOdd(left, variantCount, (one) => one.green !== one.broken || flips(one));
}
