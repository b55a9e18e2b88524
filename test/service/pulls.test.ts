import { expect, it } from 'vitest';
import { quickStory as story } from '../support/story.ts';

const branch = 'vouchers';
const pullOf = async (s) => (await s.overview()).pulls[0];
const land = (s, action = 'land') => s.act(action, undefined, { branch });

async function droppedOnce(settings) {
  const s = story(settings);
  await land(s);
  await s.drop({ branch, failure: 'ci' });
  return s;
}

it('needs no approval but opting in, and gives the job that branch', async () => {
  const s = await droppedOnce({ mode: 'ask', maxOpenFixes: 0 });
  expect(await s.finish(1, { outcome: 'fixed' })).toMatchObject({ branch, files: [], drop: { failure: 'ci' } });
  expect(await pullOf(s)).toMatchObject({ branch, status: 'ready', rounds: [{ outcome: 'fixed' }] });
});

it.each([
  ['main', 409],
  ['master-debt/a', 409],
  ['--force', 400],
  ['a..b', 400],
  ['refs/heads/main', 400],
])('refuses to opt in %s', async (name, code) => {
  expect((await story().act('land', undefined, { branch: name })).code).toBe(code);
});

it('is handed back when its own budget is used up, until it is opted in again', async () => {
  const s = await droppedOnce({ budget: { perPullRequestUsd: 3 } });
  await s.finish(1, { outcome: 'fixed' });
  await s.drop({ branch, failure: 'e2e' });
  expect(await pullOf(s)).toMatchObject({ status: 'handed-back', reason: expect.stringMatching(/perPullRequestUsd/) });
  await land(s);
  await s.drop({ branch, failure: 'e2e' });
  expect((await s.take(2)).round).toBe(2);
});

it('cancels its fixer when it is opted out, and asks the forge to close nothing', async () => {
  const told = [];
  const forge = {
    inspect: async () => ({ state: 'open', head: 'abcd', base: 'ba5e' }),
    retire: async () => told.push('retire'),
  };
  const s = await droppedOnce({ forge });
  await s.take(1);
  await land(s, 'unland');
  await s.pass();
  expect([s.runs[0].cancelled, await pullOf(s), told]).toEqual([true, undefined, []]);
  expect((await s.drop({ branch })).ignored).toMatch(/not been opted in/);
});
