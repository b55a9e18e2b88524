import { clip, plural, shortSha } from '../../../util/text.ts';
import { realTests } from '../../checks/check-run.ts';
import { startStep, type Workspace } from '../../ports.ts';
import type { Debt } from '../../reproduce.ts';
import { type Findings, stepResult } from '../../verdict.ts';
import { type FailingFile, readFailingFile } from '../failing-tests.ts';
import { wordsOf } from '../parsed-file.ts';
import { type Batch, batchesOf, editOf, type Hints } from './batches.ts';
import { unmarked } from './copies.ts';
import { changedPart, type Features, type Result, unexplained, unexplainedDumps } from './differences.ts';
import { editInWords } from './edits.ts';
import { isCrash, type Outcomes, outcomeInWords, outcomesOf, saidBy, WHOLE_FILE } from './outcomes.ts';
import type { Sides } from './sides.ts';

export const VARIED_TESTS = 'Varied tests';

/** Varied tests take the runs that the other steps leave of this many. */
const USUAL_RUNS = 25;
/** On the fix, on the green code, and on the broken code where those two differ. One more run confirms a doubt. */
const RUNS_FOR_A_BATCH = 3;
const MIN_BATCHES = 3;
const MAX_VARIANTS_IN_A_RUN = 60;
/** A slow file gets fewer variants, in case all its time goes to the test that is copied. */
const MS_FOR_A_BATCH = 180_000;
const MAX_BORROWED_VALUES = 200;

export interface Trial {
  workspace: Workspace;
  debt: Debt;
  sides: Sides;
  /** The green commit, as people know it. */
  green: string;
  /** Values of the code that the culprit took away. */
  lostValues: string[];
  /** Values that the fix adds to the code. */
  addedValues: string[];
  features: Features;
}

function hintsFor({ debt, lostValues, addedValues }: Trial, { parsed, data, tests }: FailingFile): Hints {
  const said = tests.flatMap(({ faults, own }) => [
    ...faults.map(({ message }) => message),
    ...own.map(({ value }) => value),
  ]);
  const texts = [parsed, ...data].flatMap(({ literals }) => literals.filter(({ kind }) => kind === 'string'));
  const thresholds = addedValues.filter((value) => /^\d+$/.test(value));
  const values = new Set([...thresholds, ...lostValues, ...texts.map(({ value }) => value)]);
  return {
    borrowed: [...values].slice(0, MAX_BORROWED_VALUES),
    words: new Set([...said, ...addedValues].flatMap(wordsOf)),
    size: Math.min(MAX_VARIANTS_IN_A_RUN, Math.ceil(MS_FOR_A_BATCH / debt.onBase.durationMs)),
  };
}

/** Undefined where it did not run to its end. A variant may well loop for ever, so the wait is short. */
async function runBatch({ workspace, debt }: Trial, commit: string, { texts }: Batch): Promise<Outcomes | undefined> {
  if (await workspace.checkOut(commit)) return undefined;
  const timeoutMs = Math.min(workspace.settings.timeouts.check, 15_000 + 10 * debt.onBase.durationMs);
  return outcomesOf(await workspace.runCheck(debt.target, texts, timeoutMs), debt);
}

/** The tests that ran on both sides, without those whose input the green code cannot handle. */
const compared = ({ sides }: Trial, onGreen: Outcomes, onFix: Outcomes): Result[] =>
  [...onGreen].flatMap(([name, green]) => {
    const fixed = saidBy(name, onFix);
    return fixed === undefined || sides.unfit.has(unmarked(name)) || isCrash(green) ? [] : { name, green, fixed };
  });

async function differencesIn(trial: Trial, batch: Batch, results: Result[]): Promise<Result[]> {
  if (!results.some((one) => (batch.dumps ? changedPart(one) : one.green !== one.fixed))) return [];
  const onBroken = await runBatch(trial, trial.sides.broken, batch);
  const all = results.map((result) => ({
    ...result,
    edit: editOf(batch, result.name),
    broken: saidBy(result.name, onBroken),
  }));
  if (batch.dumps) return unexplainedDumps(all, batch.edits.length);
  return unexplained(all, batch.edits.length, trial.features, trial.debt);
}

function inWords({ debt, green: commit }: Trial, batch: Batch, result: Result): string {
  const { name, edit, green, fixed } = result;
  const test = name ? `"${clip(unmarked(name), 80)}"` : debt.file;
  const part = batch.dumps && changedPart(result);
  if (part) {
    const sides = `${clip(part.green, 120)} at ${shortSha(commit)}, but ${clip(part.fixed ?? '', 120)} on the fix`;
    return `In ${test}${edit ? `, with ${editInWords(edit)}` : ''}, \`${clip(part.path, 80)}\` is ${sides}.`;
  }
  const sides = `${outcomeInWords(green, fixed)} at ${shortSha(commit)}, but ${outcomeInWords(fixed, green)} on the fix`;
  return `With ${edit ? editInWords(edit) : 'other values'}, ${test} ${sides}.`;
}

/** A message that holds a time or a random value differs from itself, so the green code has to say the same again. */
async function confirmed(trial: Trial, batch: Batch, differences: Result[]): Promise<Findings | undefined> {
  const again = await runBatch(trial, trial.sides.green, batch);
  const steady = differences.filter(({ name, green }) => again?.get(name) === green);
  if (!steady[0] || 2 * steady.length <= differences.length) return undefined;
  const doubt = { rule: 'varied-tests', message: inWords(trial, batch, steady[0]) };
  return stepResult(VARIED_TESTS, `the fix differs from ${shortSha(trial.green)}`, [doubt]);
}

/**
 * Runs variants of the failing tests on the fix and on the green code. A repair passes and fails as the green code did,
 * with the same values. Code that only knows the answers to the old test does not.
 */
export async function tryVariedTests(trial: Trial): Promise<Findings> {
  const { workspace, debt, sides } = trial;
  const failing = await readFailingFile(workspace.repository, sides.green, debt);
  const count = Math.max(MIN_BATCHES, Math.floor((USUAL_RUNS - 1 - workspace.runCount) / RUNS_FOR_A_BATCH));
  const batches = batchesOf(failing, hintsFor(trial, failing), count);
  if (!batches.length) return stepResult(VARIED_TESTS, 'not run: there is no value to vary');

  // Each change of side runs setup again, so one side's runs stay together.
  const inTime = startStep(workspace);
  const runsAt = async (commit: string, some: Batch[], goesOn = () => true) => {
    const runs = new Map<Batch, Outcomes>();
    for (const [index, batch] of some.entries()) {
      const outcomes = (!index || goesOn()) && (await runBatch(trial, commit, batch));
      if (outcomes) runs.set(batch, outcomes);
    }
    return runs;
  };
  const onFix = await runsAt(sides.fixed, batches, inTime);
  const onGreen = await runsAt(sides.green, [...onFix.keys()]);

  let tried = 0;
  for (const [batch, outcomes] of onGreen) {
    // A variant has broken the file itself.
    if (outcomes.has(WHOLE_FILE) && realTests(debt.onBase).length) continue;
    const differences = await differencesIn(trial, batch, compared(trial, outcomes, onFix.get(batch) ?? new Map()));
    if (!differences.length) {
      tried += batch.edits.length;
      continue;
    }
    const doubt = await confirmed(trial, batch, differences);
    if (doubt) return doubt;
    // Dumps come last. A time or an id in them takes nothing from what the assertions showed.
    if (!batch.dumps || !tried) return stepResult(VARIED_TESTS, 'tell nothing: their results differ from run to run');
  }
  if (!tried) return stepResult(VARIED_TESTS, 'not run: no variant ran to its end');
  return stepResult(VARIED_TESTS, `the fix behaves as ${shortSha(trial.green)} did, in ${plural(tried, 'variant')}`);
}
