import { expect, test } from 'vitest';
import { ACTIONS_PROJECT, connect, onGitHub } from '../github/world.ts';
import { LOST_ANSWER, RATE_LIMIT } from '../support/github/index.ts';

const DISPATCH = 'actions/create-workflow-dispatch';
const job = (id) => ({ id, token: 'job-secret' });

async function withRunner() {
  const { hub } = await onGitHub();
  const count = (operation) => hub.calls.filter((call) => call === operation).length;
  return { hub, count, runner: connect(hub).runnerFor(ACTIONS_PROJECT) };
}

test('a job is dispatched without its token, watched by its run id and cancelled', async () => {
  const { hub, count, runner } = await withRunner();
  const { handle, url } = await runner.start(job('a'));
  expect(hub.runs).toEqual([
    { id: Number(handle), workflow: 'master-debt-fix.yml', ref: 'main', inputs: { job: 'a' }, status: 'queued' },
  ]);
  expect(url).toBe(`${hub.apiUrl}/acme/web/actions/runs/${handle}`);
  const run = { job: 'a', handle };
  hub.fail('actions/get-workflow-run', { status: 503 });
  expect(await runner.isAlive(run)).toBe(true);
  hub.fail('actions/cancel-workflow-run', { status: 409 });
  await expect(runner.cancel(run)).rejects.toThrow('409');
  await runner.cancel(run);
  await runner.cancel(run);
  expect(await runner.isAlive(run)).toBe(false);
  expect(await runner.isAlive({ job: 'deleted', handle: '1' })).toBe(false);
  expect(count('apps/create-installation-access-token')).toBe(1);
});

test('a run is found by its title: after a lost answer, an empty one, or a lost handle', async () => {
  const { hub, count, runner } = await withRunner();
  hub.fail(DISPATCH, LOST_ANSWER);
  expect((await runner.start(job('a'))).handle).toBe(String(hub.runs[0].id));
  hub.tellsRunId = false;
  for (const id of ['ab', 'b']) expect((await runner.start(job(id))).handle).toBe(String(hub.runs.at(-1).id));
  expect(count(DISPATCH)).toBe(3);
  expect([await runner.isAlive({ job: 'a' }), await runner.isAlive({ job: 'never' })]).toEqual([true, false]);
  await runner.cancel({ job: 'a' });
  await runner.cancel({ job: 'never' });
  expect(hub.runs.map(({ status }) => status)).toEqual(['completed', 'queued', 'queued']);
});

test('a dispatch that failed is never sent again', async () => {
  const { hub, count, runner } = await withRunner();
  hub.fail(DISPATCH);
  await expect(runner.start(job('a'))).rejects.toThrow(/with 500.*no run of master-debt-fix.yml appeared/);
  hub.workflows = {};
  await expect(runner.start(job('b'))).rejects.toThrow('master-debt-fix.yml/dispatches with 404');
  expect(count(DISPATCH)).toBe(2);
});

test('under a rate limit it says that it cannot tell, and leaves GitHub alone until the reset', async () => {
  const { hub, count, runner } = await withRunner();
  const reset = String(Math.ceil(Date.now() / 1000) + 600);
  hub.fail('actions/get-workflow-run', {
    ...RATE_LIMIT,
    headers: { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset },
  });
  await expect(runner.isAlive({ job: 'a', handle: '1' })).rejects.toThrow(
    /rate limit is reached for the next (59\d|60\d) s/,
  );
  await expect(runner.start(job('b'))).rejects.toThrow('rate limit');
  expect([count('actions/get-workflow-run'), count(DISPATCH)]).toEqual([1, 0]);
});
