import { expect, test } from 'vitest';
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
