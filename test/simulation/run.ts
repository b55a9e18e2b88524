// npm run simulate -- FIRST [LAST]. A single seed is replayed with every step printed.
import { simulate } from './simulate.ts';

const [first = 1, last = first] = process.argv.slice(2).map(Number);
const reached = new Map();
let failed = 0;
for (let seed = first; seed <= last; seed++) {
  try {
    const coverage = await simulate(seed, { trace: first === last ? console.log : undefined });
    for (const state of coverage) reached.set(state, (reached.get(state) ?? 0) + 1);
  } catch (error) {
    failed++;
    console.log(`seed ${seed}: ${first === last ? error.stack : error.message.split('\n')[0]}`);
  }
}
console.log('Seeds that reached each state:', Object.fromEntries(reached));
console.log(`${last - first + 1 - failed} passed, ${failed} failed`);
process.exitCode = Math.min(failed, 1);
