import { expect, test } from 'vitest';
import { checkPath } from '../../lib/protocol/failure.ts';
import { put, sh, world } from './world.ts';

/** A test runner in the shell: a test file names the source file that must say "good". */
const RUNNER = `[ $# = 0 ] && set -- *.t; echo '<testsuite>'
for file; do
  if grep -q good "$(cat $file)"; then echo "<testcase file='$file' name='$file works'/>"
  else echo "<testcase file='$file' name='$file works'><failure message='bad'/></testcase>"; code=1; fi
done; echo '</testsuite>'; exit \${code:-0}`;

const failureOf = (file) => ({ kind: 'test', file, name: `${file} works`, message: 'bad' });

/** Each of `tests` reads a source file. `failing` are the job's. */
const shop = (tests, failing, { runner = RUNNER, ...job } = {}) =>
  world({
    files: { ...tests, x: 'good', y: 'good' },
    settings: { checks: { unit: { run: sh(runner, '{file}') } } },
    job: { file: failing[0], files: failing, failures: failing.map(failureOf), ...job },
  });

test('a job keeps the files with one culprit, and a waiting fix covers them for nothing', async () => {
  const w = await shop({ 'a.t': 'x', 'b.t': 'y', 'c.t': 'x', 'd.t': 'x' }, ['a.t', 'b.t', 'c.t', 'd.t']);
  w.push('main', { y: 'bad' });
  const culprit = w.push('main', { x: 'bad' });
  const repairs = ['a.t', 'c.t', 'd.t'];
  expect(await w.fix(put('x', 'good again'))).toMatchObject({ outcome: 'fixed', repairs, culprit: { sha: culprit } });
  expect(w.briefs()).toEqual([
    expect.stringMatching(/Only these files.*> a.t\n> c.t\n> d.t\n.*What broke it.*> \+bad/s),
  ]);

  const waitingFixes = ['master-debt/gone', w.service.job.branch];
  expect(await w.fix('exit 1', { branch: 'master-debt/next', waitingFixes })).toMatchObject({
    outcome: 'covered',
    coveredBy: waitingFixes[1],
    repairs,
    costUsd: 0,
  });
});

test('a fix that breaks another file is refused, unless that failure is spared', async () => {
  const w = await shop({ 'a.t': 'x', 'b.t': 'y' }, ['a.t']);
  w.push('main', { x: 'bad' });
  const script = put('x', 'good') + put('y', 'bad');
  expect(await w.fix(script)).toMatchObject({
    outcome: 'handback',
    detail: expect.stringContaining('Newly fails: b.t'),
  });
  expect(await w.fix(script, { spared: [failureOf('b.t')] })).toMatchObject({ outcome: 'fixed' });
});

test('two tests of one name are both still there once they pass', async () => {
  const w = await shop({ 'a.t': 'x' }, ['a.t'], { runner: `set -- a.t a.t; ${RUNNER}` });
  w.push('main', { x: 'bad' });
  expect(await w.fix(put('x', 'good'))).toMatchObject({ outcome: 'fixed' });
});

test('a file that fails only in the whole check is debt', async () => {
  const w = await shop({ 'a.t': 'x' }, ['a.t'], { runner: `[ $# = 0 ] && [ -f leak ] && echo bad > x; ${RUNNER}` });
  w.push('main', { leak: 'state' });
  expect(await w.fix('rm leak')).toMatchObject({ outcome: 'fixed' });
  expect(w.changed()).toEqual(['leak']);
});

test('a failure that comes and goes gets an agent only on request, and then must pass by its rate', async () => {
  const everyOther =
    'printf . >> "$NOTES/runs"; echo good > "$NOTES/state"; [ -f calm ] || [ $(($(wc -c < "$NOTES/runs") % 2)) = 0 ] || echo bad > "$NOTES/state"';
  const w = await shop({ 'a.t': 'x' }, ['a.t'], {
    runner: `${everyOther}; ${RUNNER.replace('$(cat $file)', '$NOTES/state')}`,
  });
  expect(await w.fix('touch calm')).toMatchObject({
    outcome: 'flaky',
    costUsd: 0,
    detail: expect.stringContaining('failed 1 of 2 runs'),
  });
  const { proof } = await w.fix('if [ $try = 1 ]; then touch unrelated; else touch calm; fi', { requested: true });
  expect(w.briefs()[1]).toMatch(/showed in 5 of 9 runs.*pass 7 times in a row.*first try was refused/s);
  expect(proof.steps[1].result).toMatch(/before, failed 5 of 9 runs; .*7 times in a row/);
});

test('a check that crashes with no file to blame is fixed like a file', async () => {
  const file = checkPath('unit');
  const runner = 'grep -q good x || { echo Segmentation fault; exit 139; }';
  const w = await shop({}, [file], { runner, failures: [{ kind: 'build', file }] });
  const culprit = w.push('main', { x: 'bad' });
  expect(await w.fix(put('x', 'good now'))).toMatchObject({
    outcome: 'fixed',
    repairs: [file],
    culprit: { sha: culprit },
  });
  expect(w.briefs()[0]).toContain('> Segmentation fault');
  expect(w.onOrigin('log', '-1', '--format=%s', w.service.job.branch)).toBe('Fix master-branch debt in the check unit');
});
