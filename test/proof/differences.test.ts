import { expect, test } from 'vitest';
import { unexplained } from '../../lib/proof/trials/varied/copies/differences.ts';

const debt = { onBase: { faults: [{ message: 'expected 1 to be 2' }] } };
const [THREE, FOUR] = ['expected 3 to be 2', 'expected 4 to be 2'];

test.each([
  ['only the fix passes', { green: THREE, broken: THREE, fixed: '' }, 1],
  ['only the fix gives a wrong answer', { green: '', broken: '', fixed: THREE }, 1],
  ['only the fix turns the input away', { green: '', broken: '', fixed: 'RangeError: no such month' }, 0],
  ['the fix fails in another way, where the culprit changed nothing', { green: THREE, broken: THREE, fixed: FOUR }, 0],
])('one variant in 50 where %s', (_, result, count) => {
  expect(unexplained([result], 50, {}, debt)).toHaveLength(count);
});
