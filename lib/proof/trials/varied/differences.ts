import type { Debt } from '../../reproduce.ts';
import { sortOf } from './outcomes.ts';

/** What one varied test said on each side. */
export interface Result {
  name: string;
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

/** The differences between the fix and the green code that neither a feature nor a senseless input explains. */
export function unexplained(results: Result[], variantCount: number, features: Features, { onBase }: Debt): Result[] {
  const differing = results.filter(({ green, fixed }) => green !== fixed);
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

  const meetBug = left.filter(({ green, broken }) => green !== broken);
  if (meetBug.length) return meetBug;
  return left.length >= SHARE_OF_ODD_INPUTS * variantCount ? left : [];
}
