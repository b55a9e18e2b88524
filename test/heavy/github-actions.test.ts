import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { FILE, MEND, MENDED, SOURCE } from '../fixer/world.ts';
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
