import fs from 'node:fs';
import path from 'node:path';
import { decodeJwt } from 'jose';
import { expect, test } from 'vitest';
import { runPublish, runTake, runWork } from '../../lib/fixer/stages/stages.ts';
import { startGitHub } from '../support/github/index.ts';
import { BRANCH, BROKEN, FILE, MEND, MENDED, put, SOURCE, steadyWorld, TESTS } from './world.ts';

async function onGitHub(options) {
  const w = await steadyWorld(options);
  const hub = await startGitHub({ origin: w.origin });
  w.repo.git('remote', 'set-url', 'origin', hub.cloneUrl);
  w.service.pushToken = hub.token;
  const dir = path.join(w.box.dir, 'job');
  const run = {
    MASTER_DEBT_JOB_TOKEN: undefined,
    MASTER_DEBT_TAKEN_IN: '1',
    GITHUB_RUN_ID: '7',
    GITHUB_RUN_ATTEMPT: '1',
    GITHUB_REPOSITORY: hub.repository,
    GITHUB_API_URL: hub.apiUrl,
    GITHUB_SERVER_URL: hub.apiUrl,
  };
  const signedIn = (more) => w.host({ ...run, ...hub.oidc.env({}), ...more });
  return {
    ...w,
    hub,
    handover: path.join(dir, 'handover.json'),
    take: (more) => runTake(signedIn(more), dir),
    work: (more) => runWork(w.host({ ...run, ...more }), dir),
    publish: (more) => runPublish(signedIn(more), dir),
  };
}

test('the stages open one pull request, also where publish runs twice, and nothing is paid for twice', async () => {
  const w = await onGitHub({ settings: { repeats: 2 } });
  const again = { GITHUB_RUN_ATTEMPT: '2' };
  w.script(`${put(FILE, TESTS.replace('4), 12', '4), 7'))} echo 'CAUSE: @octocat was wrong, closes #1 \`\`\`'`);
  await w.take();
  await expect(w.take(again)).rejects.toThrow('409');
  await expect(w.work(again)).rejects.toThrow('not paid for twice');
  await w.work();
  expect(w.branches()).toEqual(['main']);

  const first = await w.publish();
  expect(await w.publish({ ...again, GIT_COMMITTER_DATE: '2030-01-01T00:00:00Z' })).toEqual(first);
  expect(first).toMatchObject({
    outcome: 'fixed',
    headAfter: w.hub.tip(BRANCH),
    pullRequest: `${w.hub.apiUrl}/acme/web/pull/1`,
  });
  expect(w.briefs()).toHaveLength(1);
  expect(w.service.signIns.map(({ push }) => push)).toEqual([false, false, true, true]);
  expect(decodeJwt(w.service.signIns[0].token).aud).toBe(w.service.url);

  const [{ title, body, draft }, ...more] = w.hub.pulls;
  expect([title, draft, more]).toEqual([`Fix master-branch debt in ${FILE}`, true, []]);
  expect(body).toMatch(/^> \[!IMPORTANT\].*price\.test\.mjs:6.*multiplies: 7 !== 12.*was wrong/s);
  expect(body).toContain('before, 1 failed, 1 passed; after, 0 failed, 2 passed, 2 times in a row |');
  expect(body).toContain('| The old tests | fail on the fixed code |');
  expect(body).toContain('Engine: `script` · Cost: not reported');
  expect(body).not.toMatch(/@octocat|#1/);
});

test.for([
  ['merges', {}],
  ['conflicts', { [SOURCE]: BROKEN.replace('\n', ' // in cents\n') }],
])('a workflow that changed while the agent worked does not lose the fix, where the base %s', async ([, more]) => {
  const CI = '.github/workflows/ci.yml';
  const w = await onGitHub({ files: { [CI]: 'on: push\n' } });
  w.script(MEND);
  await w.take();
  await w.work();
  w.repo.commit({ [CI]: 'on: pull_request\n', ...more });
  w.repo.git('push', w.origin, 'main');
  const result = await w.publish();
  expect(result).toMatchObject({ outcome: 'fixed', headAfter: w.hub.tip(BRANCH) });
  expect(await w.publish({ GITHUB_RUN_ATTEMPT: '2' })).toEqual(result);
  expect([CI, SOURCE].map((file) => w.hub.git('show', `${BRANCH}:${file}`))).toEqual([
    'on: pull_request',
    MENDED.trim(),
  ]);
});

test('publish reports a work stage that died, and refuses a handover that was tampered with', async () => {
  const w = await onGitHub();
  await w.take();
  expect(await w.publish()).toEqual({ outcome: 'error', detail: expect.stringContaining('without a result') });

  const base = w.repo.git('rev-parse', 'HEAD');
  const cheat = w.repo.commit({ [FILE]: TESTS.replace("test('mul", "test.skip('mul") });
  const handOver = (change) => {
    fs.writeFileSync(w.handover, JSON.stringify({ result: { outcome: 'fixed' }, change }));
    return w.publish();
  };
  expect(await handOver({ base, patch: btoa(`${w.repo.git('diff', base)}\n`) })).toMatchObject({
    outcome: 'handback',
    detail: expect.stringContaining('It weakens a check'),
  });
  expect(await handOver({ base: cheat, patch: '' })).toMatchObject({ detail: `${cheat} is not on main.` });
  expect(w.branches()).toEqual(['main']);
});

test('a command runner opens the pull request with its token, and spends nothing without one', async () => {
  const w = await onGitHub();
  w.repo.git('config', `url.${w.origin}.insteadOf`, w.hub.cloneUrl);
  const env = { GITHUB_API_URL: w.hub.apiUrl };
  expect(await w.fix(MEND, { env })).toMatchObject({
    outcome: 'error',
    costUsd: 0,
    detail: expect.stringContaining('GITHUB_TOKEN'),
  });
  expect(await w.fix(MEND, { env: { ...env, GITHUB_TOKEN: w.hub.token } })).toMatchObject({
    outcome: 'fixed',
    pullRequest: expect.stringMatching(/pull\/1$/),
  });
});

test('a fix that was sent back no longer asks its question', async () => {
  const w = await onGitHub();
  w.repo.git('config', `url.${w.origin}.insteadOf`, w.hub.cloneUrl);
  const env = { GITHUB_API_URL: w.hub.apiUrl, GITHUB_TOKEN: w.hub.token };
  const { pullRequest } = await w.fix(put(FILE, TESTS.replace('4), 12', '4), 7')), { env });
  expect(w.hub.pulls[0].body).toContain('[!IMPORTANT]');
  const rounds = [{ job: 'job-1', outcome: 'fixed', failure: 'unit' }];
  await w.fix(put(FILE, TESTS) + MEND, { env, job: 'job-2', round: 2, rounds, pullRequest, note: 'Totals multiply.' });
  expect(w.hub.pulls.map(({ body }) => body)).toEqual([expect.stringMatching(/^### The debt/)]);
});
