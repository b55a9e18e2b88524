import { groupBy } from '../../util/lists.ts';
import { plural } from '../../util/text.ts';
import { type Baseline, filesOf } from '../baseline.ts';
import { type CheckRun, ownFaults, realTests, summaryOf } from '../checks/check-run.ts';
import { leftovers, missingTests, regressions, stillHidesTests } from '../checks/compare.ts';
import { keyOf, labelOf, type Target } from '../checks/targets.ts';
import { isTestCode } from '../guard/index.ts';
import { startStep } from '../ports.ts';
import type { Debt } from '../reproduce.ts';
import type { RunLog } from '../run-log.ts';
import { type Concern, combined, type Findings, stepResult } from '../verdict.ts';

/** What the checks say of a change. */
export interface Measurement extends Findings {
  /** The files whose debt is gone. */
  repaired: string[];
  /** How many of the debt's failures are left. */
  left: number;
}

const DECLARES_TESTS = /\b(test|it|describe|suite)(\.\w+)*\(/;
const MAX_DEBT_STEPS = 5;

/** Failures that the base lacks. A flaky test is not the change's fault, so only what fails twice counts. */
async function newFailures(log: RunLog, target: Target, onBase?: CheckRun): Promise<Concern[]> {
  const first = regressions(onBase, await log.run(target));
  if (!first.size) return [];
  const second = regressions(onBase, await log.run(target, 1));
  return [...second].flatMap(([key, message]) => (first.has(key) ? { rule: 'new-failure', message } : []));
}

/** What is left of one debt, over as many runs as it must pass. */
async function debtLeft(log: RunLog, debt: Debt, inTime: () => boolean): Promise<string[]> {
  const { target, file, passes } = debt;
  // The usual repeats are always made. Only the many that a flaky test needs can run out of time.
  for (let index = 0; index < passes && (!debt.rate || !index || inTime()); index++) {
    const left = leftovers(await log.run(target, index), debt);
    if (left.length && index) left.unshift(`It passed at first, and failed on run ${index + 1} of ${passes}.`);
    if (left.length) return left;
  }
  const source = (await log.workspace.repository.read(log.commit, file)) ?? '';
  const isHidden = stillHidesTests(
    debt.onBase,
    await log.run(target),
    debt,
    debt.isTest && DECLARES_TESTS.test(source),
  );
  return isHidden ? [`No test of ${file} ran.`] : [];
}

/** A test that the change gave another name is a doubt. One that is simply gone is a refusal. */
function goneTests(roster: CheckRun, run: CheckRun, changesTests: boolean, renamed: string[]): Findings {
  // A row of a table is named after its values, which the guard cannot follow.
  const areReplaced = changesTests && realTests(run).length >= realTests(roster).length;
  const found: Findings = { refusals: [], doubts: [], steps: [] };
  for (const name of missingTests(roster, run)) {
    if (areReplaced || renamed.some((old) => name.endsWith(old)))
      found.doubts.push({ rule: 'test-renamed', message: `The test "${name}" has another name or place.` });
    else found.refusals.push({ rule: 'test-gone', message: `The test "${name}" no longer runs.` });
  }
  return found;
}

function debtStep(log: RunLog, { target, onBase, rate, passes }: Debt, after: CheckRun): Findings {
  const runs = log.made(target).length;
  const before = rate ? `failed ${rate.failed} of ${rate.runs} runs` : summaryOf(onBase);
  const streak = runs > 1 && !after.failed ? `, ${runs} times in a row` : '';
  const isShort = rate && runs < passes && !after.failed;
  return stepResult(
    'The debt',
    `${labelOf(target)}: before, ${before}; after, ${summaryOf(after)}${streak}`,
    isShort ? [{ rule: 'too-few-passes', message: `There was time for ${runs} of the ${passes} passes.` }] : [],
  );
}

/** Runs the checks that show the debt, at the log's commit. */
export async function tryDebt(log: RunLog, baseline: Baseline, renamed: string[] = []): Promise<Measurement> {
  const { debts, needsAll, rosters } = baseline;
  const inTime = startStep(log.workspace);
  const changesTests = (await log.workspace.repository.changedFiles(baseline.commit, log.commit)).some(isTestCode);
  const unrepaired = new Set<string>();
  const problems = new Set<string>();
  const found: Findings[] = [];
  let left = 0;
  for (const debt of debts) {
    for (const problem of await debtLeft(log, debt, inTime)) {
      unrepaired.add(debt.file);
      problems.add(problem);
    }
    left += ownFaults(await log.run(debt.target), debt).length;
  }
  for (const [key, [debt]] of groupBy(debts, ({ target }) => keyOf(target))) {
    if (!debt) continue;
    const { target, onBase } = debt;
    const first = await log.run(target);
    const step = debtStep(log, debt, log.made(target).at(-1) ?? first);
    const refusals = await newFailures(log, target, onBase);
    if (found.length >= MAX_DEBT_STEPS) step.steps = [];
    found.push(combined({ ...step, refusals }, goneTests(rosters?.get(key) ?? onBase, first, changesTests, renamed)));
  }
  const repaired = filesOf(debts).filter((file) => !unrepaired.has(file));
  const isEnough = !unrepaired.size || (!needsAll && repaired.length > 0);
  const refusals = isEnough ? [] : [...problems].map((message) => ({ rule: 'debt-left', message }));
  return { ...combined({ refusals, doubts: [], steps: [] }, ...found), repaired, left };
}

/** Runs every other check once, at the log's commit, and compares it with the base. */
export async function tryEverythingElse(log: RunLog, baseline: Baseline): Promise<Findings> {
  const { debts, others, unchecked, rosters } = baseline;
  const found: Findings = { refusals: [], doubts: [], steps: [] };
  const compared = new Set(debts.map(({ target }) => keyOf(target)));
  for (const { target, onBase } of others) {
    if (compared.has(keyOf(target)) || !(await log.canRun(target))) continue;
    compared.add(keyOf(target));
    found.refusals.push(...(await newFailures(log, target, onBase)));
    const [roster, run] = [rosters?.get(keyOf(target)) ?? onBase, await log.run(target)];
    // Names may hold random values, and a table of tests may follow the code, so this is never certain.
    const [name] = roster && realTests(run).length < realTests(roster).length ? missingTests(roster, run) : [];
    if (name)
      found.doubts.push({ rule: 'test-gone', message: `Fewer tests run in ${target.name}, such as "${name}".` });
  }
  const ran = others.filter(({ target }) => !target.file).map(({ target }) => target.name);
  const outcome = found.refusals.length ? plural(found.refusals.length, 'new failure') : 'nothing newly fails';
  const results = [
    ...(ran.length ? [`${outcome} in the whole of ${ran.join(', ')}`] : []),
    ...unchecked.map((why) => `not run whole: ${why}`),
  ];
  return { ...found, steps: results.map((result) => ({ step: 'Everything else', result })) };
}
