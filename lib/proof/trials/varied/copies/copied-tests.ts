import { clip, shortSha } from '../../../../util/text.ts';
import { realTests } from '../../../checks/check-run.ts';
import { type Findings, stepResult } from '../../../verdict.ts';
import type { FailingFile } from '../../failing-tests.ts';
import { wordsOf } from '../../parsed-file.ts';
import { isCrash, type Outcomes, outcomeInWords, outcomesOf, saidBy, WHOLE_FILE } from '../outcomes.ts';
import { agrees, differs, runVaried, type Trial, VARIED_TESTS } from '../trial.ts';
import { type Batch, batchesOf, editOf, type Hints } from './batches.ts';
import { unmarked } from './copies.ts';
import { type Result, unexplained } from './differences.ts';
import { editInWords } from './edits.ts';

/** On the fix, on the green code, and on the broken code where those two differ. One more run confirms a doubt. */
const RUNS_FOR_A_BATCH = 3;
const MAX_VARIANTS_IN_A_RUN = 60;
/** A slow file gets fewer variants, in case all its time goes to the test that is copied. */
const MS_FOR_A_BATCH = 180_000;
const MAX_BORROWED_VALUES = 200;
const UNSTEADY = 'tell nothing: their results differ from run to run';

function hintsFor({ debt, constants, addedValues }: Trial, { parsed, data, tests }: FailingFile): Hints {
  const said = tests.flatMap(({ faults, own }) => [
    ...faults.map(({ message }) => message),
    ...own.map(({ value }) => value),
  ]);
  const texts = [parsed, ...data].flatMap(({ literals }) => literals.filter(({ kind }) => kind === 'string'));
  const values = new Set([...constants, ...texts.map(({ value }) => value)]);
  return {
    borrowed: [...values].slice(0, MAX_BORROWED_VALUES),
    words: new Set([...said, ...addedValues].flatMap(wordsOf)),
    size: Math.min(MAX_VARIANTS_IN_A_RUN, Math.ceil(MS_FOR_A_BATCH / debt.onBase.durationMs)),
  };
}

/** Undefined where it did not run to its end. */
async function runBatch(trial: Trial, commit: string, { texts }: Batch): Promise<Outcomes | undefined> {
  const run = await runVaried(trial, commit, texts);
  return run && outcomesOf(run, trial.debt);
}

/** The tests that ran on both sides, without those whose input the green code cannot handle. */
const compared = ({ sides }: Trial, onGreen: Outcomes, onFix: Outcomes): Result[] =>
  [...onGreen].flatMap(([name, green]) => {
    const fixed = saidBy(name, onFix);
    return fixed === undefined || sides.unfit.has(unmarked(name)) || isCrash(green) ? [] : { name, green, fixed };
  });

async function differencesIn(trial: Trial, batch: Batch, results: Result[]): Promise<Result[]> {
  if (results.every(({ green, fixed }) => green === fixed)) return [];
  const onBroken = await runBatch(trial, trial.sides.broken, batch);
  const all = results.map((result) => ({
    ...result,
    edit: editOf(batch, result.name),
    broken: saidBy(result.name, onBroken),
  }));
  return unexplained(all, batch.edits.length, trial.features, trial.debt);
}

function inWords({ debt, green: commit }: Trial, { name, edit, green, fixed }: Result): string {
  const test = name ? `"${clip(unmarked(name), 80)}"` : debt.file;
  const sides = `${outcomeInWords(green, fixed)} at ${shortSha(commit)}, but ${outcomeInWords(fixed, green)} on the fix`;
  return `With ${edit ? editInWords(edit) : 'other values'}, ${test} ${sides}.`;
}

/** A message that holds a time or a random value differs from itself, so the green code has to say the same again. */
async function confirmed(trial: Trial, batch: Batch, differences: Result[]): Promise<Findings | undefined> {
  const again = await runBatch(trial, trial.sides.green, batch);
  const steady = differences.filter(({ name, green }) => again?.get(name) === green);
  if (!steady[0] || 2 * steady.length <= differences.length) return undefined;
  return differs(trial, inWords(trial, steady[0]));
}

/** Runs varied copies of the failing tests on the fix and on the green code, in at most `runs` runs of the check. */
export async function tryCopies(
  trial: Trial,
  failing: FailingFile,
  runs: number,
  inTime: () => boolean,
): Promise<Findings> {
  const { debt, sides } = trial;
  const count = Math.floor((runs - 1) / RUNS_FOR_A_BATCH);
  if (count < 1) return stepResult(VARIED_TESTS, UNSTEADY);
  const batches = batchesOf(failing, hintsFor(trial, failing), count);
  if (!batches.length) return stepResult(VARIED_TESTS, 'not run: there is no value to vary');

  // Each change of side runs setup again, so one side's runs stay together.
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
    if (differences.length) return (await confirmed(trial, batch, differences)) ?? stepResult(VARIED_TESTS, UNSTEADY);
    tried += batch.edits.length;
  }
  if (!tried) return stepResult(VARIED_TESTS, 'not run: no variant ran to its end');
  return agrees(trial, tried);
}
