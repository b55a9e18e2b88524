import { expect, test } from 'vitest';
import { compare } from '../../lib/proof/trials/varied/replays/compare.ts';
import { evidenceIn } from '../../lib/proof/trials/varied/replays/evidence.ts';
import { Mutator } from '../../lib/proof/trials/varied/replays/mutations.ts';
import { Distance, distanceOf, noveltyBeside } from '../../lib/proof/trials/varied/replays/novelty.ts';
import { heldBy, itemsOf, valueInWords } from '../../lib/proof/trials/varied/replays/values.ts';

const pairs = (object) => Object.entries(object).map(([key, value]) => ['pair', key, encoded(value)]);
function encoded(value) {
  if (value instanceof Error) return ['error', value.name, value.message];
  if (Array.isArray(value)) return ['list', ...value.map(encoded)];
  return typeof value === 'object' ? ['object', ...pairs(value)] : value;
}
const call = (...args) => ({ slot: '1#1', callee: 'f', args: ['arguments', ...pairs(args)] });

function draws(calls, constants = []) {
  const mutator = new Mutator(calls, constants);
  return Array.from({ length: 1000 }, () => mutator.vary(calls));
}
const inWords = (rounds) => rounds.map((calls) => calls.map(({ args }) => valueInWords(args)).join(' '));
const firstArguments = (value, constants) =>
  draws([call(value)], constants)
    .flat()
    .map(({ args }) => heldBy(itemsOf(args)[0]));

test.each([
  ['a multiple of a constant', [call(2000)], /^\(2400\)$/],
  ['a longer run in a text', [call('## Set up')], /^\("###/],
  ['a deeper tree', [call([1, [2]])], /^\(\[1, \[1, \[2\]\]\]\)$/],
  [
    'one more key in two calls',
    [call({ nut: 5 }), call({ nut: 2 })],
    /^\(\{(\w+): 5, nut: 5\}\) \(\{\1: 2, nut: 2\}\)$/,
  ],
  ['false for an option of 0', [call({ level: 0 })], /level: false/],
])('the draws hold %s, and are the same each time', (_, calls, pattern) => {
  const drawn = inWords(draws(calls, ['400']));
  expect(drawn).toContainEqual(expect.stringMatching(pattern));
  expect(inWords(draws(calls, ['400']))).toEqual(drawn);
});

test.each([
  ['http://shop.test/cart/1', /^http:\/\/shop\.test\//],
  ['cache/out', /^[^/~].*\w.*\/.*\w|^\w.*\/.*\w|^\W+\w.*\/.*\w/],
  ['out', /^(?![/~]|\.*$|\*$)/],
  ['12w', /^(?!.*\d{5})/],
])('no draw makes %s reach another host or a parent folder, or grow without bounds', (text, safe) => {
  const texts = firstArguments(text, ['..', '/', '*', '~', '.', 'localhost']);
  expect(texts.length).toBeGreaterThan(100);
  expect(texts.filter((one) => !safe.test(one) || /(^|\/)\.\.(\/|$)/.test(one))).toEqual([]);
});

test('a tree does not grow without bounds', () => {
  expect(Math.max(...firstArguments([[1], [[2], [3]]]).map((tree) => JSON.stringify(tree).length))).toBeLessThan(1100);
});

test('a large number leaps past what could be allocated', () => {
  const beyond = firstArguments(2e6)
    .map(Math.abs)
    .filter((number) => number > 2e7);
  expect(beyond.length).toBeGreaterThan(0);
  expect(Math.min(...beyond)).toBeGreaterThan(1e12);
});

test('a number may be a size, so it stays within ten times the largest', () => {
  expect(Math.max(...firstArguments(500, ['86400000']).map(Math.abs))).toBeLessThanOrEqual(5000);
});

test.each([
  [[[2, 8], '1.4.0'], 'usual'],
  [[[2, 80], '1.4.0'], 'outOfRange'],
  [[[2, 8], '1.4.0.0'], 'otherForm'],
  [[[], '1.4.0'], 'otherForm'],
  [[[8, 2], '1.4.0'], 'senseless'],
  [[[-2, 8], '1.4.0'], 'senseless'],
])('beside sorted lists and versions, %j is %s', (args, distance) => {
  const noveltyOf = noveltyBeside([call([1, 5], '1.2.3'), call([3, 4, 9], '2.0.0'), call([2, 6], '1.10.0')]);
  expect(distanceOf(noveltyOf([call(...args)]))).toBe(Distance[distance]);
});

/** Whether a round is evidence against the fix. Each of `results` and `asWritten` is on green, broken and fixed. */
function tells({ results, asWritten = [1, 2, 1], at = 'usual', isNewer = false, agreeing = 0, ...trial }) {
  const logOf = (side) => {
    const [first, varied] = [asWritten, results].map((all) => ({ '1#1': encoded(all[side]) }));
    const rounds = new Map(Object.entries({ first, last: first })).set(0, varied);
    return new Map(['1#1', '2#1'].map((id) => [id, rounds]));
  };
  const replays = [
    { id: '1#1', isNewer: false, rounds: [] },
    { id: '2#1', isNewer, rounds: [{ calls: [], distance: Distance[at] }] },
  ];
  const all = compare(replays, { green: logOf(0), broken: logOf(1), fixed: logOf(2) });
  return (
    evidenceIn([...all, ...Array(agreeing).fill(all[0])], { features: {}, sides: { unfit: new Set() }, ...trial })
      .length > 0
  );
}

const [CRASH, REFUSAL] = [new TypeError('Reduce of empty array'), new RangeError('too many')];

test.each([
  ['the bug still shows, far from the tests', { results: [3, 4, 4], at: 'otherForm' }],
  ['a patch is wrong in a new way, out of range', { results: [3, 4, 5], at: 'outOfRange' }],
  ['a rare input is far off', { results: [11, 10, 10], agreeing: 100 }],
  ['inputs are often a little off', { results: [10.01, 10, 10] }],
  ['a rewrite is wrong on a usual input', { results: [3, 3, 5], rewritesCode: true }],
  ['a part that no assertion looks at is wrong', { results: [1, 1, 1], asWritten: [{ a: 1 }, CRASH, { a: 2 }] }],
  ['a newer feature fails as the debt does', { results: [3, CRASH, CRASH], asWritten: [1, CRASH, 1], isNewer: true }],
])('it counts that %s', (_, round) => {
  expect(tells(round)).toBe(true);
});

test('a rewrite that is wrong on most inputs with the bug is doubted, though they are out of range', () => {
  const round = { distance: Distance.outOfRange };
  const [right, wrong] = [undefined, '1#1'].map((slot) => ({ round, meetsBug: true, slot }));
  const trial = { features: {}, rewritesCode: true };
  expect(evidenceIn([right, wrong, wrong], trial)).toHaveLength(2);
  expect(evidenceIn([right, right, wrong], trial)).toEqual([]);
});

test.each([
  ['a rewrite differs out of range', { results: [3, 4, 5], at: 'outOfRange', rewritesCode: true }],
  ['the fix turns away an input that is out of range', { results: [3, 4, REFUSAL], at: 'outOfRange' }],
  ['the green code crashes', { results: [CRASH, 4, 4] }],
  ['the green code gives junk', { results: ['NaN px', 4, 4] }],
  ['the green code gives a text with a hole', { results: ['a@undefined', 4, 4] }],
  ['an error is worded anew', { results: [REFUSAL, 4, new Error('over it')], asWritten: [REFUSAL, 2, REFUSAL] }],
  ['a rare input is rounded the other way', { results: [10.01, 10, 10], agreeing: 100 }],
  ['a sum differs in its last digits', { results: [0.3, 4, 0.1 + 0.2] }],
  [
    'the fix keeps a new field',
    { results: [{ a: 3 }, { a: 4, b: 7 }, { a: 3, b: 7 }], asWritten: [{ a: 1 }, { a: 2, b: 5 }, { a: 1, b: 5 }] },
  ],
  ["the fix keeps the culprit's new check", { results: [3, REFUSAL, REFUSAL], features: { check: true } }],
  ['the fix keeps a new minimum', { results: [3, 50, 50], at: 'outOfRange', features: { constant: true } }],
  ['a later commit made the difference', { results: [3, 4, 4], at: 'outOfRange', features: { changedSince: true } }],
  ['a newer feature gives another result', { results: [3, 4, 4], isNewer: true }],
])('it does not count that %s', (_, round) => {
  expect(tells(round)).toBe(false);
});
