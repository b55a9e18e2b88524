import { isCheckPath } from '../../protocol/failure.ts';
import { shortSha } from '../../util/text.ts';
import type { CulpritDetails } from '../culprit.ts';
import type { Workspace } from '../ports.ts';
import type { Debt } from '../reproduce.ts';
import { combined, type Findings, stepResult } from '../verdict.ts';
import { readFailingFile } from './failing-tests.ts';
import { belongsToTests } from './old-tests.ts';
import { isProductCode, readProduct } from './product-files.ts';
import { findTells, type Regression } from './tells/tells.ts';
import { sidesFor } from './varied/sides.ts';
import { VARIED_TESTS } from './varied/trial.ts';
import { tryVariedTests } from './varied/varied-tests.ts';

export interface Change {
  base: string;
  fix: string;
  /** The fix with the base's tests. Missing where those fail on it. */
  withOldTests?: string;
  culprit?: CulpritDetails;
}

const MAX_CULPRIT_FILES = 10;

async function regressionOf({ repository }: Workspace, change: Change, culprit: CulpritDetails): Promise<Regression> {
  const changed = await repository.changedFiles(culprit.green, culprit.sha);
  const isReadable = !culprit.since && changed.filter(isProductCode).length <= MAX_CULPRIT_FILES;
  return {
    culpritFiles: await readProduct(repository, isReadable ? changed : [], change),
    changedTests: changed.some(belongsToTests),
  };
}

/** The varied tests and the tells: whether a change to the product repairs it, or only suits the test. */
export async function tryProductCode(workspace: Workspace, debt: Debt, change: Change): Promise<Findings> {
  const { repository } = workspace;
  const { base, fix, withOldTests, culprit } = change;
  const files = (await repository.changedFiles(base, fix)).filter((file) => !belongsToTests(file));
  if (!files.length) return combined();
  const notVaried = (why: string) => stepResult(VARIED_TESTS, why);
  if (culprit && !(await repository.changedFiles(culprit.green, fix)).some((file) => files.includes(file)))
    return notVaried(`not needed: the fix restores its files as they were at ${shortSha(culprit.green)}`);

  const failing = await readFailingFile(repository, base, debt);
  const product = await readProduct(repository, files, change);
  const withoutGreen = (why: string) => combined(notVaried(`not run: ${why}`), findTells(product, failing));
  if (!culprit) return withoutGreen('there is no green commit');
  if (!withOldTests) return withoutGreen('the old tests fail');
  if (isCheckPath(debt.file)) return withoutGreen('no test is to blame');
  const testFiles = [failing.parsed, ...failing.data].map(({ file }) => file);
  const sides = await sidesFor(workspace, debt, testFiles, { green: culprit.green, broken: base, fixed: withOldTests });
  if (typeof sides === 'string') return withoutGreen(sides);

  const regression = await regressionOf(workspace, change, culprit);
  const { culpritFiles } = regression;
  const varied = await tryVariedTests(workspace, debt, { sides, culprit, fixFiles: product, culpritFiles });
  return combined(varied, findTells(product, failing, regression));
}
