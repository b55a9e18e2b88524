import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { localService } from '../../support/local-service.ts';
import { BIN, ROOT, sandbox } from '../../support/sandbox.ts';
import { failing, suite } from '../read.ts';

const red = (file, name = 'adds') => failing(`classname="${file}" name="${name}"`);

function shop(env = {}, box = sandbox()) {
  const repo = box.repo({
    'a.test.js': '',
    'b.test.js': '',
    'old.xml': suite(red('a.test.js')),
    'résultats [1]/new.xml': suite(red('b.test.js', '100% @ann\n::stop-commands::x')),
  });
  const report = (args, options = {}) =>
    box.cli(['report', ...args], { cwd: repo.dir, ...options, env: { ...env, ...options.env } });
  return { box, repo, report };
}

async function watchedShop() {
  const box = sandbox();
  const service = await localService(box, { mode: 'watch', projects: { 'acme/shop': {} } });
  const debt = async () =>
    (await service.call('/status')).files.filter(({ status }) => status !== 'resolved').map(({ file }) => file);
  return { ...shop(service.env, box), debt };
}

test("a branch passes on the default branch's debt, and fails on its own", async () => {
  const { repo, report } = await watchedShop();
  await report(['old.xml']);
  repo.git('switch', '-c', 'topic');
  const excused = await report(['old.xml', '--fail-on', 'new']);
  expect(excused.exitCode).toBe(0);
  expect(excused.stdout).toMatch(
    /Pre-existing \(1\)\n {2}- a\.test\.js {2}adds: no {2}\(since \d{4}-\d\d-\d\d, being watched\)/,
  );
  const blamed = await report(['**/*.xml', '--fail-on', 'new']);
  expect([blamed.exitCode, blamed.stdout]).toEqual([1, expect.stringContaining('Yours (1)\n  - b.test.js')]);
});

test('a large run is said to be still on its way, and a branch is judged by it at once', async () => {
  const { repo, report } = await watchedShop();
  const name = (index) => String(index).replace(/\d/g, (digit) => 'abcdefghij'[digit]);
  const cases = Array.from({ length: 1200 }, (_, index) => red('a.test.js', name(index)));
  fs.writeFileSync(path.join(repo.dir, 'large.xml'), suite(cases.join('')));
  expect((await report(['large.xml'])).stdout).toContain('The service has stored it, and is still applying it.');
  repo.git('switch', '-c', 'topic');
  const { exitCode, stdout } = await report(['large.xml', '--fail-on', 'new']);
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining('Pre-existing (1200)')]);
});

test('only proof clears debt: not an empty run, a skip with no file, or silence without an exit code', async () => {
  const { report, debt } = await watchedShop();
  const send = (input, ...args) => report(['-', ...args], { input });
  await send(suite(failing('classname="adds" name="adds"', 'at /ci/a.test.js:1:1')));
  await send('b.test.js(1,1): error TS2322: no');
  await send('<testsuites/>', '--exit-code', '0');
  await send(suite('<testcase classname="adds" name="adds"><skipped/></testcase><testcase name="other"/>'));
  expect((await send('')).exitCode).toBe(2);
  expect((await debt()).sort()).toEqual(['a.test.js', 'b.test.js']);
  await send('', 'old.xml', '--exit-code', '1');
  expect(await debt()).toContain('b.test.js');
  await send('', '--exit-code', '0');
  expect(await debt()).toEqual(['a.test.js']);
});

test('whose fault: the 301st copy of a lint error is new, across pages', async () => {
  const { repo, report } = await watchedShop();
  const lint = async (count) => {
    const input = JSON.stringify([
      { filePath: 'a.test.js', messages: Array(count).fill({ ruleId: 'semi', severity: 2 }) },
    ]);
    return JSON.parse((await report(['-', '--json'], { input })).stdout);
  };
  await lint(300);
  repo.git('switch', '-c', 'topic');
  const verdict = await lint(301);
  expect([verdict.preExisting.length, verdict.new.length]).toEqual([300, 1]);
});

test('a fork with no token is judged by the baseline, and never passes unjudged', async () => {
  const { repo, report } = shop({ MASTER_DEBT_URL: 'http://127.0.0.1:1' });
  await report(['old.xml', '--save-baseline', 'cache/base.json']);
  await report(['-', '--save-baseline', 'cache/base.json'], { input: '[]' });
  repo.git('switch', '-c', 'topic');
  const judged = ['--fail-on', 'new', '--baseline', 'cache/base.json'];
  const runs = await Promise.all([
    report(['old.xml', ...judged]),
    report(['résultats [1]/new.xml', ...judged, '--save-baseline', 'other.json']),
    report(['old.xml']),
    report(['old.xml', '--fail-on', 'new', '--baseline', 'gone.json']),
  ]);
  expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 1, 0, 2]);
  expect(runs[3].stderr).toContain('gone.json');
  expect(fs.existsSync(path.join(repo.dir, 'other.json'))).toBe(false);
});

test.each([
  [['nothing/*.xml', '--dry-run'], 'No file matches nothing/*.xml'],
  [['old.xml', '--root', '..', '--dry-run'], '--root .. is not a folder of this repository'],
  [['old.xml', '--shard', '0/4'], 'counted from 1'],
  [['old.xml'], 'MASTER_DEBT_URL is not set'],
])('report %j is refused', async (args, message) => {
  expect(await shop().report(args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
});

test("the Action's script: red on the default branch, then annotations and a summary on a pull request", async () => {
  const { box, repo } = shop();
  const summary = path.join(box.dir, 'summary.md');
  const inputs = {
    EXIT_CODE: 'failure',
    FAIL_ON: '',
    CHECK: '',
    ROOT: '',
    SHARD: '',
    PARTIAL: 'false',
    BASELINE: 'base.json',
  };
  const action = (env) =>
    execa('bash', [path.join(ROOT, '.github/actions/report/report.sh')], {
      cwd: repo.dir,
      reject: false,
      extendEnv: false,
      env: { ...box.env, ...inputs, PROGRAM: BIN, GITHUB_ACTIONS: 'true', GITHUB_JOB: 'unit', ...env },
    });
  expect(
    (await action({ REPORTS: 'old.xml', ON_DEFAULT_BRANCH: 'true', GITHUB_REF: 'refs/heads/main' })).exitCode,
  ).toBe(1);

  const REPORTS = 'old.xml\r\n  résultats [1]/new.xml\n';
  const { exitCode, stdout } = await action({
    REPORTS,
    ON_DEFAULT_BRANCH: 'false',
    GITHUB_HEAD_REF: 'topic',
    GITHUB_STEP_SUMMARY: summary,
  });
  expect(exitCode).toBe(1);
  expect(stdout.split('\n').filter((line) => line.trim().startsWith('::'))).toEqual([
    '::error file=b.test.js,title=100%25 @ann%0A%3A%3Astop-commands%3A%3Ax::no',
    '::notice file=a.test.js,title=Pre-existing%3A adds::no',
    '::warning title=master-debt::Not reported. MASTER_DEBT_URL is not set',
  ]);
  expect(fs.readFileSync(summary, 'utf8')).toContain('**Pre-existing (1)**\n\n- `a.test.js` `adds: no`');
});
