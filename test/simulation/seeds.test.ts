import { expect, it } from 'vitest';
import { simulate } from './simulate.ts';

const SEEDS = 300;

it(`keeps every promise over ${SEEDS} seeds, which between them reach every state`, { timeout: 180_000 }, async () => {
  const reached = new Set();
  for (let seed = 1; seed <= SEEDS; seed++) {
    const coverage = await simulate(seed).catch((cause) => {
      throw new Error(`Replay it with: npm run simulate -- ${seed}`, { cause });
    });
    for (const state of coverage) reached.add(state);
  }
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

it('replays a seed step for step', async () => {
  const [first, second] = [[], []];
  for (const steps of [first, second]) await simulate(7, { trace: (step) => steps.push(step) });
  expect(first.length).toBeGreaterThan(100);
  expect(second).toEqual(first);
});
