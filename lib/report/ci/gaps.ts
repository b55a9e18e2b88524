import { testFileHash } from '../../core/evidence/outline.ts';
import type { Gaps } from '../../protocol/answers.ts';
import { mayHoldTests } from '../../util/test-files.ts';
import { someOf } from '../../util/text.ts';
import type { CheckReport } from './checks.ts';

const MAX_FILES_NAMED = 5;

/** Why a run that lists only pre-existing failures is still worse than the default branch's, if it is. */
export function hiddenBreak({ failures, outline }: CheckReport, gaps: Gaps, tracked: readonly string[]) {
  const { missingTestFiles, usualExitCode = Infinity } = gaps;
  const missing = new Set(missingTestFiles);
  const vanished = missing.size ? tracked.filter((file) => mayHoldTests(file) && missing.has(testFileHash(file))) : [];
  if (vanished.length) return `${someOf(vanished, MAX_FILES_NAMED)} ran on the default branch, but not here`;
  // Some tools exit with the number of failures, and some with a bit for each kind. Neither rises without a new failure.
  const exitCode = outline?.exitCode ?? 0;
  if (exitCode > usualExitCode && (exitCode === 1 || exitCode !== failures.length))
    return `the tool exited with ${exitCode}, and with ${usualExitCode} for the same failures on the default branch`;
  return undefined;
}
