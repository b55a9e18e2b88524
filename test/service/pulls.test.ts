import { describe, expect, it } from 'vitest';
import { filesNamed, quickStory as story } from '../support/story.ts';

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
  expect((await s.drop({ branch })).ignored).toMatch(/was handed back/);
  await land(s);
  expect(await s.take(2)).toMatchObject({ round: 2, drop: { failure: 'e2e' } });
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

const sha = (letter) => letter.repeat(40);
const heads = (before, after = before) => ({ headBefore: sha(before), headAfter: sha(after), costUsd: 0 });

describe('opting in again', () => {
  it.each(['handback', 'unchanged'])('sends a fixer for the drop that ended in %s', async (outcome) => {
    const s = await droppedOnce();
    await s.finish(1, { outcome, ...heads('a') });
    await land(s);
    expect((await s.take(2)).drop).toMatchObject({ failure: 'ci', head: sha('a') });
  });

  it('waits for CI where the last round pushed', async () => {
    const s = await droppedOnce();
    await s.finish(1, { outcome: 'fixed', ...heads('a', 'b') });
    await s.drop({ branch, failure: 'ci' });
    await s.finish(2, { outcome: 'fixed', ...heads('b', 'c') });
    expect((await pullOf(s)).status).toBe('handed-back');
    await land(s);
    expect([(await pullOf(s)).status, s.runs.length]).toEqual(['ready', 2]);
  });

  it('goes by what a pull request shows now', async () => {
    const s = story({
      forge: { inspect: async () => ({ state: 'open', head: sha('a'), base: 'ba5e', url: 'pull/1' }) },
    });
    await land(s);
    await s.pass();
    await s.drop({ branch, failure: 'ci' });
    await s.finish(1, { outcome: 'handback', ...heads('a') });
    await land(s);
    expect([(await pullOf(s)).status, s.runs.length]).toEqual(['ready', 1]);
  });
});

it('is handed back where origin has no such branch, after time enough to push it', async () => {
  const s = story({ forge: { inspect: async () => ({ state: 'open', head: '', base: 'ba5e' }) } });
  await land(s);
  await s.pass('1m');
  expect((await pullOf(s)).status).toBe('ready');
  await s.pass('10m');
  expect(await pullOf(s)).toMatchObject({ status: 'handed-back', reason: expect.stringMatching(/no branch vouchers/) });
});

describe("a person's push", () => {
  it('ends the round with no attempt charged, and the next job is told of the older head', async () => {
    const s = await droppedOnce({ maxSpawnAttempts: 1 });
    await s.finish(1, { outcome: 'superseded', ...heads('a', 'b'), costUsd: 0.5 });
    expect(await s.finish(2, { outcome: 'nothing-to-fix', ...heads('b') })).toMatchObject({ drop: { head: sha('a') } });
    expect(await pullOf(s)).toMatchObject({ status: 'ready', rounds: [], spentUsd: 0.5 });
  });

  it('cannot be claimed twice, to start jobs for ever', async () => {
    const s = await droppedOnce({ maxSpawnAttempts: 1 });
    for (const nth of [1, 2]) await s.finish(nth, { outcome: 'superseded', ...heads('a', 'b') });
    expect([(await pullOf(s)).status, s.runs.length]).toEqual(['gave-up', 2]);
  });

  it('may be dropped before we have seen it, and what then fails is no repeat', async () => {
    const s = await droppedOnce();
    await s.finish(1, { outcome: 'fixed', ...heads('a', 'b') });
    expect((await s.drop({ branch, head: sha('a') })).ignored).toMatch(/no longer current/);
    await s.drop({ branch, head: sha('c'), failure: 'ci' });
    await s.finish(2, { outcome: 'fixed', ...heads('c', 'd') });
    expect((await pullOf(s)).status).toBe('ready');
  });
});

it('is not pushed to by a fixer that has yet to be cancelled', async () => {
  const s = await droppedOnce();
  const { id, token } = await s.take(1);
  s.holdMessages = true;
  await land(s, 'unland');
  expect((await s.call(`/jobs/${id}/start`, { body: { worker: 'worker' }, token })).code).toBe(409);
});

it('is handed back, and never made a draft, where a fixer pushes what it doubts', async () => {
  const s = await droppedOnce({ forge: { inspect: async () => ({ state: 'open', head: 'abcd', base: 'ba5e' }) } });
  await s.finish(1, { outcome: 'fixed', proof: { steps: [], doubts: [{ rule: 'old-tests', message: 'Changed' }] } });
  expect((await pullOf(s)).status).toBe('handed-back');
});

describe('a failure that the default branch has too', () => {
  const [A] = filesNamed('a');
  async function optedIn() {
    const forge = {
      state: { state: 'open', head: sha('a'), base: sha('1') },
      putBacks: 0,
      inspect: async () => forge.state,
      putBack: async () => ++forge.putBacks > 0,
    };
    const s = story({ forge, mode: 'ask' });
    await land(s);
    const block = (nth) =>
      s.finish(nth, { outcome: 'blocked', blockedBy: { base: forge.state.base, files: [A.file] }, ...heads('a') });
    return { s, forge, block };
  }

  it("is no round, is run again once, and waits for that debt's fix", async () => {
    const { s, forge, block } = await optedIn();
    await s.report([A]);
    await s.drop({ branch, failure: 'ci' });
    await block(1);
    forge.state.base = sha('2');
    await s.pass('1h');
    expect(await pullOf(s)).toMatchObject({ status: 'ready', rounds: [], reason: expect.stringContaining(A.file) });
    await s.report([]);
    await s.pass();
    expect([(await s.take(2)).drop.failure, forge.putBacks]).toEqual(['ci', 1]);
  });

  it('is tried at growing intervals where no report tells of it, and only on a new base', async () => {
    const { s, forge, block } = await optedIn();
    await s.drop({ branch });
    await block(1);
    await s.pass('1d');
    const startedAt = [];
    for (let pass = 0; pass < 8; pass++) {
      forge.state.base = `ba5e${pass}`;
      await s.pass();
      if (s.runs.at(-1).alive) await block(startedAt.push(pass) + 1);
    }
    expect([startedAt, forge.putBacks]).toEqual([[0, 2, 6], 1]);
  });

  it('is forgotten once its checks pass', async () => {
    const { s, forge, block } = await optedIn();
    await s.drop({ branch });
    await block(1);
    Object.assign(forge.state, { base: sha('2'), passes: true });
    await s.pass('1d');
    expect(s.runs).toHaveLength(1);
  });

  it.each([
    ['that alone', [A], 0],
    ['something of its own too', [A, { ...A, name: 'new' }], 1],
  ])('starts no job unless its own run shows more: %s', async (_, failures, jobs) => {
    const { s, forge } = await optedIn();
    await s.report([A]);
    await s.report(failures, { branch });
    forge.state.drop = { id: 'checks', blamed: true, redOnBase: true };
    await s.pass();
    expect(s.runs).toHaveLength(jobs);
  });
});

it.each([1, 2])('takes turns with debt, which has waited longer, under a cap of %i', async (maxInFlight) => {
  const s = story({ maxInFlight });
  await s.act('pause');
  await s.confirm(filesNamed('abcd'));
  for (const name of ['one', 'two', 'three']) {
    await s.act('land', undefined, { branch: name });
    await s.drop({ branch: name });
  }
  await s.act('resume');
  const order = [];
  for (let nth = 1; nth <= 7; nth++) {
    const job = await s.finish(nth, { outcome: 'handback', costUsd: 0 });
    order.push(job.file ? 'debt' : job.branch);
  }
  expect(order).toEqual(['debt', 'one', 'debt', 'two', 'debt', 'three', 'debt']);
});

it('publishes each change of status, also one that the bus first refused', async () => {
  const s = await droppedOnce();
  s.busIsDown = true;
  await s.finish(1, { outcome: 'handback' });
  await land(s, 'unland');
  s.busIsDown = false;
  await s.pass();
  const events = s.events.filter(({ type }) => type === 'pull-status-changed');
  expect(events.map(({ to }) => to)).toEqual(['ready', 'queued', 'fixing', 'handed-back', null]);
  expect([events[0].branch, events[0].from, new Set(events.map(({ id }) => id)).size]).toEqual([branch, null, 5]);
});
