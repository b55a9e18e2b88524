import type { Debt } from '../../../reproduce.ts';
import { sortOf } from '../outcomes.ts';
import type { Features } from '../trial.ts';
import type { Edit } from './edits.ts';

/** What one varied test said on each side. */
export interface Result {
  name: string;
  edit?: Edit;
  green: string;
  fixed: string;
  broken?: string;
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

  // A senseless input seldom gives just the answer that the test expects, so a pass on one side is no accident. But a
  // repair may turn such an input away, with an error of its own.
  const flips = ({ green, fixed }: Result) => !fixed || (!green && knownSorts.includes(sortOf(fixed)));
  const telling = left.filter((one) => one.green !== one.broken || flips(one));
  // Where the culprit made no difference, it takes many inputs to show that the fix does.
  return telling.length || left.length < SHARE_OF_ODD_INPUTS * variantCount ? telling : left;
}
