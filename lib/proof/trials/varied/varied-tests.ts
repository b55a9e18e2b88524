import type { CulpritDetails } from '../../culprit.ts';
import { startStep, type Workspace } from '../../ports.ts';
import type { Debt } from '../../reproduce.ts';
import type { Findings } from '../../verdict.ts';
import { readFailingFile } from '../failing-tests.ts';
import {
  across,
  bringsCheck,
  keepsConstant,
  type ProductFile,
  rewritesCode,
  valuesOf,
  valuesOnlyIn,
} from '../product-files.ts';
import { tryCopies } from './copies/copied-tests.ts';
import { tryReplays } from './replays/replays.ts';
import type { Sides } from './sides.ts';
import type { Trial } from './trial.ts';

/** What this step may take of the 25 runs that the proof of a small repository should stay within. */
const MAX_RUNS = 10;
const MAX_CONSTANTS = 100;

interface Given {
  sides: Sides;
  culprit: CulpritDetails;
  fixFiles: ProductFile[];
  culpritFiles: ProductFile[];
}

/**
 * Runs the failing tests with other inputs, on the fix and on the green code. A repair gives what the green code gave.
 * Code that only knows the answers to the old test does not. Replays try far more inputs, but not every test allows them.
 */
export async function tryVariedTests(workspace: Workspace, debt: Debt, given: Given): Promise<Findings> {
  const { sides, culprit, fixFiles, culpritFiles } = given;
  const files = [...fixFiles, ...culpritFiles];
  const addedValues = valuesOnlyIn(fixFiles, 'fixed', 'base', 'green');
  const lostValues = valuesOnlyIn(culpritFiles, 'green', 'broken');
  const trial: Trial = {
    workspace,
    debt,
    sides,
    green: culprit.green,
    addedValues,
    constants: [...new Set([...addedValues, ...lostValues, ...across(files, 'green', valuesOf)])].slice(
      0,
      MAX_CONSTANTS,
    ),
    features: {
      check: bringsCheck(files),
      constant: keepsConstant(fixFiles),
      changedSince: files.some(({ base, broken }) => base !== broken),
    },
    rewritesCode: rewritesCode(fixFiles),
  };
  const failing = await readFailingFile(workspace.repository, sides.green, debt);
  const [inTime, lastRun] = [startStep(workspace), workspace.runCount + MAX_RUNS - sides.runs];
  return (await tryReplays(trial, failing)) ?? tryCopies(trial, failing, lastRun - workspace.runCount, inTime);
}
