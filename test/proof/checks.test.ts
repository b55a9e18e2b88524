import { expect, test } from 'vitest';
import { missingTests, regressions, stillHidesTests } from '../../lib/proof/checks/compare.ts';
import { commandOf } from '../../lib/proof/checks/targets.ts';

const target = { name: 'unit', file: 'a.test.js', check: { cwd: '.', run: ['test', '{file}'] } };
const fault = (name, more) => ({ kind: 'test', file: 'a.test.js', name, message: 'wrong', ...more });
const run = (faults, passed = [], more = {}) => ({
  target,
  reported: true,
  failed: faults.length ? 'exited with code 1' : undefined,
  faults,
  spared: [],
  passed: passed.map((name) => ({ file: null, name })),
  ...more,
});
const CRASH = run([], [], { reported: false, failed: 'exited with code 1' });

test.each([
  ['a renamed test', run([fault('adds')]), run([], ['sums']), ['adds']],
  ['one of two tests with one name', run([fault('adds')], ['adds']), run([], ['adds']), ['adds']],
  ['a group whose hook was mended', run([fault('sum')]), run([], ['sum › adds']), []],
  ["Mocha's mended hook", run([fault('"before all" hook for "adds"')]), run([], ['adds']), []],
  ['a hook that went with its tests', run([fault('initializationError')]), run([]), ['all']],
  ['a crash that became an empty report', CRASH, run([]), ['all']],
  ['a check that never reports', CRASH, run([], [], { reported: false }), []],
])('missing tests: %s', (_, before, after, problems) => {
  const named = missingTests(before, after);
  const isHidden = stillHidesTests(before, after, { file: target.file, failures: [] }, true);
  expect([...named, ...(isHidden ? ['all'] : [])]).toEqual(problems);
});

test('a failure is new where it moved to another file, or is one copy more', () => {
  const moved = run([fault('adds', { file: 'helper.js' })]);
  expect([...regressions(run([fault('adds')]), moved).values()]).toEqual(['Newly fails: helper.js: adds: wrong']);
  const lint = fault('eqeqeq', { kind: 'lint' });
  expect(regressions(run([lint]), run([lint, lint])).size).toBe(1);
  expect(regressions(run([lint, lint]), run([lint])).size).toBe(0);
});

test('an error that no report lists is new even beside old failures', () => {
  const after = run([fault('adds')], [], { unlisted: 'an error was not handled', output: 'boom' });
  expect([...regressions(run([fault('adds')]), after).values()]).toEqual([
    'In unit on a.test.js, an error was not handled.\nboom',
  ]);
  expect(regressions(after, after).size).toBe(0);
});

test.each([
  ['.', '--fix', ['./--fix', '.']],
  ['web/', 'web/@a/$& {dir}.js', ['./@a/$& {dir}.js', './@a']],
])('in %s, the file %s stays a file name', (cwd, file, argv) => {
  expect(commandOf({ file, check: { cwd }, argv: ['{file}', '{dir}'] })).toEqual(argv);
});
