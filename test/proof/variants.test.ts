import { expect, test } from 'vitest';
import { parseFile } from '../../lib/proof/trials/parsed-file.ts';
import { batchesOf, editOf } from '../../lib/proof/trials/varied/copies/batches.ts';
import { editInWords } from '../../lib/proof/trials/varied/copies/edits.ts';
import { neighboursOf } from '../../lib/proof/trials/varied/copies/neighbours.ts';
import { failingIn } from './failing.ts';

async function batchesFor(files, fault, hints = {}) {
  return batchesOf(await failingIn(files, fault), { borrowed: [], words: new Set(), size: 60, ...hints }, 5);
}
const textsOf = (batches) => batches.flatMap(({ texts }) => [...texts.values()]).join('\n');
const js = (body, top = '') => ({ 'a.test.js': `${top}test('adds', () => {\n  ${body}\n});\n` });

test.each([
  ['number', '2300', ['2301', '4601', '2299', '3300', '1150', '2302', '6900', '230']],
  ['number', '1', ['2', '3', '8', '13']],
  ['number', '0x1F', []],
  ['boolean', 'True', ['False']],
  ['string', '', []],
  ['string', 'http://127.0.0.1:8080', []],
])('the neighbours of the %s %s', (kind, value, neighbours) => {
  expect(neighboursOf({ kind, value })).toEqual(neighbours);
});

test.each([
  ['1h09m', ['1h10m', '2h09m'], /[^\dhm]/],
  ['Big Box', ['Big Boy', 'Big Box Box', 'Box Big', 'Big'], /^$/],
  ['café', ['cafê', 'cafü'], /^$/],
  [String.raw`a\n`, [String.raw`b\n`], /\\(?!n)/],
  ['a&b', ['a<b', 'x&y'], /^$/],
  ['http://shop.test/cart/1', ['http://shop.test/cart/2'], /^(?!http:\/\/shop\.test\/)/],
  ['cache/out', ['cache/ouu'], /^cache$/],
  ['/srv/out', ['/srv/ouu'], /^\/(srv\/?)?$/],
])('the text %s has neighbours such as %j', (value, some, none) => {
  const neighbours = neighboursOf({ kind: 'string', value }, ['<', 'x&y']);
  expect(neighbours).toEqual(expect.arrayContaining(some));
  expect(neighbours.filter((one) => none.test(one))).toEqual([]);
});

test.each([
  [
    'a.test.js',
    "const N = 4;\ndescribe('a', () => {\n  it('adds', () => expect(add([5, 6], N)).toBe(9))\n})\n",
    'a › adds',
  ],
  [
    'test_a.py',
    "N = 4\nclass TestA:\n    @patch('a.b')\n    def test_adds(self, b):\n        assert add([5, 6], N) == 9\n",
    'TestA.test_adds',
  ],
  [
    'a_test.go',
    'package a\nconst N = 4\nfunc TestAdds(t *testing.T) {\n\tif Add([]int{5, 6}, N) != 9 {\n\t\tt.Fail()\n\t}\n}\n',
    'TestAdds',
  ],
  [
    'tests/a.rs',
    'const N: u8 = 4;\n#[test]\nfn adds() {\n    let sum = add(&[5, 6], N);\n    assert_eq!(sum, 9);\n}\n',
    'adds',
  ],
  [
    'ATest.java',
    'class ATest {\n  @Test\n  void adds() {\n    assertEquals(9, add(new int[] {5, 6}));\n  }\n}\n',
    'ATest.adds',
  ],
])('%s gets varied copies of its test, each under a name of its own', async (file, text, name) => {
  const [{ texts, edits }] = await batchesFor({ [file]: text }, { name });
  const { source, testCode } = await parseFile(file, texts.get(file));
  expect(source.nodes.filter(({ type }) => type === 'ERROR')).toEqual([]);
  expect(new Set(testCode.tests.map((one) => one.name)).size).toBe(edits.length + 1);
  for (const list of ['6, 6', '5, 6, 7', '6, 5']) expect(source.text).toContain(list);
  expect(/N_variant\d+(: u8)? = 5/.test(source.text)).toBe(text.includes('N'));
  expect(source.text).not.toMatch(/(== |!= |Be\(|Equals\(|sum, )10\b|a\.c/);
});

test.each([
  [
    'a step is taken once more',
    js("cart.add('pen');\n  expect(cart.size).toBe(1);"),
    "cart.add('pen');\n  cart.add('peo');",
  ],
  ['a key changes wherever it is used', js("set('k');\n  expect(get('k')).toBe(1);"), "set('l');\n  expect(get('l'))"],
  ['a tree gets deeper', js('expect(flat([1, [2]])).toEqual(all);'), 'flat([1, [1, [2]]])'],
  [
    "a helper's arguments are all inputs",
    js("check('a', 'b');", 'const check = (a, b) => expect(f(a)).toBe(b);\n'),
    "check('b', 'b')",
  ],
])('%s', async (_, files, expected) => {
  expect(textsOf(await batchesFor(files, { name: 'adds' }))).toContain(expected);
});

test('pairs keep their length', async () => {
  const text = textsOf(await batchesFor(js('expect(merge([[1, 2], [3, 4]])).toEqual(all);'), { name: 'adds' }));
  expect(text).toContain('[[1, 2], [3, 4], [4, 5]]');
  expect(text).not.toMatch(/\[\d+\]|\[\d+, \d+, /);
});

test('some copies go without the assertions above the one that fails', async () => {
  const files = js('const a = f(5);\n  expect(a.x).toBe(1);\n  expect(a.y).toBe(2);');
  const text = textsOf(await batchesFor(files, { name: 'adds', line: 4 }));
  expect(text).toMatch(/f\(6\);\s+expect\(a.x\)/);
  expect(text).toMatch(/f\(11\);\s+expect\(a.y\)/);
});

test('the row that fails is copied in its table, also in a data file', async () => {
  const files = {
    'test/a.test.js': "for (const [a, b] of load('pairs.json')) test(a, () => expect(f(a)).toBe(b));\n",
    'test/pairs.json': '[["ab", 1], ["cd", 2]]',
  };
  const [batch] = await batchesFor(files, { name: 'cd', line: 1 });
  expect(batch.texts.get('test/pairs.json')).toMatch(/^\[\["ab", 1\], \["cd", 2\], \["ce", 2\], /);
  expect(editInWords(editOf(batch, 'ce'))).toBe('`cd` changed to `ce` at test/pairs.json:1');
});

test("a copy of a test gets its own copy of pytest's fixture", async () => {
  const files = {
    'tests/test_a.py': 'def test_last(tags):\n    assert last(tags) == 9\n',
    'tests/conftest.py': '@pytest.fixture\ndef tags():\n    return 7\n',
  };
  const [{ texts }] = await batchesFor(files, { name: 'test_last' });
  expect(texts.get('tests/conftest.py')).toContain('@pytest.fixture\ndef tags_variant0():\n    return 8');
  expect(texts.get('tests/test_a.py')).toContain(
    'def test_last_variant0(tags_variant0):\n    assert last(tags_variant0)',
  );
});

test('plain data changes where it stands, first in the line that the failure points at', async () => {
  const files = {
    'test/a.test.js': js('expect(read(site)).toBe(all);')['a.test.js'],
    'test/site.ini': 'a = one\nb = two\n',
  };
  const [{ texts }] = await batchesFor(files, { name: 'adds' }, { words: new Set(['two']) });
  expect([...texts]).toEqual([['test/site.ini', 'a = one\nb = twp\n']]);
});

test.each([
  ['a.test.js', js('expect(f(5)).toMatchSnapshot();')['a.test.js']],
  ['a_spec.rb', 'expect(f(5)).to be_odd'],
])('a test that cannot be copied changes where it stands: %s', async (file, text) => {
  const [{ texts }] = await batchesFor({ [file]: text }, { name: 'adds' });
  expect(texts.get(file)).toBe(text.replace('5', '6'));
});

test('a number moves to both sides of a constant of the code, and by it, unless that is far larger', () => {
  const neighbours = neighboursOf({ kind: 'number', value: '2000' }, ['400', '86400000']);
  expect(neighbours).toEqual(expect.arrayContaining(['399', '400', '401', '1600', '2400']));
  expect(Math.max(...neighbours.map(Number))).toBe(6000);
});

test('a range never ends before it starts', async () => {
  const text = textsOf(await batchesFor(js('expect(merge([[9, 17], [10, 11]])).toEqual(all);'), { name: 'adds' }));
  const ranges = [...text.matchAll(/\[(\d+), (\d+)\]/g)];
  expect(text).toContain('[10, 23]');
  expect(ranges.filter(([, from, to]) => Number(from) > Number(to))).toEqual([]);
});
