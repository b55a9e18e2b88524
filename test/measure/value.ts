// npx tsx test/measure/value.ts [FLAKY_TESTS] [MONTHS]: replays simulated months through the real service and two simpler policies.
import { seeded } from '../simulation/scheduler.ts';
import { memoryStore } from '../support/memory-store.ts';
import { START, story } from '../support/story.ts';

const [FLAKY_TESTS = 30, MONTHS = 3] = process.argv.slice(2).map(Number);
const MINUTES = 30 * 24 * 60;
const RUNS_A_DAY = { main: 40, branch: 80 };
const AGENT = { minutes: 20, usd: 1 };
const REVIEW_MINUTES = 120;

/** What goes wrong in a month. Only `debt` stays until an agent's fix lands. */
function month(seed) {
  const random = seeded(seed);
  const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  // Letters, since numbers in a message are masked.
  const word = (index) => index.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
  const fault = (type, index, more) => ({
    type,
    file: `${type}/${word(index)}.test.ts`,
    message: `${type} ${word(index)} broke`,
    ...more,
  });
  const outageAt = random.below(MINUTES - 300);
  const faults = [
    ...many(FLAKY_TESTS, (index) =>
      fault('flake', index, { from: 0, until: MINUTES, odds: 0.002 * 50 ** random.next() }),
    ),
    ...many(30, (index) => {
      const from = random.below(MINUTES);
      return fault('blip', index, { from, until: from - 30 * Math.log(1 - random.next()) });
    }),
    ...many(200, (index) =>
      fault('outage', index, { from: outageAt, until: outageAt + 180, message: 'connect ECONNREFUSED db' }),
    ),
    ...many(20, (index) => fault('debt', index, { from: random.below(MINUTES - 2 * 24 * 60), until: MINUTES })),
  ];
  const runs = [];
  for (let minute = 0; minute < MINUTES; minute++) {
    const side = Object.keys(RUNS_A_DAY).find((name) => random.chance(RUNS_A_DAY[name] / 1440));
    const failing = ({ from, until, odds = 1 }) => from <= minute && minute < until && random.chance(odds);
    if (side) runs.push({ minute, side, faults: faults.filter(failing) });
  }
  return { faults, runs };
}

/** Counts one policy's starts. A start is useful if it is the first on some real debt, which it then fixes. */
function tally() {
  const startedAt = new Map();
  const counts = { started: 0, wasted: 0, startedAt };
  counts.stillRed = ({ faults, minute }) =>
    faults.filter((fault) => !(minute >= startedAt.get(fault) + AGENT.minutes + REVIEW_MINUTES));
  counts.start = (faults, minute) => {
    const fresh = faults.filter((fault) => fault.type === 'debt' && !startedAt.has(fault));
    for (const fault of fresh) startedAt.set(fault, minute);
    counts.started++;
    if (fresh.length === 0) counts.wasted++;
  };
  return counts;
}

function everyRedRun({ runs }) {
  const counts = tally();
  for (const run of runs.filter(({ side }) => side === 'main')) {
    const red = counts.stillRed(run);
    if (red.length > 0) counts.start(red, run.minute);
  }
  return counts;
}

function everyNewFile({ runs }) {
  const counts = tally();
  let before = new Set();
  for (const run of runs.filter(({ side }) => side === 'main')) {
    const red = counts.stillRed(run);
    for (const fault of red) if (!before.has(fault)) counts.start([fault], run.minute);
    before = new Set(red);
  }
  return counts;
}

/** The service in auto mode, with its default settings. */
async function masterDebt({ faults, runs }) {
  const counts = tally();
  const s = story(memoryStore());
  const runAt = new Map(runs.map((run) => [run.minute, run]));
  const working = new Map();
  let commit;
  for (let minute = 0; minute < MINUTES; minute++) {
    await (minute % 5 === 0 ? s.pass('1m') : s.wait('1m'));
    s.trackers.length = 0;
    const run = runAt.get(minute);
    if (run?.side === 'main') commit = { sha: minute.toString(16).padStart(8, '0'), time: START / 1000 + minute * 60 };
    if (run) {
      const failures = counts.stillRed(run).map(({ file, message }) => ({ kind: 'test', file, message }));
      const total = Math.ceil(failures.length / 200) || 1;
      for (let index = 1; index <= total; index++) {
        const more = {
          run: `${minute}`,
          commit,
          page: { index, total },
          branch: run.side === 'branch' ? `topic-${minute % 30}` : undefined,
        };
        await s.report(failures.slice((index - 1) * 200, index * 200), more);
      }
    }
    for (const [nth, { fault, until }] of working) {
      if (minute < until) continue;
      working.delete(nth);
      // The agent finds an outage or a blip beyond it while it lasts, and nothing wrong otherwise.
      const lasts = fault.odds === undefined && minute < fault.until;
      const outcome = fault.type === 'debt' ? 'fixed' : lasts ? 'handback' : 'nothing-to-fix';
      if (s.runs[nth - 1].alive) await s.finish(nth, { outcome, costUsd: AGENT.usd });
    }
    while (counts.started < s.runs.length) {
      const { file } = await s.take(counts.started + 1);
      const fault = faults.find((one) => one.file === file);
      counts.start([fault], minute);
      working.set(counts.started, { fault, until: minute + AGENT.minutes });
    }
  }
  return counts;
}

const policies = {
  'An agent on every red run': everyRedRun,
  'An agent per newly failing file': everyNewFile,
  'master-debt': masterDebt,
};
const months = Array.from({ length: MONTHS }, (_, index) => month(index + 1));
console.log(
  '| Policy | Fixers started | Wasted starts | Money wasted | Real debt missed | Median delay | Longest delay |',
);
console.log('|-|-:|-:|-:|-:|-:|-:|');
for (const [name, policy] of Object.entries(policies)) {
  const totals = { started: 0, wasted: 0, missed: 0 };
  const delays = [];
  for (const one of months) {
    const { started, wasted, startedAt } = await policy(one);
    const debts = one.faults.filter(({ type }) => type === 'debt');
    totals.started += started / months.length;
    totals.wasted += wasted / months.length;
    totals.missed += debts.length - startedAt.size;
    for (const [debt, minute] of startedAt) delays.push(minute - debt.from);
  }
  delays.sort((a, b) => a - b);
  const cells = [
    totals.started.toFixed(0),
    totals.wasted.toFixed(0),
    `$${(totals.wasted * AGENT.usd).toFixed(0)}`,
    totals.missed,
  ];
  console.log(`| ${name} | ${cells.join(' | ')} | ${delays[delays.length >> 1]} min | ${delays.at(-1)} min |`);
}
