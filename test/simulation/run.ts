// npm run simulate -- FIRST [LAST]. A single seed is replayed with every step printed.
import 'zod/compile';
import { setImmediate as turn } from 'node:timers/promises';
import { forget, takeShortcuts } from './shortcuts.ts';
import { simulate } from './simulate.ts';

const SEEDS_TO_A_LINE = 500;

const [first = 1, last = first] = process.argv.slice(2).map(Number);
const reached = new Map();
const failed = [];
let isCutShort = false;
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.on(signal, () => {
    isCutShort = true;
  });
}

function printTotals(upTo) {
  const { user, system } = process.cpuUsage();
  const cpu = `${Math.round((user + system) / 1e6)} CPU-seconds`;
  console.log(`Seeds ${first} to ${upTo}: ${upTo - first + 1 - failed.length} passed, ${failed.length} failed, ${cpu}`);
}

takeShortcuts();
let seed = first;
for (; seed <= last && !isCutShort; seed++) {
  if (seed > first && (seed - first) % SEEDS_TO_A_LINE === 0) printTotals(seed - 1);
  try {
    const coverage = await simulate(seed, { trace: first === last ? console.log : undefined });
    for (const state of coverage) reached.set(state, (reached.get(state) ?? 0) + 1);
  } catch (error) {
    failed.push(seed);
    console.log(`Seed ${seed}: ${first === last ? error.stack : error.message.split('\n')[0]}`);
  }
  forget();
  // A seed never waits for the event loop, which is where signals arrive.
  await turn();
}
console.log('Seeds that reached each state:', Object.fromEntries(reached));
printTotals(seed - 1);
process.exitCode = Number(failed.length > 0 || isCutShort);
