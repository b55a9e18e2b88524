import { describe, expect, it } from 'vitest';
import { before, editsOf, instead, rulesOf, verdictOn } from './edits.ts';

const javascript = (call) => editsOf('fare.test.ts', `${call}('prices', () => {\n  expect(fare(1)).toBe(150);\n});\n`);
const python = (mark) =>
  editsOf('test_fare.py', `import pytest\n\n${mark}\ndef test_prices():\n    assert fare(1) == 150\n`);
const rules = async (base, changes) => {
  const { findings, notices } = await verdictOn(base, changes);
  return [rulesOf(findings), rulesOf(notices)];
};

describe('text that looks like the start of a comment or a string', () => {
  for (const text of ['src/*.ts', 'a ` tick', "don't", 'https://example.com'])
    editsOf('view.test.tsx', `it('shows', () => render(<p>${text}</p>));\nit('prices', () => {});\n`).refuses(
      'test-skipped',
      ["it('prices", "it.skip('prices"],
    );
  editsOf('View.vue', '<template>it\'s /*</template>\n<script lang="ts">\nconst a = b;\n</script>\n').refuses(
    'type-escape',
    ...instead('= b', '= b as any', '= <any>b'),
  );
});

describe('a condition that is edited', () => {
  const WINDOWS = 'sys.platform == "win32"';
  const xfail = python(`@pytest.mark.xfail(${WINDOWS}, raises=OSError, reason="paths")`);
  xfail.refuses(
    'test-expected-to-fail',
    ...instead(WINDOWS, 'sys.platform != "darwin"', `${WINDOWS} or is_ci()`, 'True'),
    [`${WINDOWS}, `, ''],
    ['raises=OSError, ', ''],
  );
  xfail.doubts('test-expected-to-fail', [WINDOWS, 'IS_WINDOWS']);
  xfail.ignores(['paths', 'separators'], [WINDOWS, `condition=${WINDOWS}`]);

  const old = python('OLD = sys.version_info < (3, 9)\n@pytest.mark.skipif(OLD or is_ci(), reason="x")');
  old.ignores([' or is_ci()', '']);
  const version = python('OLD = sys.version_info < (3, 9)\n@pytest.mark.skipif(OLD, reason="x")');
  version.refuses('test-skipped', ['3, 9', '3, 13'], ['skipif(OLD, ', 'skip(']);
  version.passes(['3, 9', '3, 8']);
  python('@pytest.mark.skipif(sys.platform in ("a",), reason="x")').refuses('test-skipped', ['"a",', '"a", "b"']);

  javascript('it.runIf(isUnix)').refuses('test-skipped', ...instead('isUnix', 'isUnix && !isCi', 'false'));
  javascript('it.runIf(isUnix && !isCi)').ignores([' && !isCi', '']);
  javascript("it.runIf(process.platform !== 'win32')").refuses('test-skipped', ["!== 'win32'", "=== 'darwin'"]);
  javascript('it.skipIf(isWindows)').refuses('test-skipped', ['isWindows', 'isWindows || isCi']);
  javascript('it.skipIf(isWindows && isCi)').refuses('test-skipped', [' && isCi', '']);
  editsOf('a.test.js', "test('a', { skip: isWindows }, () => {});\n").refuses(
    'test-skipped',
    ...instead('isWindows', 'true', 'isWindows || isCi'),
  );
  editsOf('a_test.go', 'package a\nfunc TestA(t *testing.T) {\n\tif isWindows {\n\t\tt.Skip("x")\n\t}\n}\n').refuses(
    'test-skipped',
    ['isWindows', 'isWindows || isCi'],
  );
  editsOf('ATest.java', 'class ATest {\n  @Test @DisabledOnOs(WINDOWS) void a() {}\n}\n').refuses('test-skipped', [
    'WINDOWS',
    '{WINDOWS, LINUX}',
  ]);
});

describe('a build tag', () => {
  const test = (name) => `func Test${name}(t *testing.T) {\n\tassert.Equal(t, 1, ${name}())\n}\n`;
  const tagged = (name, ...tests) => `//go:build linux\n\npackage ${name}\n${tests.map(test).join('')}`;
  it('may move or be split with its tests', async () => {
    const base = { 'a/a_test.go': tagged('a', 'One', 'Two') };
    expect(await rules(base, { 'a/a_test.go': null, 'b/b_test.go': tagged('b_test', 'One', 'Two') })).toEqual([[], []]);
    expect(await rules(base, { 'a/a_test.go': tagged('a', 'One'), 'a/b_test.go': tagged('a', 'Two') })).toEqual([
      [],
      [],
    ]);
  });
  it('may not take in a test that ran everywhere', async () => {
    const base = { 'a_test.go': tagged('a', 'One'), 'b_test.go': `package a\n${test('Two')}` };
    expect(await rules(base, { 'a_test.go': tagged('a', 'One', 'Two'), 'b_test.go': null })).toEqual([
      ['test-skipped'],
      [],
    ]);
  });
  const { refuses, doubts } = editsOf('a_test.go', tagged('a', 'One'));
  refuses('test-skipped', ['linux', 'linux && slow']);
  doubts('test-skipped', ['linux', 'linux || darwin']);
});

describe('a skip that reaches only new tests', () => {
  const { refuses, ignores } = python('');
  const MARK = 'posix = pytest.mark.skipif(WINDOWS, reason="links")\n';
  ignores(...before('def', `${MARK}@posix\ndef test_links():\n    assert link() == 1\n`));
  refuses('test-skipped', ...before('def', `${MARK}@posix\n`));
  javascript('it').ignores(
    ...before('it', "describe.skipIf(isWindows)('links', () => {\n  it('a', () => link());\n});\n"),
  );
});

describe('a language without a grammar', () => {
  it.each([
    ['Shop.Tests/CartTests.cs', '[Fact(Skip = "later")]'],
    ['spec/cart_spec.rb', "xit 'totals' do"],
    ['src/test/kotlin/CartTest.kt', '@Disabled'],
    ['cart_unittest.cpp', 'TEST(Cart, DISABLED_Totals) {'],
  ])('points out any change to %s, and names a skip', async (file, skip) => {
    const base = { [file]: 'one\n' };
    expect((await verdictOn(base, { [file]: `one\n${skip}\n` })).notices).toMatchObject([
      { rule: 'test-skipped', line: 2 },
    ]);
    expect(await rules(base, { [file]: 'two\n' })).toEqual([[], ['unparsed-change']]);
  });
  it('includes the body of a Rust macro', async () => {
    const file = (check) => ({ 'tests/a.rs': `proptest! {\n  #[test]\n  fn a(n in 0..9) { ${check} }\n}\n` });
    expect(await rules(file('prop_assert!(fare(n) > 0);'), file(''))).toEqual([[], ['unparsed-change']]);
  });
});

describe('a cfg on a test', () => {
  const { refuses, doubts } = editsOf('tests/a.rs', '#[test]\n#[cfg(unix)]\nfn a() { run(); }\n');
  refuses('test-skipped', ['unix', 'all(unix, not(miri))']);
  doubts('test-skipped', ['unix', 'any(unix, windows)']);
});

describe('a mark beside another', () => {
  python('@pytest.mark.flaky(runs=5)').ignores(...before('def', '@pytest.mark.usefixtures(name(1))\n'));
});
