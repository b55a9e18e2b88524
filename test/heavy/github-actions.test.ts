import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { FILE, world as fixerWorld, MEND, MENDED, put, SOURCE, sh, TESTS } from '../fixer/world.ts';
import { journey } from '../github/journey.ts';
import { ROOT } from '../support/sandbox.ts';

const { jobs } = parse(fs.readFileSync(path.join(ROOT, 'examples/workflows/master-debt-fix.yml'), 'utf8'));

/** The shipped workflow's stages for the next run. Each has a checkout of its own, and only the permissions of its job. */
async function dispatched({ box, hub, service, clone, eventually }) {
  const run = await eventually(() => hub.runs.find(({ status }) => status === 'queued') ?? expect.unreachable());
  run.status = 'in_progress';
  const start = (stage, attempt = '1') =>
    box.cli(['fix', '--stage', stage, '--dir', path.join(box.dir, `artifacts-${run.id}`)], {
      cwd: jobs[stage].permissions.contents ? clone() : box.dir,
      env: {
        MASTER_DEBT_URL: service.url,
        MASTER_DEBT_JOB: run.inputs.job,
        MASTER_DEBT_TAKEN_IN: '1',
        MASTER_DEBT_CONFINED: '1',
        GITHUB_API_URL: hub.apiUrl,
        GITHUB_SERVER_URL: hub.apiUrl,
        GITHUB_REPOSITORY: hub.repository,
        GITHUB_RUN_ID: String(run.id),
        GITHUB_RUN_ATTEMPT: attempt,
        ...(jobs[stage].permissions['id-token'] && hub.oidc.env({ ...hub.oidc.claimsOf(run), run_attempt: attempt })),
      },
    });
  async function pass(stage, attempt) {
    const { exitCode, stderr } = await start(stage, attempt);
    expect(exitCode, stderr).toBe(0);
  }
  return { run, start, pass };
}

/** Plays a job until GitHub has opened its pull request, and kills it before it hears so. */
async function crashAfterPush() {
  const world = await journey({ on: 'actions', agents: [MEND] });
  const { hub } = world;
  await world.buildMain();
  const workflow = await dispatched(world);
  await workflow.pass('take');
  await workflow.pass('work');
  hub.fail('pulls/create', { after: true, until: new Promise(() => {}) });
  const publishing = workflow.start('publish');
  await world.eventually(() => expect(hub.pulls).toHaveLength(1));
  publishing.kill('SIGKILL');
  await publishing;
  return { ...world, ...workflow };
}

test('a crash between push and result, then a re-run, leaves one pull request, which lands', async () => {
  const { hub, pass, reaches, buildMain, branches, briefs, eventually } = await crashAfterPush();
  await pass('publish', '2');
  const { pullRequest, rounds } = await reaches('ready', 'fixed');
  expect([pullRequest, rounds[0].headAfter]).toEqual([`${hub.apiUrl}/acme/web/pull/1`, hub.pulls[0].head]);
  hub.merge(1);
  await buildMain();
  await reaches('resolved', 'fixed');
  await eventually(() => expect(branches()).toEqual(['main']));
  expect([hub.runs.length, hub.pulls.length, briefs().length]).toEqual([1, 1, 1]);
});

test('after such a crash, retry takes up the same pull request and pays no agent', async () => {
  const world = await crashAfterPush();
  const { hub, service, reaches, briefs } = world;
  world.run.status = 'completed';
  await reaches('stalled');
  await service.admin('/actions', { action: 'retry', file: FILE });
  const { pass } = await dispatched(world);
  for (const stage of Object.keys(jobs)) await pass(stage);
  expect((await reaches('ready', 'fixed')).pullRequest).toMatch(/pull\/1$/);
  await service.pass();
  expect([hub.pulls.map(({ state }) => state), briefs().length]).toEqual([['open'], 1]);
});

test('after such a crash, the pull request is closed when the debt goes', async () => {
  const { hub, run, reaches, push, buildMain, branches, eventually } = await crashAfterPush();
  run.status = 'completed';
  await reaches('stalled');
  push('main', { [SOURCE]: `// By hand.\n${MENDED}` });
  await buildMain();
  await eventually(() => expect(branches()).toEqual(['main']));
  expect(hub.pulls).toMatchObject([{ state: 'closed', comments: [expect.stringContaining('has gone')] }]);
});

test('a labelled pull request goes through a conflict, a real failure and a flake to merged', async () => {
  const capped = 'export const total = (price, count) => price * Math.min(count, 9);';
  const world = await journey({
    on: 'actions',
    files: { [SOURCE]: MENDED },
    agents: [put(SOURCE, `${capped} // in cents\n`), put(SOURCE, `${capped.replace('9', '99')} // in cents\n`)],
  });
  const { hub, service, repo, push, build, eventually, briefs, branches } = world;
  const view = async () => (await service.admin('/status')).pulls[0];
  async function playRound(outcome) {
    const { run, pass } = await dispatched(world);
    for (const stage of Object.keys(jobs)) await pass(stage);
    run.status = 'completed';
    const { status, reason, rounds } = await view();
    expect([status, rounds.at(-1).outcome], reason).toEqual(['ready', outcome]);
  }
  repo.git('push', 'origin', 'main:bulk');
  const theirs = push('bulk', { [SOURCE]: `${capped}\n` });
  const pull = hub.open({ branch: 'bulk', autoMergeAt: Date.now() });
  hub.label(1, 'master-debt:land');

  push('main', { [SOURCE]: MENDED.replace('\n', ' // in cents\n') });
  await playRound('merged');
  expect(pull.autoMergeAt).toBeUndefined();

  push('main', { [FILE]: `${TESTS}test('sells by the dozen', () => {\n  assert.equal(total(2, 12), 24);\n});\n` });
  expect((await build(hub.testMerge(1), FILE, hub.tip('bulk'))).conclusion).toBe('failure');
  await playRound('fixed');
  expect(briefs()[1]).toMatch(/sells by the dozen/);
  expect((await build(hub.testMerge(1), FILE, hub.tip('bulk'))).conclusion).toBe('success');

  const flake = hub.check(hub.tip('bulk'), { name: 'browser', required: true, log: 'Timed out.' });
  await playRound('flaky');
  await eventually(() => expect(flake.reruns).toBe(1));
  hub.finish(flake, 'success');

  hub.merge(1, 'merge');
  await eventually(() => expect(pull.comments).toEqual([expect.stringMatching(/been merged.*merged.*fixed.*flaky/s)]));
  expect([(await view()).status, briefs().length, branches()]).toEqual(['resolved', 2, ['bulk', 'main']]);
  expect(hub.git('merge-base', theirs, 'main')).toBe(theirs);
}, 600_000);

test.runIf(process.getuid() === 0)(
  "a person's branch runs as another user, apart from the runner's files",
  async () => {
    // A hosted runner has folders on its PATH that anyone may write to.
    const shared = fs.mkdtempSync('/var/tmp/master-debt-test-');
    onTestFinished(() => fs.rmSync(shared, { recursive: true }));
    fs.chmodSync(shared, 0o777);
    const looks = `echo "HANDBACK: $(id -u) $(hello) $(cat ~/private) $(touch ${shared}/git && echo wrote) $ACTIONS_X end"`;
    const job = { file: '', files: [], checks: [], failures: [], branch: 'bulk', drop: { log: FILE } };
    const w = await fixerWorld({
      files: { [SOURCE]: MENDED },
      settings: { engines: { script: { argv: sh(looks) } } },
      job,
    });
    w.repo.git('push', 'origin', 'main:bulk');
    w.push('bulk', { [SOURCE]: MENDED.replace('*', '-') });
    const home = w.box.dir;
    for (const folder of ['bin', 'job']) fs.mkdirSync(`${home}/${folder}`);
    fs.writeFileSync(`${home}/bin/hello`, '#!/bin/sh\necho tool', { mode: 0o755 });
    fs.writeFileSync(`${home}/private`, 'secret', { mode: 0o644 });
    fs.writeFileSync(`${home}/job/assignment.json`, JSON.stringify(w.service.job));

    const env = {
      PATH: `${home}/bin:${w.env.PATH}`,
      MASTER_DEBT_TAKEN_IN: '1',
      GITHUB_RUN_ATTEMPT: '1',
      ACTIONS_X: 'x',
    };
    const ran = await w.box.cli(['fix', '--stage', 'work', '--dir', `${home}/job`], { cwd: w.repo.dir, env });
    expect(ran.exitCode, ran.stdout + ran.stderr).toBe(0);
    const { result } = JSON.parse(fs.readFileSync(`${home}/job/handover.json`, 'utf8'));
    expect(result.detail).toMatch(/gave up: 65534 tool +end$/);
  },
);
