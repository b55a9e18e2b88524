// npx tsx test/measure/replay/index.ts HISTORY CLONE: replays recorded CI results under each policy. See docs/replay.md.
import { span } from '../../../lib/util/text.ts';
import { failuresAfterEach, fixersOn, scoreOf } from './failures.ts';
import { HISTORIES } from './histories.ts';
import { POLICIES } from './policies.ts';

/** How many red runs make a failure lasting. The first is the one that counts. */
const LASTING_RUNS = [6, 4, 10];

const [history, clone] = process.argv.slice(2);
if (!HISTORIES[history] || !clone) {
  console.error(`Name a history (${Object.keys(HISTORIES).join(', ')}), and the path of its clone.`);
  process.exit(2);
}

const failures = [];
const totals = new Map(Object.keys(POLICIES).map((name) => [name, { starts: [], repairedAt: new Map() }]));
for await (const [name, runs] of HISTORIES[history](clone)) {
  const openAfter = failuresAfterEach(runs);
  const own = new Set(openAfter.flatMap((open) => [...open.values()]));
  console.log(`${name}: ${runs.length} runs in ${span(runs.at(-1).at - runs[0].at)}, ${own.size} failures`);
  failures.push(...own);
  for (const [policy, total] of totals) {
    const fixers = fixersOn(openAfter);
    await POLICIES[policy](runs, fixers);
    total.starts.push(...fixers.starts);
    total.repairedAt = new Map([...total.repairedAt, ...fixers.repairedAt]);
  }
}

for (const lastingRuns of LASTING_RUNS) {
  console.log(`\nWhere ${lastingRuns} red runs make a failure lasting:\n`);
  console.log('| Policy | Started | Wasted | Repaired nothing | Lasting missed | Median delay | Longest |');
  console.log('|-|-:|-:|-:|-:|-:|-:|');
  for (const [policy, total] of totals) {
    const { started, wasted, repairedNothing, missed, lasting, delays } = scoreOf(failures, total, lastingRuns);
    const waits = [delays[delays.length >> 1], delays.at(-1)].map((delay) => (delay ? span(delay) : 'none'));
    console.log(`| ${[policy, started, wasted, repairedNothing, `${missed} of ${lasting}`, ...waits].join(' | ')} |`);
  }
}
