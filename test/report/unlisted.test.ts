import { expect, test } from 'vitest';
import { changedAmong, detailsOf } from '../../lib/core/evidence/details.ts';
import { checksOf } from '../../lib/report/ci/checks.ts';
import { failing, jsonLines, read, suite } from './read.ts';

const unexplained = async (report) => checksOf([await read(report)], { root: '' })[0].unexplained;
const sarif = (...runs) => JSON.stringify({ version: '2.1.0', runs });
const results = [{ level: 'error' }];
const unsuccessful = (more = {}) => [{ executionSuccessful: false, ...more }];

test.each([
  ['a suite counts failures, but lists no test', suite(`${failing('name="old"')}<testsuite tests="2" errors="2"/>`)],
  ['the run stopped before its last test', '1..3\nnot ok 1 old\nok 2\nBail out! no database\n'],
  [
    'the test run was aborted',
    '<TestRun><UnitTestResult testName="Old" outcome="Failed"/><ResultSummary outcome="Failed"><Text>The active test run was aborted.</Text></ResultSummary></TestRun>',
  ],
  ['the tool did not finish', sarif({ results }, { results: [], invocations: unsuccessful() })],
  [
    'the tool did not finish',
    sarif({ results, invocations: unsuccessful({ toolConfigurationNotifications: results }) }),
  ],
  [
    "a test failed, and cargo's JSON lists only compiler errors",
    jsonLines({ reason: 'build-finished', success: true }, 'test cart::adds ... FAILED'),
  ],
])('no listed failure accounts for it when %s', async (reason, report) =>
  expect(await unexplained(report)).toBe(reason),
);

test.each([
  ['bailing out at the first failure', '1..3\nnot ok 1 old\nBail out! old\n'],
  ['a tool that calls any finding a lack of success', sarif({ results, invocations: unsuccessful() })],
])('a listed failure accounts for %s', async (_, report) => expect(await unexplained(report)).toBeUndefined());

test("pytest's own crash, and a run that was interrupted", async () => {
  const pytest = (more, exitCode) => read(suite(failing('name="old"') + more, 'name="pytest"'), [], { exitCode });
  const readings = [await pytest('', 1), await pytest('', 3), await pytest('<testcase time="0.000"/>', 2)];
  expect(readings.map(({ hidesFailures }) => hidesFailures)).toEqual([false, true, true]);
});

test("an error in pytest's teardown is a failure beside the test's own", async () => {
  const teardown = `<testcase name="old"><error message='failed on teardown with "OSError: 1"'/></testcase>`;
  const { failures } = await read(suite(failing('name="old"') + teardown, 'name="pytest"'), [], { exitCode: 1 });
  expect(failures.map(({ message }) => message)).toEqual(['no', 'failed on teardown with "OSError: 1"']);
});

test.each([
  [
    'JUnit',
    (errors) => suite(`<testcase name="t">${errors.map((e) => `<failure>${e}</failure>`).join('')}</testcase>`),
  ],
  [
    "Jest's JSON",
    (failureMessages) =>
      JSON.stringify({
        numTotalTests: 1,
        testResults: [{ name: 'a.test.js', assertionResults: [{ title: 't', status: 'failed', failureMessages }] }],
      }),
  ],
])('in %s, a second error of a test that already fails is not excused', async (_, report) => {
  const failuresOf = async (...errors) =>
    (await read(report(errors.map((error) => `Error: ${error}\n    at a.test.js:1:1`)), ['a.test.js'])).failures;
  const known = [detailsOf(await failuresOf('old'))];
  expect(changedAmong(await failuresOf('old'), known).size).toBe(0);
  expect(changedAmong(await failuresOf('old', 'new'), known).size).toBe(1);
});

test("node:test's error after a test has ended is a failure of its file, once", async () => {
  const point = (name, file) => `not ok 1 - ${name}\n  ---\n  location: '${file}:1:1'\n  error: 'no'\n  ...\n`;
  const late = '# Error: A resource generated asynchronous activity after the test ended.\n';
  const log = `${point('old', 'a.test.js')}${late}ok 2 - b\n${late}${point('b.test.js', 'b.test.js')}1..3\n`;
  const { failures } = await read(log, ['a.test.js', 'b.test.js'], { exitCode: 1 });
  expect(failures.map(({ file, name }) => [file, name])).toEqual([
    ['a.test.js', 'old'],
    ['a.test.js', 'after a test had ended'],
    ['b.test.js', undefined],
  ]);
});

const besideOldDebt = (line) => read(`a.c:1:2: error: old\n${line}\n`, ['a.c', 'a.sh', 'a.php'], { exitCode: 1 });

test.each([
  'Traceback (most recent call last):',
  'Exception in thread "main" java.lang.IllegalStateException',
  'sh: 1: eslint: not found',
  './lint: line 3: ruff: command not found',
  'Segmentation fault (core dumped)',
  './lint: line 3:  4012 Killed                  mypy',
  'error: warnings found and -Werror specified',
  'FAILED (failures=1)',
  'In a.sh line 3:',
  'PHP Parse error:  syntax error in /ci/a.php on line 3',
  '│   on a.sh line 3, in resource:',
])('old debt in a log does not hide %j', async (line) => expect((await besideOldDebt(line)).hidesFailures).toBe(true));

test.each([
  'PHP Deprecated:  old in a.php on line 3',
  'In vendor/b.sh line 3:',
  '    3 |   puts("sh: x: not found");',
  '::warning file=a.sh,line=1::old',
])('%j in a log is no failure', async (line) =>
  expect(await besideOldDebt(line)).toMatchObject({ hidesFailures: false, failures: [{ message: 'old' }] }),
);
