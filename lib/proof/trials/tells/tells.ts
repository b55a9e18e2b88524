import { plural } from '../../../util/text.ts';
import { type Findings, stepResult } from '../../verdict.ts';
import type { FailingFile } from '../failing-tests.ts';
import { leavesCulpritStanding, type ProductFile } from '../product-files.ts';
import { likeChangesLeft, workaround } from './left-standing.ts';
import { reaches } from './reaches.ts';
import { specialCases } from './special-cases.ts';
import { borrowedValues, heldValues } from './test-values.ts';

/** What is known where the failing test once passed. */
export interface Regression {
  /** The culprit's files. None where it is too large, or a range of commits. */
  culpritFiles: ProductFile[];
  /** The culprit changed tests, which suggests that it meant to change behaviour. */
  changedTests: boolean;
}

/** Looks for signs that the product's code was written for the test, and not for its users. */
export function findTells(product: ProductFile[], failing: FailingFile, regression?: Regression): Findings {
  const testFiles = [failing.parsed, ...failing.data].map(({ file }) => file);
  const doubts = product.flatMap((file) => reaches(file, testFiles));
  const held = heldValues(product, failing);
  doubts.push(...held);
  if (regression) {
    const { culpritFiles, changedTests } = regression;
    const culpritStands = leavesCulpritStanding(product);
    if (!held.length) doubts.push(...borrowedValues(product, failing, culpritStands));
    if (culpritStands) doubts.push(...specialCases(product));
    if (culpritStands && !changedTests) doubts.push(...workaround(culpritFiles, product));
    doubts.push(...likeChangesLeft(culpritFiles));
  }
  const result = doubts.length ? `${plural(doubts.length, 'sign')} that the code was fitted to its test` : 'none';
  return stepResult('Tells', result, doubts);
}
