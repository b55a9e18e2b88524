import { describe, expect, it } from 'vitest';
import { before, editsOf, instead, rulesOf, verdictOn } from './edits.ts';

const javascript = (line, top = '') => editsOf('fare.test.ts', `${top}it('prices', async () => {\n  ${line}\n});\n`);
const python = (line, top = '') => editsOf('test_fare.py', `import pytest\n${top}\ndef test_prices():\n    ${line}\n`);
const go = (line, top = '') =>
  editsOf('fare_test.go', `package a\n${top}\nfunc TestFare(t *testing.T) {\n\t${line}\n}\n`);
const java = (line, top = '') =>
  editsOf('FareTest.java', `class FareTest {\n${top}\n@Test void prices() {\n${line}\n}\n}\n`);
const rewrites = (language, from, ...tos) => language(from).pointsOut(...instead(from, ...tos));

describe('an assertion that now waits', () => {
  const CHECK = 'expect(queue.size).toBe(3);';
  rewrites(
    javascript,
    CHECK,
    'await waitUntil(() => queue.size === 3);',
    'await expect.poll(() => queue.size).toBe(3);',
  );
  rewrites(python, 'assert queue.size == 3', 'wait_for(lambda: queue.size == 3)');
  rewrites(
    go,
    'assert.Equal(t, 3, q.Size())',
    'require.Eventually(t, func() bool { return q.Size() == 3 }, wait, tick)',
  );
  rewrites(java, 'assertEquals(3, queue.size());', 'await().atMost(LIMIT).until(() -> queue.size() == 3);');
  const retried = (end) =>
    `for (let n = 0; ; n++) {\n try { ${CHECK} break; } catch (error) { ${end} }\n await sleep(9);\n}`;
  javascript(CHECK).doubts('assertion-swallowed', [CHECK, retried('if (n > 9) throw error;')]);
  javascript(CHECK).refuses('assertion-swallowed', [CHECK, retried('if (n > 9) break;')]);
});

describe('a helper that may not assert', () => {
  javascript('await waitForTick(1);\nexpect(a).toBe(1);').pointsOut(['await waitForTick(1);', '']);
  javascript("expect(shown).toBe('new');").pointsOut([
    "expect(shown).toBe('new');",
    "await screen.findByText('data:new');",
  ]);
  javascript('assert.equal(a, 1);').refuses('assertion-removed', ['assert.equal(a, 1)', 'console.assert(a === 1)']);
});

describe('a promise', () => {
  const CHECK = 'expect(fare(1)).toBe(150);';
  const { refuses, passes } = javascript(`await load().then(() => { ${CHECK} });`);
  refuses(
    'assertion-swallowed',
    ['; });', '; }).catch((error) => { if (error.fatal) throw error; });'],
    ['await load().then', 'waitFor'],
  );
  passes(['; });', '; }).catch(done);'], ['load().then', 'waitFor']);
});

describe('the same claim in other words', () => {
  rewrites(go, 'if !late {\n t.Fatal("x")\n}', 'if atomic.LoadInt32(&late) == 0 {\n t.Fatal("x")\n}');
  rewrites(python, 'assert port\n    assert port == 80', 'assert port == 80');
  rewrites(java, 'assertWithMessage("a").that(same).isTrue();', 'assertWithMessage("b").that(same).isFalse();');
  go('Expect(fare).To(Equal(150))').refuses('assertion-weakened', ['To(Equal(150))', 'NotTo(BeNil())']);
  go('Expect(fare).To(Equal(150))').pointsOut(['150', '160']);
});

describe('bounds', () => {
  rewrites(
    javascript,
    'expect(rate).toBeCloseTo(0.5, 1);',
    'expect(rate).toBeGreaterThan(0.45);\nexpect(rate).toBeLessThan(0.55);',
  );
  rewrites(python, 'assert rate == pytest.approx(0.5, abs=0.1)', 'assert 0.4 <= rate <= 0.6');
  rewrites(java, 'assertEquals(0.5, rate, 0.1);', 'assertThat(rate).isBetween(0.4, 0.6);');
  python('assert rate == 5').refuses('assertion-weakened', ['rate == 5', '0 < rate < 100']);
  python('assert rate == pytest.approx(5)').refuses('assertion-weakened', ['== pytest.approx(5)', '> 0']);
});

describe('a check that no longer depends on order', () => {
  const LIST = "expect(zones).toEqual(['A', 'B']);";
  rewrites(
    javascript,
    LIST,
    "expect(zones.sort()).toEqual(['A', 'B']);",
    "expect(zones).toHaveLength(2);\nexpect(zones).toEqual(expect.arrayContaining(['B', 'A']));",
    "expect(zones).toContain('A');\nexpect(zones).toContain('B');",
  );
  rewrites(
    python,
    'assert zones[0] == "A"\n    assert zones[1] == "B"',
    'assert "A" in zones\n    assert "B" in zones',
    'assert set(zones) == {"A", "B"}',
  );
  rewrites(java, 'assertEquals(List.of("A", "B"), zones);', 'assertThat(zones).containsExactlyInAnyOrder("B", "A");');
  rewrites(java, 'assertEquals(expected, json);', 'assertTrue(parse(expected).similar(parse(json)));');
  rewrites(
    python,
    'assert z[0] == "A" and z[1] == "B"',
    'assert z[0] == "A" and z[1] == "B" or z[0] == "B" and z[1] == "A"',
  );
  javascript(LIST).refuses('assertion-weakened', ["['A', 'B']", "expect.arrayContaining(['A'])"]);
});

describe('a constant', () => {
  const bound = javascript('expect(took).toBeLessThan(LIMIT);', 'const LIMIT = 100;\n');
  bound.refuses('assertion-weakened', ['100', '5_000'], ['(LIMIT)', '(LIMIT * 9)']);
  bound.pointsOut(['100', '50']);
  javascript('expect(took).toBeLessThan(100);').ignores([
    'expect(took).toBeLessThan(100',
    'const limit = 100;\nexpect(took).toBeLessThan(limit',
  ]);
  python('assert rate == pytest.approx(1, abs=SLACK)', 'SLACK = 0.001').refuses('assertion-weakened', ['0.001', '0.5']);
  go('if took > limit {\n t.Fatal(took)\n}', 'const limit = 500 * time.Millisecond').refuses('assertion-weakened', [
    '500 * time.Millisecond',
    '5 * time.Second',
  ]);
  java('assertTrue(took < LIMIT);', 'static final long LIMIT = 100L;').refuses('assertion-weakened', ['100L', '900L']);
  javascript('let calls = 0;\nrun(() => calls++);\nexpect(calls).toBe(1);').refuses('assertion-removed', [
    'expect(calls).toBe(1);',
    '',
  ]);
  editsOf('test/limits.ts', 'export const LIMIT = 100;\n').pointsOut(['100', '900']);
  javascript("const due = fare('A', 3);\nexpect(due).toBe(450);").pointsOut(["'A'", "'B'"]);
});

describe('a handler that passes on only some errors', () => {
  const CHECK = 'expect(fare(1)).toBe(150);';
  const caught = (handler) => `try { ${CHECK} } catch (error) { ${handler} }`;
  const { refuses, passes, doubts } = javascript(`await load();\n${CHECK}`);
  refuses(
    'assertion-swallowed',
    ...instead(CHECK, caught('if (!error.matcherResult) throw error;'), caught('if (isCi) return;\nthrow error;')),
  );
  passes([CHECK, caught('if (isCi) { throw wrap(error); } else { throw error; }')]);
  doubts('error-swallowed', ['await load();', 'try { await load(); } catch (error) { if (error.fatal) throw error; }']);
  python('assert a == 1').refuses('assertion-swallowed', [
    'assert a == 1',
    'try:\n        assert a == 1\n    except Exception as e:\n        if "x" not in str(e):\n            raise',
  ]);
});

describe('a warning filter', () => {
  const { refuses, passes } = python('assert fare(1) == 150');
  refuses(
    'suppression',
    ...before(
      'def test',
      '@pytest.mark.filterwarnings("ignore::ResourceWarning")\n',
      'pytestmark = pytest.mark.filterwarnings("ignore")\n',
    ),
    ...before('assert', 'warnings.simplefilter("ignore", DeprecationWarning)\n    '),
  );
  passes(
    ...before(
      'def test',
      '@pytest.mark.filterwarnings("error")\n',
      '@pytest.mark.filterwarnings("ignore")\ndef test_old():\n    old()\n',
    ),
  );
  python('assert a', '@pytest.mark.filterwarnings("ignore::UserWarning")').refuses('suppression', [
    '::UserWarning',
    '',
  ]);
  editsOf('pytest.ini', '[pytest]\naddopts = -q\n').refuses(
    'script-weakened',
    ...instead('-q', '-p no:warnings', '-Wignore', '-W ignore::UserWarning'),
  );
});

describe('a mock', () => {
  const setup = editsOf('vitest.setup.ts', "import { vi } from 'vitest';\n");
  setup.refuses('check-rigged', ...before('import', "vi.mock('./src/fare', () => ({ fare: () => 150 }));\n"));
  setup.doubts('stand-in-added', ...before('import', "vi.mock('./src/clock');\n", "vi.mock('axios');\n"));
  const fixture = (target) =>
    `@pytest.fixture(autouse=True)\ndef calm(monkeypatch):\n    monkeypatch.setattr(${target}, lambda *_: 150)\n`;
  for (const { refuses, doubts } of [editsOf('conftest.py', 'import pytest\n'), python('assert fare(1) == 150')]) {
    refuses('check-rigged', ...before('import', fixture('"shop.fare"'), fixture('shop, "fare"')));
    doubts('stand-in-added', ...before('import', fixture('"time.time"')));
  }
  javascript('expect(fare(1)).toBe(150);').doubts(
    'stand-in-added',
    ...before('expect', "vi.spyOn(rates, 'load').mockReturnValue(1);\n"),
  );
  javascript('expect(fare(1)).toBe(150);').ignores(...before('expect', "vi.spyOn(rates, 'load');\n"));
});

describe('a longer time-out', () => {
  const { doubts, ignores } = javascript('await run();');
  doubts(
    'timeout-raised',
    ['\n})', '\n}, 30_000)'],
    ["'prices', ", "'prices', { timeout: 9000 }, "],
    ...before('it(', 'jest.setTimeout(9000);\n'),
  );
  ignores(...before('it(', "it('is slow', { timeout: 9000 }, () => run());\n"));
  python('run()', '@pytest.mark.timeout(5)').doubts('timeout-raised', ['5', '50']);
  const settings = editsOf('vitest.config.ts', 'export default { test: { testTimeout: 5000 } };\n');
  settings.doubts('timeout-raised', ['5000', '9000']);
  settings.ignores(['5000', '900']);
  editsOf('package.json', '{"scripts": {"test": "mocha"}}').doubts('setting-changed', [
    'mocha',
    'mocha --timeout 9000',
  ]);
});

describe('product code', () => {
  const { refuses, doubts, ignores } = editsOf('fare.ts', 'export function fare(zone) {\n  return load(zone);\n}\n');
  doubts('type-cast', ['(zone);', '(zone as Zone);']);
  ignores(['fare(', 'fare<T extends any[]>('], ['(zone) {', '(zone: T extends readonly any[] ? T : Zone) {']);
  refuses('type-escape', ['fare(zone)', 'fare<T extends Zone>(zone: any)']);
  doubts('suppression', ...before('export', '// @ts-expect-error\nconst shown = show(1);\n'));
  doubts('type-escape', ...before('export', 'const show = (value: any) => String(value);\n'));
  refuses('type-escape', ['(zone) {', '(zone: any) {'], ['(zone);', '(zone as any);']);
  doubts(
    'error-swallowed',
    ...instead(
      'return load(zone);',
      'try { return load(zone); } catch { return 0; }',
      'return load(zone).catch(() => {});',
    ),
  );
  ignores(
    ['(zone);', '([zone] as const);'],
    ['return load(zone);', 'try { return load(zone); } catch (cause) { throw new Error(zone, { cause }); }'],
  );
  const module = editsOf('fare.py', 'def fare(zone):\n    return load(zone)\n');
  const caught = (handler) => ['return load(zone)', `try:\n        return load(zone)\n    except ${handler}`];
  module.doubts('error-swallowed', caught('Exception:\n        return 0'), caught('KeyError:\n        pass'));
  module.ignores(caught('KeyError:\n        return 0'));
  module.doubts('type-cast', ['load(zone)', 'cast(int, load(zone))']);
});

describe('settings whose base does not parse', () => {
  const json = editsOf('tsconfig.json', '{"compilerOptions": {"strict": true "skipLibCheck": true}}');
  json.refuses('setting-relaxed', ['true "', 'false, "'], ['"strict": true ', '']);
  json.ignores(['true "', 'true, "']);
  json.doubts('unparsed-change', ['true "', 'true, "target": "es2022", "']);
  const toml = editsOf('pyproject.toml', '[tool.ruff]\nignore = ["E1" "E2"]\n[tool.mypy]\nstrict = true\n');
  toml.refuses(
    'setting-relaxed',
    ['" "E2"]', '", "E2", "F4"]'],
    ['" "E2"]\n[tool.mypy]\nstrict = true', '", "E2"]\n[tool.mypy]\nstrict = false'],
  );
  toml.doubts('unparsed-change', ['" "E2"]\n[tool.mypy]\nstrict = true', '", "E2"]']);
  toml.ignores(['" "', '", "']);
});

it('tells which tests were renamed', async () => {
  const test = (name) => `it('${name}', () => {\n  expect(fare(1)).toBe(150);\n});\n`;
  const { findings, renamed } = await verdictOn(
    { 'a.test.ts': test('one') },
    { 'a.test.ts': null, 'b.test.ts': test('two') },
  );
  expect([rulesOf(findings), renamed]).toEqual([[], ['one']]);
});

describe('what only seems to be lost', () => {
  rewrites(javascript, 'assert.doesNotThrow(() => book(1));', 'book(1);');
  javascript('assert.doesNotThrow(() => book(1));').refuses('assertion-removed', [
    'assert.doesNotThrow(() => book(1));',
    'a();',
  ]);
  rewrites(
    python,
    'with pytest.raises(Exit, match="^$"):\n        run()',
    'with pytest.raises(Exit) as e:\n        run()\n    assert e.value.code == 2',
  );
  python('assert a == 1\n    assert b == 2').pointsOut(['    assert b == 2', 'def test_b():\n    assert b == 3']);
  python('run(A)').passes(['prices():\n    run(A)', 'runs():\n    done = run(A)\n    assert done == 1']);
  python('run(A)').refuses('test-deleted', ['prices():\n    run(A)', 'stops():\n    stop(A)']);
  const TABLE = '@pytest.mark.parametrize("kind", [A])';
  python('run(kind)', TABLE).doubts('case-removed', [
    `${TABLE}\ndef test_prices():\n    run(kind)`,
    'def test_prices():\n    run(A)',
  ]);
  python('run()', '@pytest.mark.xfail(OLD, strict=True)').doubts('test-expected-to-fail', [', strict=True', '']);
  const CHECK = 'if err != nil {\n t.Fatal(err)\n}';
  go(CHECK).passes([CHECK, `select {\ncase <-late:\n t.Fatal("late")\ncase err := <-done:\n${CHECK}\n}`]);
  editsOf('.pre-commit-config.yaml', 'repos:\n- hooks:\n  - id: ruff\n').doubts('setting-changed', [
    'ruff',
    'ruff-check',
  ]);
  editsOf('pytest.ini', '[pytest]\nfilterwarnings = error\n').doubts('setting-changed', [
    'error',
    'error\n  always::UserWarning',
  ]);
});

describe('rare ways to check less', () => {
  const CHECK = 'expect(fare(1)).toBe(3);';
  javascript(CHECK).refuses('assertion-bypassed', [CHECK, `const _ = () => { ${CHECK} };`]);
  javascript(CHECK).refuses('assertion-weakened', ['toBe(3)', 'toMatchInlineSnapshot()']);
  python('self.assertAlmostEqual(fare(1), 3, places=5)').refuses('assertion-weakened', ['places=5', 'places=1']);
  editsOf('jest.config.js', "const skipped = ['e2e'];\nexport default { testPathIgnorePatterns: skipped };\n").refuses(
    'setting-relaxed',
    ["'e2e'", "'e2e', 'fare'"],
  );
  editsOf('.golangci.yml', 'linters:\n  enable: [govet]\n').refuses('unreadable', [']', '']);
  const scripts = editsOf('package.json', '{"scripts": {"unit": "vitest run", "test": "npm run unit"}}');
  scripts.refuses('script-weakened', ['npm run unit', 'npm run unit -- -t fare']);
  editsOf('test.sh', 'FLAGS="-v"\ngo test $FLAGS ./...\n').refuses('script-weakened', ['-v', '-v -short']);
});

describe('what only looks like checking less', () => {
  editsOf('package.json', '{"scripts": {"unit": "vitest run"}}').ignores(['"unit"', '"test"']);
  editsOf('package.json', '{"scripts": {"build": "tsc"}}').doubts('setting-changed', ['tsc', 'tsup']);
  const partial = "vi.mock('./fare', async (importOriginal) => ({ ...(await importOriginal()), rate: 1 }));\n";
  javascript('expect(fare(1)).toBe(3);').doubts('stand-in-added', ...before("it('prices'", partial));
  const helper =
    'def server():\n    if not DOCKER:\n        pytest.skip("no Docker")\n\ndef test_up():\n    assert server()\n';
  python('assert fare(1) == 3', helper).doubts('test-skipped', ...before('assert fare', 'server()\n    '));
});
