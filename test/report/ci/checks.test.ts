import { expect, test } from 'vitest';
import { checksOf } from '../../../lib/report/ci/checks.ts';
import { failing, read, suite } from '../read.ts';

const tracked = ['a.c', 'b.c'];
const green = suite('<testcase name="t" file="a.c"/>');
const checks = async (reports, options = {}) =>
  checksOf(await Promise.all(reports.map((report) => read(report, tracked))), { root: '', ...options });

test('each format is a check of its own, unless one is named', async () => {
  const names = async (options) => (await checks([green, '[]', green], options)).map(({ check }) => check);
  expect(await names({ job: 'ci', root: 'web' })).toEqual(['ci/junit/web', 'ci/eslint-json/web']);
  expect(await names({ check: 'all' })).toEqual(['all']);
  expect((await names({ job: 'x'.repeat(300) })).map(({ length }) => length)).toEqual([255, 255]);
});

test.each([
  ['a green run', [green], {}, undefined],
  ['one empty report among others', ['<testsuite/>', green], {}, undefined],
  ['a red run', [suite(failing('name="t" file="a.c"'))], { exitCode: 1 }, undefined],
  ['only empty reports', ['<testsuite/>', '<testsuite/>'], { exitCode: 0 }, 'no test ran'],
  ['a red exit with no failure', [green], { exitCode: 1 }, 'the tool exited with 1, but its report lists no failure'],
  ['a killed run', [suite(failing('name="t" file="a.c"'))], { exitCode: 137 }, 'the tool was killed (exit code 137)'],
  ['a failure with no file', [suite(failing('name="t"'))], {}, 'no file was found for 1 failure'],
  ['--partial', [green], { partial: true }, 'only some files ran'],
])('proof to resolve: %s', async (_, reports, options, partial) => {
  expect((await checks(reports, options))[0].partial).toBe(partial);
});

test('a file that fails in one report has not passed in another', async () => {
  const [check] = await checks([green, suite(`${failing('name="u" file="a.c"')}<testcase name="t" file="b.c"/>`)]);
  expect(check.passed).toEqual(['b.c']);
});
