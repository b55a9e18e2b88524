import { expect, test } from 'vitest';
import { localService } from '../../support/local-service.ts';
import { sandbox } from '../../support/sandbox.ts';
import { failing, suite } from '../read.ts';

const [OLD, GREEN] = [failing('name="old" file="a.test.js"'), '<testcase name="t" file="b.test.js"/>'];
const settings = (checks, more = {}) => ({ '.master-debt.json': JSON.stringify({ checks, ...more }) });
/** A tool that writes `cases` as its report, and then runs `ending`. */
const tool = (cases, ending = 'exit 1') => ({ 'tool.sh': `echo '${suite(cases)}' > "$1"; ${ending}` });
const UNIT = { unit: { run: ['sh', 'tool.sh', '{report}', '{file}'] } };

test('old debt fails the default branch, passes on another, and hides no break there', async () => {
  const box = sandbox();
  const repo = box.repo({
    'a.test.js': '',
    'b.test.js': '',
    ...settings(UNIT),
    ...tool(OLD + GREEN, 'echo shown; exit 1'),
  });
  const check = () => box.cli(['check', '--baseline', '../b.json', '--save-baseline', '../b.json'], { cwd: repo.dir });
  expect(await check()).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/^shown\n1 failure in unit/) });
  repo.git('switch', '-c', 'topic');
  expect((await check()).exitCode).toBe(0);
  for (const [files, reason] of [
    [tool(OLD + GREEN, 'echo "Vitest caught 1 unhandled error" >&2; exit 1'), 'an error was thrown outside any test'],
    [tool(OLD + GREEN, 'exit 2'), 'exited with 2, and with 1 for the same failures'],
    [tool(OLD), 'b.test.js ran on the default branch, but not here'],
  ]) {
    repo.commit(files);
    expect(await check()).toMatchObject({ exitCode: 1, stdout: expect.stringContaining(reason) });
  }
  repo.git('rm', '-q', 'b.test.js');
  expect((await check()).exitCode).toBe(0);
});

test('a check with no file to blame is sent with the end of its log, and a green run clears it', async () => {
  const box = sandbox();
  const service = await localService(box, { mode: 'watch', projects: { 'acme/shop': {} } });
  const eslint = JSON.stringify([{ filePath: 'a.js', messages: [{ severity: 1 }, { severity: 2 }] }]);
  const checks = {
    build: { run: ['sh', '-c', 'seq 5000; echo "no linker, DB_PASS=hunter2 token:$MASTER_DEBT_TOKEN."; exit 2'] },
    hangs: { run: ['sleep', '60'] },
    absent: { run: ['no-such-program'] },
    lint: { run: ['sh', '-c', `echo '${eslint}'; exit 1`, '--max-warnings=0'] },
    fine: { run: ['echo', 'all is well'] },
  };
  const repo = box.repo({ 'a.js': '', ...settings(checks, { timeouts: { check: '3s' } }) });
  const cli = (...args) => box.cli(args, { cwd: repo.dir, env: service.env });
  const debt = async () =>
    Object.fromEntries(
      (await service.call('/status')).files
        .filter(({ status }) => status !== 'resolved')
        .map(({ file, failures }) => [file, failures[0].message]),
    );
  expect((await cli('check')).exitCode).toBe(1);
  await cli('report', 'never/*.xml', '--check', 'e2e', '--exit-code', '124');
  expect(await debt()).toEqual({
    '(check)/build': expect.stringMatching(
      /^The check ended with exit code 2 .*\n5000\nno linker, DB_PASS=\[redacted\] token:\.$/s,
    ),
    '(check)/hangs': expect.stringContaining('longer than timeouts.check'),
    '(check)/absent': expect.stringContaining('Cannot run no-such-program'),
    '(check)/lint': expect.stringContaining('too many warnings'),
    '(check)/e2e': expect.stringContaining('wrote no report'),
    'a.js': undefined,
  });
  repo.commit(settings({ build: checks.fine }));
  expect((await cli('check')).exitCode).toBe(0);
  expect(await debt()).not.toHaveProperty(['(check)/build']);
});

test.each([
  [['other'], 'has no check other. It has: go'],
  [[], 'Give checks.go.all'],
])('check %j is refused', async (names, message) => {
  const box = sandbox();
  const { dir } = box.repo(settings({ go: { run: ['go', 'test', './{dir}'] } }));
  expect(await box.cli(['check', ...names], { cwd: dir })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
});
