import { AssertionError } from 'node:assert';
import { expect, it } from 'vitest';
import { simulate } from '../simulation/simulate.ts';
import { LIMITS_LIFTED } from '../simulation/world.ts';

const CONDITIONS = ['file', 'task', 'books', 'evidence', 'newest', 'told', 'run']
  .map((kind) => `put ${kind}`)
  .concat('delete file', 'delete evidence', 'add rate');

it.each([...CONDITIONS, ...Object.keys(LIMITS_LIFTED)])(
  'the simulation fails without the condition on %s',
  async (without) => {
    const seeds = async () => {
      for (let seed = 1; seed <= 3000; seed++) await simulate(seed, { without });
    };
    await expect(seeds()).rejects.toThrow(AssertionError);
  },
);
