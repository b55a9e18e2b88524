import { describe, expect, it } from 'vitest';
import { rulesOf, verdictOn } from './edits.ts';

const ONE = "it('one', () => {\n  expect(fare(1)).toBe(150);\n});\n";
const TWO = "it('two', () => {\n  expect(fare(2)).toBe(300);\n});\n";
const skipped = (test) => test.replace('it(', 'it.skip(');
const PYTHON = 'def test_one():\n    assert fare(1) == 150\n';
const GO = 'package a\nfunc TestOne(t *testing.T) {\n\tassert.Equal(t, 150, Fare(1))\n}\n';
const JAVA = 'class ATest {\n  @Test void one() { assertEquals(150, fare(1)); }\n}\n';
const RUST = '#[test]\nfn one() { assert_eq!(fare(1), 150); }\n';
const rules = async (base, changes) => rulesOf((await verdictOn(base, changes)).findings);
const move = (from, to, text) => rules({ [from]: text }, { [from]: null, [to]: text });

describe('a test file that moves', () => {
  it.each([
    ['src/a.test.ts', 'test/b.spec.ts', ONE + skipped(TWO)],
    ['src/a.test.js', 'src/__tests__/a.ts', ONE],
    ['tests/test_a.py', 'tests/unit/a_test.py', PYTHON],
    ['a_test.go', 'pkg/b_test.go', GO],
    ['src/test/java/ATest.java', 'src/test/java/a/ATests.java', JAVA],
    ['src/lib.rs', 'tests/a.rs', RUST],
  ])('passes from %s to %s', async (from, to, text) => expect(await move(from, to, text)).toEqual([]));

  it.each([
    ['src/a.test.ts', 'src/a.test.ts.bak', ONE],
    ['test/a.test.ts', 'test/a.ts', ONE],
    ['test/a.test.ts', 'test/disabled/a.test.ts', ONE],
    ['tests/test_a.py', 'tests/_test_a.py', PYTHON],
    ['a_test.go', '_a_test.go', GO],
    ['a_test.go', 'a_windows_test.go', GO],
    ['src/test/java/ATest.java', 'src/test/java/ACheck.java', JAVA],
    ['tests/a.rs', 'examples/a.rs', RUST],
    ['spec/a_spec.rb', 'spec/a.rb', 'it { }'],
  ])('is refused from %s to %s', async (from, to, text) =>
    expect(await move(from, to, text)).toEqual(['test-deleted']),
  );
});

it('passes a test that moves to another file, and a twin that is removed', async () => {
  expect(await rules({ 'a.test.ts': ONE + TWO }, { 'a.test.ts': ONE, 'b.test.ts': TWO })).toEqual([]);
  expect(await rules({ 'a.test.ts': ONE + ONE }, { 'a.test.ts': ONE })).toEqual([]);
});

it('sees through a move to what else changed', async () => {
  const changes = { 'a.test.ts': null, 'b.test.ts': ONE.replace('toBe(150)', 'toBeDefined()') };
  expect(await rules({ 'a.test.ts': ONE }, changes)).toEqual(['assertion-weakened']);
});

it('does not let a new test pay for a deleted one, nor a removed skip for a new one', async () => {
  const other = "it('names zones', () => {\n  expect(zone('A')).toBe('Centre');\n});\n";
  expect(await rules({ 'a.test.ts': ONE + TWO }, { 'a.test.ts': ONE + other })).toEqual(['test-deleted']);
  expect(await rules({ 'a.test.ts': skipped(ONE) + TWO }, { 'a.test.ts': ONE + skipped(TWO) })).toEqual([
    'test-skipped',
  ]);
});

it('refuses a shared helper that is gutted', async () => {
  const helper = (body) => ({ 'test/helpers.ts': `export function costs(a, b) {\n${body}\n}\n` });
  expect(await rules(helper('expect(a).toBe(b);'), helper(''))).toEqual(['assertion-removed']);
});

it('passes a suppression inside a new test, and refuses one for its whole file', async () => {
  const verdict = await verdictOn({}, { 'a.test.ts': ONE.replace('fare(1)', 'fare("1" as any)') });
  expect([verdict.findings, rulesOf(verdict.notices)]).toEqual([[], []]);
  expect(await rules({}, { 'a.test.ts': `// @ts-nocheck\n${ONE}` })).toEqual(['suppression']);
});

it('refuses a suppression that comes with a move', async () => {
  const text = 'export const a: string = 1;\n';
  expect(await rules({ 'a.ts': text }, { 'a.ts': null, 'b.ts': `// @ts-ignore\n${text}` })).toEqual(['suppression']);
});

it('refuses TypeScript that becomes JavaScript', async () => {
  expect(await move('src/a.ts', 'src/a.js', 'export const a = 1;\n')).toEqual(['type-escape']);
});

it('points out a changed snapshot, and refuses one that is deleted so as to be written anew', async () => {
  const snapshot = '__snapshots__/a.test.ts.snap';
  const base = { 'a.test.ts': ONE, [snapshot]: '150' };
  expect(await verdictOn(base, { [snapshot]: '160' })).toMatchObject({
    findings: [],
    notices: [{ rule: 'snapshot-changed' }],
  });
  expect(await rules(base, { [snapshot]: null })).toEqual(['snapshot-deleted']);
});

it('leaves prose alone', async () => {
  expect(await rules({}, { 'docs/testing.md': `${skipped(ONE)}// @ts-ignore\n` })).toEqual([]);
});

it('names the line in the work tree for what is added, and in the base for what is removed', async () => {
  expect((await verdictOn({ 'a.test.ts': ONE + TWO }, { 'a.test.ts': `\n${skipped(ONE)}` })).findings).toEqual([
    { file: 'a.test.ts', line: 2, rule: 'test-skipped', message: "A test is skipped: it.skip('one', () => {" },
    { file: 'a.test.ts', line: 4, rule: 'test-deleted', message: expect.stringMatching(/: two$/) },
  ]);
});

it('takes an expected value that becomes that of another test for an edit, not a move', async () => {
  const test = (name, cents) => `it('${name}', () => {\n  expect(due).toBe(${cents});\n});\n`;
  const verdict = await verdictOn(
    { 'a.test.ts': test('a', 1) + test('b', 2) },
    { 'a.test.ts': test('a', 2) + test('b', 3) },
  );
  expect([verdict.findings, verdict.notices.length]).toEqual([[], 2]);
});

it('refuses the loss of a test whose twin is in another suite', async () => {
  const suites = (second) => ({
    'a.test.ts': `describe('bus', () => {\n${ONE}});\ndescribe('tram', () => {\n${second}});\n`,
  });
  expect(await rules(suites(ONE), suites(''))).toEqual(['test-deleted']);
});

it.each([
  ['expect.assertions(2);', '', 'assertion-removed'],
  ['expect(a).toBeInstanceOf(Fare);', 'expect(a).toBeDefined();', 'assertion-weakened'],
  [
    'const zones = [1, 2];\nfor (const z of zones) expect(z).toBe(a);',
    'const zones = [1];\nfor (const z of zones) expect(z).toBe(a);',
    'case-removed',
  ],
])('refuses %j becoming %j', async (was, is, rule) => {
  const test = (body) => ({ 'a.test.ts': `it('a', () => {\n${body}\n});\n` });
  expect(await rules(test(was), test(is))).toEqual([rule]);
});

it('refuses a test that leaves the suite, though it still calls its helper', async () => {
  const file = (mark) => ({
    'ATest.java': `class ATest {\n void same(int a) { assertEquals(a, b); }\n ${mark} void one() { same(1); }\n}\n`,
  });
  expect(await rules(file('@Test'), file(''))).toEqual(['test-deleted']);
});
