import { generateKeyPairSync } from 'node:crypto';
import { expect, test, vi } from 'vitest';
import { serviceOn } from './service.ts';
import { onGitHub } from './world.ts';

const ACTIONS = { repositoryId: 4242, runner: { type: 'github-actions' } };
const red = (file, fields) => ({ v: 1, failures: [{ kind: 'test', file, name: 'adds' }], ...fields });

async function signedIn(settings) {
  const { hub, box } = await onGitHub();
  const service = await serviceOn(hub, box, settings);
  const call = async (claims, route, body, headers) =>
    service.call(await hub.oidc.sign({ aud: service.url, ...claims }), route, body, headers);
  return { hub, service, call };
}

test('a token is refused for its signature, issuer, audience, age or repository', async () => {
  const { hub, service, call } = await signedIn({ projects: { 'acme/web': ACTIONS } });
  const refusal = async (answer) => `${(await answer).status} ${(await answer).error?.message}`;
  hub.fail('oidc');
  expect(await refusal(call({}, '/status'))).toMatch(/^503 Cannot get the keys/);
  expect((await call({}, '/doctor')).findings).toContainEqual(
    expect.objectContaining({ check: 'GitHub App', ok: true }),
  );

  const otherKey = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey;
  expect(await refusal(service.call(await hub.oidc.sign({ aud: service.url }, otherKey), '/status'))).toMatch(
    /^401 .*signature/,
  );
  const unsigned = (await hub.oidc.sign({ aud: service.url })).replace(
    /^[^.]+(\..*\.).*/,
    `${Buffer.from('{"alg":"none"}').toString('base64url')}$1`,
  );
  expect(await refusal(service.call(unsigned, '/status'))).toMatch(/^401 .*"alg"/);
  expect(await refusal(call({ iss: 'https://elsewhere.invalid' }, '/status'))).toMatch(/^401 .*"iss"/);
  expect(await refusal(call({ aud: 'https://github.com/acme' }, '/status'))).toMatch(`for the audience ${service.url}`);
  expect(await refusal(call({ exp: Math.floor(Date.now() / 1000) - 60 }, '/status'))).toMatch(/^401 .*"exp"/);
  expect(await refusal(call({ exp: undefined }, '/status'))).toMatch(/^401 .*"exp"/);
  expect(await refusal(call({ repository_id: '1' }, '/status'))).toMatch(/^401 No project has the "repositoryId"/);
  expect((await call({}, '/actions', { action: 'pause' })).status).toBe(403);
});

test('project, run and attempt come from the claims, whatever the request says', async () => {
  const { service, call } = await signedIn({ mode: 'watch', projects: { 'acme/web': ACTIONS, 'acme/api': {} } });
  const seen = async () => (await service.files('acme/web')).map(({ file, seen }) => `${file} ${seen}`);
  for (const run of ['a', 'b'])
    await call({}, '/triage', red('a.js'), { 'x-master-debt-run': run, 'x-master-debt-project': 'acme/api' });
  expect([await seen(), await service.files('acme/api')]).toEqual([['a.js 1'], []]);
  await call({}, '/triage', { v: 1, failures: [], attempt: 2 });
  expect(await seen()).toEqual(['a.js 1']);
  await call({ run_attempt: '2' }, '/triage', { v: 1, failures: [] });
  expect(await seen()).toEqual([]);
});

test('only a run of the default branch speaks for it', async () => {
  const { service, call } = await signedIn({ mode: 'watch', runsPerMinute: 99, projects: { 'acme/web': ACTIONS } });
  let runs = 0;
  const speaks = async (claims, fields) => {
    const file = `${++runs}.js`;
    expect((await call({ run_id: String(runs), ...claims }, '/triage', red(file, fields))).status).toBe(200);
    return (await service.files()).some((row) => row.file === file);
  };
  for (const event_name of ['push', 'schedule', 'workflow_dispatch']) expect(await speaks({ event_name })).toBe(true);
  expect(await speaks({}, { branch: 'feature' })).toBe(false);
  for (const claims of [
    { event_name: 'pull_request', ref: 'refs/pull/7/merge', head_ref: 'main' },
    { event_name: 'pull_request_target', head_ref: 'main' },
    { event_name: 'workflow_run' },
    { event_name: 'issue_comment' },
    { event_name: 'merge_group', ref: 'refs/heads/gh-readonly-queue/main/pr-7-abc' },
    { ref: 'refs/tags/main' },
    { ref: 'refs/heads/feature' },
  ])
    for (const fields of [{}, { branch: 'main' }])
      expect(await speaks(claims, fields), JSON.stringify(claims)).toBe(false);
});

test("a job's tokens go only to the run that was dispatched for it, while it is live", async () => {
  const { hub, service, call } = await signedIn({
    mode: 'auto',
    confirmCount: 1,
    projects: { 'acme/web': ACTIONS, 'acme/api': { repositoryId: 9 } },
  });
  await call({}, '/triage', red('a.js'));
  await vi.waitUntil(async () => (await service.files('acme/web'))[0].runUrl, 20_000);
  const [run] = hub.runs;
  const job = `/jobs/${run.inputs.job}`;
  const ask = (claims, body = {}) => call({ ...hub.oidc.claimsOf(run), ...claims }, `${job}/token`, body);

  expect((await service.call(service.secrets.adminToken, `${job}/token`, {})).status).toBe(401);
  for (const other of [
    hub.oidc.claimsOf({ ...run, workflow: 'ci.yml' }),
    hub.oidc.claimsOf({ ...run, ref: 'feature' }),
    { event_name: 'pull_request_target' },
    { repository_id: '9' },
  ])
    expect((await ask(other)).status).toBe(403);
  expect((await ask({ run_id: '1' })).status).toBe(409);
  expect((await ask({}, { push: true })).status).toBe(409);

  const { token, pushToken: unasked } = await ask({});
  expect([(await service.call(token, `${job}/start`, { worker: 'w' })).file, unasked]).toEqual(['a.js', undefined]);
  expect(hub.tokens.get((await ask({}, { push: true })).pushToken)).toEqual({
    repositories: ['web'],
    permissions: { contents: 'write', pull_requests: 'write', metadata: 'read' },
  });
  await service.call(token, `${job}/result`, { outcome: 'handback' });
  expect((await ask({}, { push: true })).status).toBe(409);
});

test('a run whose id was never stored is known by its title, and a fixer needs no repositoryId', async () => {
  const { hub, service, call } = await signedIn({
    mode: 'auto',
    confirmCount: 1,
    projects: { 'acme/web': { runner: ACTIONS.runner } },
  });
  let release;
  hub.fail('actions/create-workflow-dispatch', {
    status: 502,
    after: true,
    until: new Promise((resolve) => {
      release = resolve;
    }),
  });
  expect((await call({}, '/triage', red('a.js'))).status).toBe(401);
  await service.admin('/triage', red('a.js'));
  const run = await vi.waitUntil(() => hub.runs[0], 20_000);
  hub.runs.push({ ...run, id: 9999 });
  const statusFor = async (id) =>
    (await call(hub.oidc.claimsOf({ ...run, id }), `/jobs/${run.inputs.job}/token`, {})).status;
  expect([await statusFor(run.id), await statusFor(9999)]).toEqual([200, 409]);
  expect(
    (
      await call(
        {
          ...hub.oidc.claimsOf(run),
          repository: 'other/web',
          workflow_ref: 'other/web/.github/workflows/master-debt-fix.yml@refs/heads/main',
        },
        `/jobs/${run.inputs.job}/token`,
        {},
      )
    ).status,
  ).toBe(403);
  release();
});
