import { AssertionError } from 'node:assert';
import { expect, it } from 'vitest';
import { simulate, simulateUpTo } from '../simulation/simulate.ts';
import { LIMITS_LIFTED } from '../simulation/world.ts';

it('keeps every promise over 300 seeds, which between them reach every state', async () => {
  const reached = await simulateUpTo(300);
  const rare = [
    'dismissed',
    'stalled',
    'gave-up',
    'handed-back',
    'resolved',
    'pruned',
    'follow-up round',
    'final evidence',
    'final evidence by ancestry',
    'old failure brought back',
    'flaky test',
    'several files',
    'joined a fix',
    'needs-decision',
    'runner down',
    'pull request fixed',
    'pull request blocked',
    'pull request superseded',
  ];
  expect([...reached]).toEqual(expect.arrayContaining(rare));
});

const CONDITIONS = ['file', 'task', 'books', 'evidence', 'newest', 'told', 'run']
  .map((kind) => `put ${kind}`)
  .concat('delete file', 'delete evidence', 'add rate');

async function seedsWithout(without) {
  for (let seed = 1; seed <= 3000; seed++) await simulate(seed, { without });
}

it.each([...CONDITIONS, ...Object.keys(LIMITS_LIFTED), 'ancestry'])(
  'the simulation fails without the condition on %s',
  (without) => expect(seedsWithout(without)).rejects.toThrow(AssertionError),
);

it('the simulation sees a new failure excused where a branch names the wrong base', () =>
  expect(seedsWithout('the right base')).rejects.toThrow('was excused'));
