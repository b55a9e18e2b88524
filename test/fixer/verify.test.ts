import { expect, test } from 'vitest';
import { aimed } from '../../lib/fixer/targets.ts';
import { missingTests, regressions } from '../../lib/fixer/verify.ts';

const target = { name: 'unit', file: 'a.test.js', check: { cwd: '.', run: ['test', '{file}'] } };
const fault = (name, more) => ({ kind: 'test', file: 'a.test.js', name, message: 'wrong', ...more });
const run = (faults, passed = [], more = {}) => ({
  target,
  reported: true,
  failed: faults.length ? 'exited with code 1' : undefined,
  faults,
  passed: passed.map((name) => ({ file: null, name })),
  ...more,
});
const CRASH = run([], [], { reported: false, failed: 'exited with code 1' });

test.each([
  ['a renamed test', run([fault('adds')]), run([], ['sums']), ['The test "adds" no longer runs.']],
  [
    'one of two tests with one name',
    run([fault('adds')], ['adds']),
    run([], ['adds']),
    ['The test "adds" no longer runs.'],
  ],
  ['a group whose hook was mended', run([fault('sum')]), run([], ['sum › adds']), []],
  ["Mocha's mended hook", run([fault('"before all" hook for "adds"')]), run([], ['adds']), []],
  ['a hook that went with its tests', run([fault('initializationError')]), run([]), ['No test of a.test.js ran.']],
  ['a crash that became an empty report', CRASH, run([]), ['No test of a.test.js ran.']],
  ['a check that never reports', CRASH, run([], [], { reported: false }), []],
])('missing tests: %s', (_, before, after, problems) => {
  expect(missingTests(before, after, true)).toEqual(problems);
});

test('a failure is new where it moved to another file, or is one copy more', () => {
  const moved = run([fault('adds', { file: 'helper.js' })]);
  expect(regressions(run([fault('adds')]), moved)).toEqual(['Newly fails: helper.js: adds: wrong']);
  const lint = fault('eqeqeq', { kind: 'lint' });
  expect(regressions(run([lint]), run([lint, lint]))).toHaveLength(1);
  expect(regressions(run([lint, lint]), run([lint]))).toEqual([]);
});

test.each([
  ['.', '--fix', ['./--fix', '.']],
  ['web/', 'web/@a/$& {dir}.js', ['./@a/$& {dir}.js', './@a']],
])('in %s, the file %s stays a file name', (cwd, file, argv) => {
  expect(aimed({ file, check: { cwd } }, ['{file}', '{dir}'])).toEqual(argv);
});
