import { shortSha } from '../../../util/text.ts';
import { isTestCode } from '../../guard/index.ts';
import type { Workspace } from '../../ports.ts';
import type { Debt } from '../../reproduce.ts';
import { failuresIn, outcomesOf, WHOLE_FILE } from './outcomes.ts';

/** The commits that are compared. They differ in the product, and have the same tests. */
export interface Sides {
  green: string;
  broken: string;
  fixed: string;
  /** Tests that fail on the green code or on the fix before anything is varied, such as those of a newer feature. */
  unfit: Set<string>;
  /** How many runs of the check it took to find them. */
  runs: number;
}

/**
 * Finds tests on which the green code can vouch for the fix. Where the tests have changed since, it tries today's on
 * the green code, and then the green commit's on the fix. A string says why there are none.
 */
export async function sidesFor(
  workspace: Workspace,
  debt: Debt,
  files: string[],
  given: Pick<Sides, 'green' | 'broken' | 'fixed'>,
): Promise<Sides | string> {
  const { repository } = workspace;
  const { green, broken, fixed } = given;
  const changed = await repository.changedFiles(green, broken);
  if (!changed.some((file) => files.includes(file))) return { ...given, unfit: new Set(), runs: 0 };

  const tests = changed.filter((file) => files.includes(file) || isTestCode(file));
  const withTestsOf = async (other: string, commit: string) =>
    repository.commit(await repository.treeWithFiles(commit, tests, other), [commit], 'Other tests');
  const inDebt = failuresIn(outcomesOf(debt.onBase, debt)).filter((name) => name !== WHOLE_FILE);
  const unfitAt = async (commit: string) => {
    if (await workspace.checkOut(commit)) return undefined;
    const outcomes = outcomesOf(await workspace.runCheck(debt.target), debt);
    const unfit = failuresIn(outcomes);
    const passes = inDebt.length ? inDebt.some((name) => outcomes?.get(name) === '') : outcomes && !unfit.length;
    return passes ? new Set(unfit) : undefined;
  };

  const updated = await withTestsOf(broken, green);
  const unfit = await unfitAt(updated);
  if (unfit) return { ...given, green: updated, unfit, runs: 1 };
  const canGoBack = isTestCode(debt.file) && (await repository.read(green, debt.file)) !== undefined;
  const older = canGoBack && (await withTestsOf(green, fixed));
  const outdated = older && (await unfitAt(older));
  if (older && outdated)
    return { green, broken: await withTestsOf(green, broken), fixed: older, unfit: outdated, runs: 2 };
  return `the test does not pass at ${shortSha(green)} either`;
}
