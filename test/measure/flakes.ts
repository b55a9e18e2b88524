// npx tsx test/measure/flakes.ts [FLAKES] [RUNS] [SEED]: how many flaky tests get as far as an agent, and how soon steady
// debt is confirmed, at several mixes of runs. It calls the rules of evidence directly, for speed.
import { checkStateOf, openSet } from '../../lib/core/evidence/evidence.ts';
import { observe } from '../../lib/core/evidence/observe.ts';
import { observeBranch } from '../../lib/core/evidence/observe-branch.ts';
import { judgeRun } from '../../lib/core/evidence/run.ts';
import { reportSchema } from '../../lib/protocol/requests.ts';
import { projectsOf, settingsSchema } from '../../lib/protocol/settings.ts';
import { seeded } from '../simulation/scheduler.ts';

const [FLAKES = 500, RUNS = 200, SEED = 1] = process.argv.slice(2).map(Number);
const STEADY = 100;
const [project] = projectsOf(settingsSchema.parse({ projects: { shop: {} } }));
const GREEN = reportSchema.parse({ v: 1, failures: [] });

/** `branches` runs come between two of the default branch, on bases up to `lag` commits old. */
const MIXES = {
  'No branch runs': { branches: 0 },
  'No branch runs, and a third of runs report late': { branches: 0, late: 1 / 3 },
  '1 branch run to each': { branches: 1, lag: 2 },
  '8, on bases up to 10 commits old': { branches: 8, lag: 10 },
  '8, which do not know their base': { branches: 8, lag: 10, baseless: true },
  '25, on bases up to 3 commits old, with late runs': { branches: 25, lag: 3, late: 0.2 },
  '60 branch runs to each': { branches: 60, lag: 0 },
};

function play({ branches, lag = 0, late = 0, baseless }, random) {
  const flakes = Array.from({ length: FLAKES }, () => ({ rate: 0.01 * 30 ** random.next() }));
  const steady = Array.from({ length: STEADY }, () => ({ from: 1 + random.below(RUNS - 20), reds: 0 }));
  const tests = [...flakes, ...steady].map((test, index) => Object.assign(test, { file: `${index}.test.ts` }));
  let now = 0;
  let newest;
  let nth = 0;

  function report(commit, branch, subjects) {
    const failing = subjects.filter(({ rate, from }) => (rate ? random.chance(rate) : commit >= from));
    const failures = failing.map(({ file }) => ({ kind: 'test', file, name: 'works', message: 'It broke' }));
    const body = { ...GREEN, failures, branch, commit: { sha: `${commit}`, time: commit } };
    now += 60_000;
    const judged = judgeRun([{ run: `${now}`, time: commit, at: now, report: body }], now, 0);
    const newer = !branch && newest?.time > commit ? newest : undefined;
    const run = branch || newer ? judged : { ...judged, nth: ++nth };
    if (run.nth) newest = run;
    for (const test of subjects) {
      const { file, evidence } = test;
      const preExisting = run.failures.get(file) ?? [];
      if (!preExisting.length && !(evidence && (openSet(evidence) || evidence.flakes?.[0].failing))) continue;
      const occasion = { file, project, now };
      test.evidence = branch
        ? observeBranch(evidence, { run, preExisting, baseTime: baseless ? undefined : commit }, occasion)
        : observe(evidence, run, newer, occasion);
      const debt = test.evidence && checkStateOf('unit', test.evidence, project.confirmCount).debt;
      if (debt && preExisting.length && !test.confirmed) test.reds++;
      if (!(debt?.votes.length >= project.confirmCount) || test.confirmed === debt.episode) continue;
      test.confirmed = debt.episode;
      // The fixer calls its agent once the test has failed three times in a row on the runner.
      test.paid ||= random.chance(test.rate ** 3);
    }
  }

  const held = [];
  for (let commit = 1; commit <= RUNS; commit++) {
    const live = tests.filter((test) => test.rate || !test.confirmed);
    held.push({ commit, due: commit + (random.chance(late) ? 1 + random.below(4) : 0) });
    for (const run of held.filter(({ due }) => due === commit).reverse()) report(run.commit, undefined, live);
    for (let count = 0; count < branches; count++) {
      const open = live.filter((test) => test.evidence && openSet(test.evidence) && (test.rate || !test.confirmed));
      report(Math.max(1, commit - random.below(lag + 1)), `branch-${random.below(30)}`, open);
    }
  }
  return { flakes, steady };
}

console.log('| Mix | Confirmed | Reached an agent | Red runs to confirm steady debt |\n|-|-:|-:|-:|');
for (const [index, [name, mix]] of Object.entries(MIXES).entries()) {
  const { flakes, steady } = play(mix, seeded(SEED * 100 + index));
  const share = (key) => `${((100 * flakes.filter((test) => test[key]).length) / FLAKES).toFixed(1)}%`;
  const reds = steady.reduce((sum, test) => sum + (test.confirmed ? test.reds : Infinity), 0) / STEADY;
  console.log(`| ${name} | ${share('confirmed')} | ${share('paid')} | ${reds.toFixed(1)} |`);
}
