import { expect, test } from 'vitest';
import { passesFor } from '../../lib/proof/flakiness.ts';

test.each([
  [{ failed: 5, runs: 41 }, 44],
  [{ failed: 1, runs: 10 }, 44],
  [{ failed: 1, runs: 100 }, 459],
  [{ failed: 5, runs: 6 }, 3],
])('a test that fails at %o must pass %i times', (rate, passes) => {
  expect(passesFor(rate)).toBe(passes);
});
