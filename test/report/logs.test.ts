import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { brief, failing, jsonLines, read, suite } from './read.ts';

const TRACKED = 'a.py a.go a.css a.js a.md a.ts A.java A.kt A.scala Shop/A.cs a.rs Gemfile bin/deploy'.split(' ');
const found = async (log, options = {}) => brief(await read(log, TRACKED, options));

test.each([
  ['RuboCop', 'Gemfile:6:1: C: Order the gems.', 'Gemfile:6 |  | C: Order the gems.'],
  ['Flake8, on a script', "bin/deploy:9:5: F821 undefined name 'a'", "bin/deploy:9 | F821 | undefined name 'a'"],
  ['go vet', 'a.go:15: self-assignment', 'a.go:15 |  | self-assignment'],
  ['Vulture', "a.py:3: unused variable 'x'", "a.py:3 |  | unused variable 'x'"],
  ['Pylint', 'a.py:4: [E0602(undefined-variable), f] No rate', 'a.py:4 | E0602 | No rate'],
  ['Pyright', '  /checkout/shop/a.py:4:2 - error: No rate', 'a.py:4 |  | No rate'],
  ['markdownlint', 'a.md:3 MD013/line-length Too long', 'a.md:3 |  | MD013/line-length Too long'],
  ['Maven, twice', '[ERROR] /checkout/shop/A.java:[8,15] no int\n'.repeat(2), 'A.java:8 |  | no int'],
  ['Kotlin', 'w: file:///ci/A.kt:1:1 old\ne: file:///ci/A.kt:8:15 No rate', 'A.kt:8 |  | No rate'],
  ['sbt', '[error] /ci/A.scala:8:15: not found', 'A.scala:8 |  | not found'],
  ['MSBuild, twice', '  2>A.cs(9,5): error CS0103: No\n    A.cs(9,5): error CS0103: No', 'Shop/A.cs:9 | CS0103 | No'],
  [
    'ESLint',
    '/checkout/shop/a.js\n  1:2  warning  Old  no-var\n  3:4  error    Use ===  eqeqeq',
    'a.js:3 | eqeqeq | Use ===',
  ],
  ['ESLint, compact', 'a.js: line 1, col 2, Warning - Old\na.js: line 3, col 4, Error - No', 'a.js:3 |  | No'],
  ['stylelint', 'a.css:1:3: Empty [warning]\na.css:2:1: No (hex)', 'a.css:2 |  | No (hex)'],
  ['Ruff', 'F401 [*] `os` is unused\n --> a.py:1:8\n  |\n1 | import os', 'a.py:1 | F401 | `os` is unused'],
  ['rustc', 'error[E0061]: too many\n --> a.rs:1:8\nnote: defined here\n --> a.rs:2:4', 'a.rs:1 | E0061 | too many'],
  ['Prettier', '[warn] a.js\n[warn] Code style issues found.', 'a.js |  | The file is not formatted'],
  ["Prettier's list", '> prettier -l .\n\na.js\n', 'a.js |  | The file is not formatted'],
  ['an annotation', '::error title=Ruff,file=a.py,line=4,endLine=5::No rate', 'a.py:4 |  | No rate'],
  ['Black', 'would reformat /checkout/shop/a.py\nOh no!', 'a.py |  | The file is not formatted'],
])('a finding of %s', async (_, log, expected) => expect(await found(log)).toEqual([expected]));

test("javac's symbol is kept, and its excerpt is not", async () => {
  const log = 'A.java:8: error: cannot find symbol\n  use(total);\n      ^\n  symbol:   variable total\n1 error';
  expect((await read(log, TRACKED)).failures[0].message).toBe('cannot find symbol\n  symbol:   variable total');
});

describe('no finding is lost', () => {
  const TSC = 'a.ts(1,1): error TS2322: no';

  test.each([
    ['another tool', 'a.py:3: error: no', 'a.py:3 |  | no'],
    ['a line with no column', 'a.py:3: is odd', 'a.py:3 |  | is odd'],
    ['TAP', '1..1\nnot ok 1 - a.js fails\n# at /checkout/shop/a.js:2:1', 'a.js:2 | a.js fails | at a.js:2:1'],
    ['JUnit', suite(failing('name="t" file="a.js"'), ''), 'a.js | t | no'],
  ])('beside %s', async (_, other, expected) => {
    for (const log of [`${TSC}\n${other}`, `${other}\n${TSC}`])
      expect((await found(log)).sort()).toEqual([expected, 'a.ts:1 | TS2322 | no']);
  });

  test('a line in no known form that blames a file fails the run', async () => {
    const reading = await read(`${TSC}\nERROR in ./a.js 3:4`, TRACKED);
    expect(reading).toMatchObject({ hidesFailures: true, incomplete: 'a line in no known format blames ./a.js' });
  });

  test("each of a Go package's compile errors counts, once however many packages import it", async () => {
    const errors = ['./a.go:1:1: undefined: x', './b.go:2:1: undefined: y'];
    const log = jsonLines(
      ...errors.map((error) => ({ Action: 'build-output', ImportPath: 'shop', Output: `${error}\n` })),
      ...['shop', 'shop/web'].map((Package) => ({ Action: 'fail', Package, FailedBuild: 'shop' })),
    );
    expect(brief(await read(log, ['a.go', 'b.go']))).toEqual([`a.go:1 |  | ${errors[0]}`, `b.go:2 |  | ${errors[1]}`]);
  });
});

test('where the tool exited with 0, a finding of low grade is a warning, and the others stand', async () => {
  const log = 'a.py:1:1: W291 space\nGemfile:1:1: C: Order\na.py:2: error: no\na.py:3:1: F821 no';
  expect(await found(log, { exitCode: 0 })).toEqual(['a.py:2 |  | no', 'a.py:3 | F821 | no']);
});

test("a test runner's plain log is not taken for findings, nor hidden by them", async () => {
  const pytest = '=== FAILURES ===\n    def test_a():\nE   assert 0\na.py:4: AssertionError\n=== 1 failed in 0.1s ===';
  await expect(found(pytest)).rejects.toThrow('no format');
  expect((await read('a.go:1:1: unused\n--- FAIL: TestA (0.00s)', TRACKED)).hidesFailures).toBe(true);
});

describe('a report with other text around it', () => {
  const eslint = JSON.stringify([{ filePath: 'a.js', messages: [{ line: 3, message: 'no } ]' }] }]);

  test.each([
    ['XML', suite('<testcase file="a.js" line="3"><failure>no } ]</failure></testcase>', '')],
    ['JSON', eslint],
    ['JSON on many lines', JSON.stringify(JSON.parse(eslint), null, 2)],
  ])('%s', async (_, report) => {
    const before = `{"level":30,"msg":"up"}\n${'npm warn <config> { a: 1 }\n'.repeat(2000)}`;
    expect(await found(`${before}${report}1 issue at <anonymous>\n{ "a": \n`)).toEqual(['a.js:3 |  | no } ]']);
  });

  test('counts a finding that is in both once', async () => {
    expect(await found(`a.js:3:1: no (rule)\n${eslint}`)).toHaveLength(1);
  });

  test('is followed by another', async () => expect(await found(`${eslint}\n${eslint}`)).toHaveLength(2));
});

describe('in a monorepo', () => {
  const ERROR = 'src/index.ts(4,7): error TS2322: no';
  const files = {
    'package.json': '{"name":"shop"}',
    'src/index.ts': '',
    ...Object.fromEntries(
      ['api', 'web'].flatMap((name) => [
        [`packages/${name}/package.json`, `{"name":"@shop/${name}"}`],
        [`packages/${name}/src/index.ts`, ''],
      ]),
    ),
  };
  const readLog = (log) => read(log, Object.keys(files), { repository: sandbox().repo(files).dir });
  const blamed = async (log) => (await readLog(log)).failures.map(({ file }) => file);

  test('a prefix or a banner says which package a path is in', async () => {
    const logs = [
      `packages/web types: ${ERROR}`,
      `@shop/web:check:types: ${ERROR}`,
      `@shop/web: ${ERROR}`,
      `[web] ${ERROR}`,
      `[0] packages/web/${ERROR}`,
      `...ges/web types: ${ERROR}`,
      `09:15:02  [web] ${ERROR}`,
      `web-1  | ${ERROR}`,
      `2027-01-04T09:15:02.1234567Z @shop/web:types: ${ERROR}`,
      `> @shop/api@1.0.0 types\n> tsc\n> @shop/web@1.0.0 types\n> tsc\n\n${ERROR}`,
      `> nx run @shop/web:types\n\n${ERROR}`,
      `::group::@shop/web:types\n${ERROR}\n::endgroup::`,
    ];
    const expected = [...logs.map(() => 'packages/web/src/index.ts'), 'src/index.ts'];
    expect((await blamed([...logs, ERROR].join('\n'))).sort()).toEqual(expected);
  });

  test('the mixed lines of two test runners are taken apart', async () => {
    const tap = ['TAP version 13', 'not ok 1 - t', '  ---', '  location: src/index.ts:1:1', '  ...', '1..1'];
    const log = tap.flatMap((line) => ['api', 'web'].map((name) => `@shop/${name}:test: ${line}`)).join('\n');
    expect(await blamed(log)).toEqual(['packages/api/src/index.ts', 'packages/web/src/index.ts']);
  });

  test("one package's debt does not account for another's failure", async () => {
    const log = `packages/web types: ${ERROR}\npackages/web types: Failed\npackages/api types: Failed`;
    expect((await readLog(log)).incomplete).toBe('the task packages/api types: failed with no finding');
  });
});
