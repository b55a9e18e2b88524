import { expect, test } from 'vitest';
import { brief, failing, jsonLines, read, suite } from './read.ts';

const NAMED = 'classname="A" name="t" file="a.test.js"';
const [red, green] = [failing(NAMED), `<testcase ${NAMED}/>`];
const jest = (more) =>
  JSON.stringify({
    testResults: [{ name: 'a.test.js', assertionResults: [{ title: 't', status: 'passed', ...more }] }],
  });
const attempts = { status: 'flaky', results: [{ error: { message: 'no' } }, {}] };

test.each([
  [
    'Surefire',
    suite(`<testcase ${NAMED}><flakyFailure message="no"><stackTrace>no</stackTrace></flakyFailure></testcase>`),
    'no',
  ],
  ['pytest, whose failed attempt is empty', suite(green + green, 'name="pytest"'), undefined],
  ['Gradle', suite((red + green).replaceAll('"t"', '"t()"')), 'no'],
  ['Jest', jest({ invocations: 2, failureMessages: [], retryReasons: ['no'] }), 'no'],
  ['Vitest', jest({ failureMessages: ['no'] }), 'no'],
  [
    'CTRF',
    JSON.stringify({
      results: {
        tests: [{ name: 't', filePath: 'a.test.js', status: 'passed', retries: 1, retryAttempts: [{ message: 'no' }] }],
      },
    }),
    'no',
  ],
  [
    'Playwright',
    JSON.stringify({
      config: { rootDir: '/ci' },
      suites: [{ file: 'a.test.js', specs: [{ title: 't', tests: [attempts] }] }],
    }),
    'no',
  ],
])('a test that passed on retry, in %s', async (_, report, message) => {
  expect(await read(report, ['a.test.js'])).toMatchObject({
    failures: [],
    passed: ['a.test.js'],
    passedOnRetry: [{ kind: 'test', file: 'a.test.js', name: expect.stringContaining('t'), message }],
  });
});

test('any repeated name is a retry in a run that exited with 0, but a failure with no later pass stands', async () => {
  const counts = async (cases, exitCode) => {
    const { failures, passedOnRetry } = await read(suite(cases), ['a.test.js'], { exitCode });
    return [failures.length, passedOnRetry.length];
  };
  expect([await counts(red + green, 0), await counts(red + green, 1), await counts(red, 0)]).toEqual([
    [0, 1],
    [1, 0],
    [1, 0],
  ]);
});

test.each([
  ['fail', 'pass'],
  ['pass', 'fail'],
])('under go test -count, %s then %s is a failure that is known to pass too', async (...ends) => {
  const event = (Action, Test?) => ({ Action, Package: 'shop', Test });
  const reading = await read(
    jsonLines(...ends.flatMap((end) => [event('run', 'TestA'), event(end, 'TestA')]), event('fail')),
    ['a_test.go'],
  );
  expect([brief(reading), reading.passedOnRetry]).toEqual([['a_test.go | TestA | '], reading.failures]);
});
