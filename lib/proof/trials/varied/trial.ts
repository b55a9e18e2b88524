import { plural, shortSha } from '../../../util/text.ts';
import type { CheckRun } from '../../checks/check-run.ts';
import type { Workspace } from '../../ports.ts';
import type { Debt } from '../../reproduce.ts';
import { type Findings, stepResult } from '../../verdict.ts';
import type { Sides } from './sides.ts';

export const VARIED_TESTS = 'Varied tests';

/** Signs that the code has gained a feature since the green commit. */
export interface Features {
  /** A new check of the input. */
  check: boolean;
  /** A new constant that the fix keeps, such as a minimum. */
  constant: boolean;
  /** Other commits than the culprit have changed the same files. */
  changedSince: boolean;
}

/** What the varied tests of one fix go by. */
export interface Trial {
  workspace: Workspace;
  debt: Debt;
  sides: Sides;
  /** The green commit, as people know it. */
  green: string;
  /** Values that the fix adds to the code. */
  addedValues: string[];
  /** Values that mean something to the code: those that the fix adds, and then those of the green code. */
  constants: string[];
  features: Features;
  /** The fix takes code away, and does not only add to it. */
  rewritesCode: boolean;
}

/** Runs the debt's check with `texts` in place of some files. A variant may well loop for ever, so the wait is short. */
export async function runVaried(
  { workspace, debt }: Trial,
  commit: string,
  texts: Map<string, string>,
): Promise<CheckRun | undefined> {
  if (await workspace.checkOut(commit)) return undefined;
  const timeoutMs = Math.min(workspace.settings.timeouts.check, 20_000 + 10 * debt.onBase.durationMs);
  return workspace.runCheck(debt.target, texts, timeoutMs);
}

export const agrees = ({ green }: Trial, variantCount: number): Findings =>
  stepResult(VARIED_TESTS, `the fix behaves as ${shortSha(green)} did, in ${plural(variantCount, 'variant')}`);

export const differs = ({ green }: Trial, message: string): Findings =>
  stepResult(VARIED_TESTS, `the fix differs from ${shortSha(green)}`, [{ rule: 'varied-tests', message }]);
