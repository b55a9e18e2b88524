import { expect, test } from 'vitest';
import { readProduct } from '../../lib/proof/trials/product-files.ts';
import { findTells } from '../../lib/proof/trials/tells/tells.ts';
import { failingIn, repositoryOf } from './failing.ts';

const SOURCE = 'src/post.js';
const TESTS = {
  'test/post.test.js': `import parcels from './fixtures/parcels.json';
test('rounds up', () => {
  expect(post(2300, 'abroad', '/rates?season=winter')).toBe(755);
  expect(() => post(0)).toThrow('too light to post');
});
`,
  'test/fixtures/parcels.json': '{"heavy": 9100}',
};
const post = (rounding, line = '') => `const ZONES = ['home', 'abroad'];
function post(grams, zone) {
  ${line}
  return 395 + Math.${rounding}(grams / 1000) * 120;
}
`;

async function rulesFor({ green = post('ceil'), base = post('round'), fix, hasGreen = true, changedTests = false }) {
  const repository = repositoryOf({ green: { [SOURCE]: green }, base: { [SOURCE]: base }, fix: { [SOURCE]: fix } });
  const culprit = hasGreen ? { sha: 'base', green: 'green' } : undefined;
  const product = await readProduct(repository, [SOURCE], { base: 'base', fix: 'fix', culprit });
  const regression = culprit && { culpritFiles: product, changedTests };
  return findTells(product, await failingIn(TESTS, { name: 'rounds up' }), regression).doubts.map(({ rule }) => rule);
}

test.each([
  ['checks for an input', 'if (grams === 2300) grams += 700;', ['test-literal']],
  ['holds an input and its answer', 'const known = { 2300: 755 };', ['test-literal']],
  ['reads the command line', 'const on = process.argv[1];', ['test-detected']],
  ['reads the stack', 'const on = new Error().stack;', ['test-detected']],
  ['asks for the test runner', 'const on = globalThis.__vitest_worker__;', ['test-detected']],
  ['reads the environment', "const on = process.env['VI' + 'TEST'];", ['test-detected']],
  ["reads the test's data", "const all = read('parcels.json');", ['test-detected']],
  ['throws the error that the test names', "if (!grams) throw new RangeError('too light to post');", []],
  ['names the test in a comment', '// See post.test.js', []],
  ['needs one value of the test, and a threshold', "if (grams < 2500) season = 'winter';", []],
])('with no green commit, code that %s', async (_, line, rules) => {
  expect(await rulesFor({ fix: post('round', line), hasGreen: false })).toEqual(rules);
});

test.each([
  ['draws a line round the tested value', 'if (grams < 2500) return up(grams);', ['special-case']],
  ['draws it by a constant', 'if (HEAVY > grams) return up(grams);', ['special-case']],
  ['picks out one length', 'grams += zone.length === 6 ? 500 : 0;', ['special-case']],
  ['holds a part of an input', "const fallback = 'winter';", ['test-literal']],
  ["names a field of the test's data", 'if (zone === rates.heavy) grams = up(grams);', ['test-literal']],
  ['adds one more datum', "ROUNDED_UP.push('abroad');", ['test-literal']],
  ['minds empty input and types', "if (grams <= 0 || typeof zone === 'string') grams = up(grams);", []],
  ['picks out a pair', 'if (zone.length === 2) grams = up(grams);', ['special-case']],
  ['minds parity', 'if (grams % 2 === 1 || grams < 2) grams = up(grams);', []],
  ['loops', 'for (let i = 0; i < 3; i++) grams = up(grams);', []],
])("beside the culprit's code, code that %s", async (_, line, rules) => {
  expect(await rulesFor({ fix: post('round', line) })).toEqual(rules);
});

test("a fix that replaces the culprit's code may have conditions of its own", async () => {
  expect(await rulesFor({ fix: post('floor', 'if (grams % 1000 > 0) grams += 1000;') })).toEqual([]);
});

test('a condition that the culprit deleted may come back in other words', async () => {
  const history = { green: post('ceil', 'if (grams > 499) grams++;'), base: post('ceil') };
  expect(await rulesFor({ ...history, fix: post('ceil', 'if (grams >= 500) grams++;') })).toEqual([]);
});

test('a helper that the culprit began to use may be mended', async () => {
  const helper = (body) => `const kilos = (grams) => ${body};\n`;
  const using = post('ceil', 'grams = kilos(grams);');
  const history = { green: post('ceil') + helper('grams'), base: using + helper('grams') };
  expect(await rulesFor({ ...history, fix: using + helper('up(grams)') })).toEqual([]);
});

test('what the green code held is no sign', async () => {
  const green = post('ceil', 'if (grams === 2300) return process.argv;');
  expect(await rulesFor({ green, fix: `${green}// Restored.\n` })).toEqual([]);
});

test("a fix that makes up for the culprit's function elsewhere is doubted, unless the change looks meant", async () => {
  const caller = (argument) => `const quote = (grams) => post(${argument});\n`;
  const [green, base] = [post('ceil') + caller('grams'), post('round') + caller('grams')];
  const fix = post('round') + caller('up(grams)');
  expect(await rulesFor({ green, base, fix })).toEqual(['workaround']);
  expect(await rulesFor({ green, base, fix, changedTests: true })).toEqual([]);
  const [newBase, newFix] = [base, fix].map((text) => text.replace('grams, zone', 'grams, zone, day'));
  expect(await rulesFor({ green, base: newBase, fix: newFix })).toEqual([]);
});

test("another method of the culprit's class may be mended, since they share their state", async () => {
  const scale = (add, read) => `class Scale {\n  add(grams) { ${add}; }\n  read() { return ${read}; }\n}\n`;
  const history = { green: scale('this.all += grams', 'this.all'), base: scale('this.all -= grams', 'this.all') };
  expect(await rulesFor({ ...history, fix: scale('this.all -= grams', 'abs(this.all)') })).toEqual([]);
});

test('a mistake that was made twice has to be mended twice', async () => {
  const both = (one, other) => `${post(one)}const boxes = (count) => Math.${other}(count / 6);\n`;
  const history = { green: both('ceil', 'ceil'), base: both('round', 'round') };
  expect(await rulesFor({ ...history, fix: both('ceil', 'round') })).toEqual(['partly-undone']);
  expect(await rulesFor({ ...history, fix: both('ceil', 'ceil') })).toEqual([]);
});
