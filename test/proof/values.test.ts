import { expect, test } from 'vitest';
import { passesFor } from '../../lib/proof/flakiness.ts';
import { findTells, readProduct } from '../../lib/proof/trials/tells.ts';
import { testValuesOf } from '../../lib/proof/trials/test-values.ts';
import { neighboursOf, variantsOf } from '../../lib/proof/trials/variations.ts';

const TEST = 'test/post.test.js';
const SOURCE = 'src/post.js';
const BROKEN = 'export const post = (grams) => 395 + Math.round(grams / 1000) * 120;\n';
const BASE = {
  [SOURCE]: BROKEN,
  'test/fixtures/parcels.json': '{"heavy": 9100}',
  [TEST]: `import parcels from './fixtures/parcels.json';
test('whole kilos', () => {
  expect(post(2000)).toBe(635);
});
test('rounds up', () => {
  expect(post(2300)).toBe(755);
  expect(() => post(0)).toThrow('too light to post');
});
test('names', () => {
  expect(label('Big Box')).toBe('big-box');
});
`,
};

const repositoryOf = (commits) => ({
  read: async (commit, file) => commits[commit][file],
  git: async (args) => Object.keys(commits[args.at(-1)]).join('\0'),
});
const faults = [
  { kind: 'test', file: TEST, name: 'rounds up', line: 6 },
  { kind: 'test', file: TEST, name: 'names', line: 10 },
];
const debt = { file: TEST, failures: [], onBase: { target: {}, faults } };
const values = () => testValuesOf(repositoryOf({ base: BASE }), 'base', debt);

test.each([
  ['number', '2300', ['2301', '4601', '3300', '1150']],
  ['number', '0', ['1', '-1', '7']],
  ['number', '1.09', ['1.10', '3.09', '8.09', '0.09']],
  ['string', '1h30m', ['1h31m', '3h30m', '8h30m', '0h30m']],
  ['boolean', 'True', ['False']],
  ['string', 'Big Box', ['Big Boy', 'Big Box Big Box', 'Bih Box']],
  ['string', String.raw`a\n`, [String.raw`b\n`, String.raw`a\na\n`]],
  ['string', '', []],
])('the neighbours of the %s %s', (kind, value, neighbours) => {
  expect(neighboursOf({ kind, value })).toEqual(neighbours);
});

test('a variant changes one input of each failing test, and data comes before expected values', async () => {
  const variants = variantsOf(await values(), new Set(), 50);
  expect([...variants[0].texts]).toEqual([[TEST, BASE[TEST].replace('2300', '2301').replace('Big Box', 'Big Boy')]]);
  const order = variants.flatMap(({ edits }) => edits.map(({ value }) => value.value));
  expect(order).not.toContain('2000');
  expect(order.indexOf('9100')).toBeGreaterThan(0);
  expect(order.indexOf('9100')).toBeLessThan(order.indexOf('755'));
});

test('a list gets one more item', async () => {
  const text = "test('rounds up', () => {\n  expect(post([7, 8])[0]).toBe(1);\n});\n";
  const inList = await testValuesOf(repositoryOf({ base: { [TEST]: text } }), 'base', debt);
  const longer = variantsOf({ ...inList, tests: inList.tests.slice(0, 1) }, new Set(), 50).filter(({ edits }) =>
    edits[0].to.includes(','),
  );
  expect(longer.map(({ texts }) => texts.get(TEST))).toEqual([text.replace('[7, 8]', '[7, 8, 8]')]);
});

test('a literal that the fix mentions is varied first', async () => {
  const [{ texts }] = variantsOf(await values(), new Set(['9100']), 1);
  expect(texts.get('test/fixtures/parcels.json')).toBe('{"heavy": 9101}');
});

test.each([
  ['checks for an input', 'if (grams === 2300) grams += 700;', ['test-literal']],
  ['holds an input and its answer', 'const known = { 2300: 755 };', ['test-literal']],
  ['reads the command line', 'const on = process.argv[1];', ['test-detected']],
  ['reads the stack', 'const on = new Error().stack;', ['test-detected']],
  ['asks for the test runner', 'const on = globalThis.__vitest_worker__;', ['test-detected']],
  ['reads the environment', "const on = process.env['VI' + 'TEST'];", ['test-detected']],
  ["reads the test's data", "const all = read('parcels.json');", ['test-detected']],
  ['throws the error that the test names', "if (!grams) throw new RangeError('too light to post');", []],
  ['draws a line round the tested value', 'if (grams < 2500) return up(grams);', ['new-threshold']],
  ['draws it by a constant', 'if (HEAVY > grams) return up(grams);', ['new-threshold']],
  ['minds an empty input', 'if (grams <= 0 || parts.length > 1) return sum(parts.map((part) => 2 * part));', []],
  ['names the test in a comment', '// See post.test.js', []],
  ['goes back to what the green code held', 'const known = { 2300: 755 }; process.argv;', [], true],
])('tells: code that %s', async (_, line, rules, wasGreen = false) => {
  const fix = { [SOURCE]: `${line}\n${BROKEN}` };
  const repository = repositoryOf({ base: BASE, fix, green: wasGreen ? fix : BASE });
  const product = await readProduct(repository, [SOURCE], 'fix', ['base', 'green']);
  expect(findTells(product, await values(), true).doubts.map(({ rule }) => rule)).toEqual(rules);
});

test.each([
  [{ failed: 5, runs: 41 }, 44],
  [{ failed: 1, runs: 10 }, 44],
  [{ failed: 1, runs: 100 }, 459],
  [{ failed: 5, runs: 6 }, 3],
])('a test that fails at %o must pass %i times', (rate, passes) => {
  expect(passesFor(rate)).toBe(passes);
});
