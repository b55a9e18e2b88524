import { expect, test } from 'vitest';
import { unexplained, unexplainedDumps } from '../../lib/proof/trials/varied/differences.ts';

const debt = { onBase: { faults: [{ message: 'expected 1 to be 2' }] } };
const [THREE, FOUR] = ['expected 3 to be 2', 'expected 4 to be 2'];
const edit = { changesType: true };

test.each([
  ['only the fix passes', { green: THREE, broken: THREE, fixed: '' }, 1],
  ['only the fix gives a wrong answer', { green: '', broken: '', fixed: THREE }, 1],
  ['only the fix turns the input away', { green: '', broken: '', fixed: 'RangeError: no such month' }, 0],
  ['the fix fails in another way, where the culprit changed nothing', { green: THREE, broken: THREE, fixed: FOUR }, 0],
  ['a value of another type still meets the bug', { edit, green: THREE, broken: FOUR, fixed: FOUR }, 1],
  ['a value of another type is handled in a new way', { edit, green: THREE, broken: FOUR, fixed: '' }, 0],
])('one variant in 50 where %s', (_, result, count) => {
  expect(unexplained([result], 50, {}, debt)).toHaveLength(count);
});

const dump = (data) => `plain data: ${JSON.stringify(data)}`;

test.each([
  ['a value is wrong in a new way', dump({ name: 'b' }), { name: 'c' }, 1],
  ['the fix changes a value that the culprit did not', dump({ name: 'a' }), { name: 'c' }, 1],
  ['a value differs, and the broken code gives none', 'ValueError', { name: 'c' }, 1],
  ['the fix keeps what the culprit made of a value', dump({ name: 'b' }), { name: 'b' }, 0],
  ['the fix has one more field', 'ValueError', { name: 'a', age: 3 }, 0],
])('a dump in which %s', (_, broken, fixed, count) => {
  expect(unexplainedDumps([{ green: dump({ name: 'a' }), broken, fixed: dump(fixed) }], 20)).toHaveLength(count);
});
