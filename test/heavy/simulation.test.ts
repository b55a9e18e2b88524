import { AssertionError } from 'node:assert';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { seeded } from '../simulation/scheduler.ts';
import { LIMITS_LIFTED, settingsFrom } from '../simulation/settings.ts';
import { simulate, simulateUpTo } from '../simulation/simulate.ts';

it('keeps every promise over 300 seeds, which between them reach every state', async () => {
  const reached = await simulateUpTo(300);
  const rare = [
    'dismissed',
    'stalled',
    'gave-up',
    'handed-back',
    'resolved',
    'pruned',
    'renamed',
    'follow-up round',
    'final evidence',
    'final evidence by ancestry',
    'old failure brought back',
    'flaky test',
    'several files',
    'joined a fix',
    'needs-decision',
    'runner down',
    'run in pieces',
    'several projects paid',
    'held by the total',
    'pull request fixed',
    'pull request blocked',
    'pull request superseded',
  ];
  expect([...reached]).toEqual(expect.arrayContaining(rare));
});

it.each([3, 7, 20])('`npm run simulate` takes the same steps in seed %i, for all its shortcuts', async (seed) => {
  const steps = [];
  await simulate(seed, { trace: (step) => steps.push(step) });
  const { stdout } = await execa('node', ['.build/simulate.mjs', `${seed}`]);
  expect(stdout.split('\nSeeds that reached')[0]).toBe(steps.join('\n'));
});

const CONDITIONS = ['file', 'task', 'books', 'evidence', 'newest', 'told', 'run']
  .map((kind) => `put ${kind}`)
  .concat('delete file', 'delete evidence', 'add rate');

const prunesSoon = ({ timing }) => timing.pruneAfter < 86_400_000;

/** The rarest faults need certain settings, so seeds with others are not played. */
const CAN_SHOW = {
  'delete file': prunesSoon,
  'delete evidence': prunesSoon,
  'the file budget': ({ mode, budget, totalPerDayUsd }) =>
    mode === 'auto' && budget.perFileUsd < 10 && budget.perDayUsd > 10 && !totalPerDayUsd,
};

async function seedsWithout(without) {
  for (let seed = 1; seed <= 3000; seed++) {
    if (CAN_SHOW[without]?.(settingsFrom(seeded(seed))) ?? true) await simulate(seed, { without });
  }
}

it.each([...CONDITIONS, ...Object.keys(LIMITS_LIFTED), 'ancestry', 'the project of evidence'])(
  'the simulation fails without the condition on %s',
  (without) => expect(seedsWithout(without)).rejects.toThrow(AssertionError),
);

it('the simulation sees a new failure excused where a branch names the wrong base', () =>
  expect(seedsWithout('the right base')).rejects.toThrow('was excused'));
