import { firstLine } from '../../util/text.ts';
import { leftovers } from '../checks/compare.ts';
import { isTestCode, isTestSettings } from '../guard/index.ts';
import { startStep, type Workspace } from '../ports.ts';
import type { Debt } from '../reproduce.ts';
import { RunLog } from '../run-log.ts';
import { type Findings, stepResult } from '../verdict.ts';

const STEP = 'The old tests';

export const belongsToTests = (file: string): boolean => isTestCode(file) || isTestSettings(file);

/** What keeps `debts` from passing at the log's commit. */
async function firstProblem(log: RunLog, debts: Debt[]): Promise<string | undefined> {
  const inTime = startStep(log.workspace);
  const failedSetup = await log.workspace.checkOut(log.commit);
  if (failedSetup) return failedSetup;
  for (const debt of debts) {
    // Without its change to the tests, a flaky test may be as flaky as it was.
    for (let index = 0; !index || (debt.rate && index < debt.passes && inTime()); index++) {
      const [problem] = leftovers(await log.run(debt.target, index), debt);
      if (problem) return problem;
    }
  }
  return undefined;
}

/**
 * Runs the base's tests, helpers, fixtures, snapshots and test settings on the fixed code. Where they pass, `commit`
 * is the one that holds both.
 */
export async function tryOldTests(
  workspace: Workspace,
  debts: Debt[],
  base: string,
  fix: string,
): Promise<Findings & { commit?: string }> {
  const { repository } = workspace;
  const changed = await repository.changedFiles(base, fix);
  const tests = changed.filter(belongsToTests);
  if (!tests.length) return { ...stepResult(STEP, 'pass, and the fix changes none of them'), commit: fix };

  const doubted = (why: string) =>
    stepResult(STEP, 'fail on the fixed code', [
      { rule: 'old-tests', message: `The fix depends on changing the tests. ${why}` },
    ]);
  if (tests.length === changed.length) return doubted(`It changes nothing but ${tests.join(', ')}.`);
  const commit = await repository.commit(await repository.treeWithFiles(fix, tests, base), [fix], 'The old tests');
  const problem = await firstProblem(new RunLog(workspace, commit), debts);
  return problem ? doubted(firstLine(problem)) : { ...stepResult(STEP, 'pass on the fixed code'), commit };
}
