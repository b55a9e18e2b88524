import { expect, it } from 'vitest';
import { simulate, simulateUpTo } from './simulate.ts';

it('keeps every promise over 25 seeds', () => simulateUpTo(25));

it('replays a seed step for step', async () => {
  const [first, second] = [[], []];
  for (const steps of [first, second]) await simulate(7, { trace: (step) => steps.push(step) });
  expect(first.length).toBeGreaterThan(100);
  expect(second).toEqual(first);
});
