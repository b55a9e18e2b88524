import { describe, expect, it } from 'vitest';
import { fileKey } from '../../lib/core/debt/debt.ts';
import { memoryStore } from '../support/memory-store.ts';
import { commit, filesNamed, quickStory as story, story as storyOn } from '../support/story.ts';

const [A, B] = filesNamed('ab');

async function corrupt(s, key) {
  await s.store.put({ ...key, version: 'corrupt', data: '{"file":' }, (await s.store.get(key)).version);
}

/** A store that counts its calls, and refuses the writes that `refuses` picks. */
function spied() {
  const spy = { calls: [], refuses: () => false };
  const wrap = ([name, method]) => [
    name,
    (...args) => {
      if (args[0].length !== 0) spy.calls.push(name);
      return name === 'put' && spy.refuses(args[0]) ? Promise.reject(new Error('The process died.')) : method(...args);
    },
  ];
  return Object.assign(spy, { store: Object.fromEntries(Object.entries(memoryStore()).map(wrap)) });
}

describe('orphan', () => {
  it('keeps the slot of a job that is taken just after its run was cancelled in vain', async () => {
    const s = story();
    await s.confirm([A]);
    s.service.runnerFor().cancel = () => s.take(1);
    await s.pass('11m');
    expect([await s.statuses(), (await s.overview()).slots.used]).toEqual([['fixing'], 1]);
  });

  it('dispatches a job whose message was lost', async () => {
    const s = story();
    s.holdMessages = true;
    await s.confirm([A]);
    Object.assign(s, { holdMessages: false, messages: [] });
    await s.pass('5m');
    expect(s.runs).toHaveLength(1);
  });

  it('releases one that was never dispatched, and charges no attempt', async () => {
    const s = story({ maxSpawnAttempts: 1 });
    s.holdMessages = true;
    await s.confirm([A]);
    const [{ message }] = s.messages;
    await s.pass('10m');
    s.holdMessages = false;
    await s.deliver();
    expect(s.runs.map(({ id }) => id === message.job)).toEqual([false]);
    expect((await s.overview()).budget).toMatchObject({ spentTodayUsd: 0, reservedTodayUsd: 2 });
  });

  it('frees a slot that a dead process took and never used', async () => {
    const spy = spied();
    const s = storyOn(spy.store, { maxInFlight: 1, confirmCount: 1 });
    s.expectedErrors = /The process died/;
    spy.refuses = ({ data }) => String(data).includes('"job":{');
    expect((await s.call('/triage', { body: { v: 1, failures: [A] } })).code).toBe(500);
    spy.refuses = () => false;
    await s.pass('5m');
    expect(s.runs).toHaveLength(0);
    await s.pass('5m');
    expect(s.runs).toHaveLength(1);
  });
});

describe('stalled', () => {
  it('is a fixer that died without a result, charged at its reservation', async () => {
    const s = story({ maxInFlight: 1 });
    await s.confirm([A, B]);
    const run = Object.assign(await s.take(1), { alive: false });
    await s.pass();
    expect([await s.status(run.file), s.runs.length, (await s.overview()).budget.spentTodayUsd]).toEqual([
      'stalled',
      2,
      2,
    ]);
    expect((await s.call(`/jobs/${run.id}/result`, { body: { outcome: 'fixed' }, token: run.token })).code).toBe(409);
  });

  it('is a fixer past stallAfter over all its rounds, whose slot is kept until it is cancelled', async () => {
    const s = story();
    await s.confirm([A]);
    const { branch } = await s.take(1);
    await s.wait('20h');
    await s.finish(1, { outcome: 'fixed' });
    await s.drop({ branch, failure: 'ci' });
    await s.take(2);
    Object.assign(s, { cancelFails: true, expectedErrors: /The runner is down/ });
    await s.pass('4h');
    expect(await s.overview()).toMatchObject({ slots: { used: 1 }, files: [{ status: 'fixing' }] });
    s.cancelFails = false;
    await s.pass();
    expect(await s.overview()).toMatchObject({ slots: { used: 0 }, files: [{ status: 'stalled' }] });
    expect(s.runs[1].cancelled).toBe(true);
  });
});

describe('prune', () => {
  it('forgets resolved claims and debt that stopped recurring, but not the votes of a check that seldom runs', async () => {
    const s = story({ mode: 'ask' });
    await s.confirm([A]);
    await s.report([B]);
    await s.report([B]);
    await s.pass('6d');
    expect(await s.statuses()).toEqual(['resolved', 'watching']);
    await s.pass('2d');
    expect(await s.statuses()).toEqual([]);
    expect((await s.report([B])).files).toMatchObject([{ seen: 3 }]);
  });

  it('keeps a block while the file is red, and a mute for good', async () => {
    const s = story();
    await s.confirm([A]);
    await s.finish(1, { outcome: 'handback' });
    await s.report([A, B]);
    await s.act('mute', B.file);
    for (let week = 0; week < 4; week++) {
      await s.pass('6.9d');
      await s.report([A, B]);
    }
    expect([await s.statuses(), s.runs.length]).toEqual([['handed-back', 'muted'], 1]);
    await s.pass('8d');
    expect(await s.statuses()).toEqual(['muted']);
  });

  it('keeps the mute of a file that has been green for weeks', async () => {
    const s = story({ mode: 'ask' });
    await s.confirm([A]);
    await s.act('mute', A.file);
    for (let week = 0; week < 3; week++) {
      await s.report([]);
      await s.pass('8d');
    }
    expect((await s.overview()).days.at(-1).openFiles).toBe(0);
    await s.confirm([A]);
    expect(await s.statuses()).toEqual(['muted']);
  });

  it('leaves no row of a task that is over', async () => {
    const s = story();
    await s.confirm([A]);
    await s.finish(1, { outcome: 'fixed' });
    await s.report([]);
    for (const wait of ['2h', '8d', '5m']) await s.pass(wait);
    expect([await s.store.query(`task#${s.name}`), (await s.overview()).landed.length]).toEqual([[], 1]);
  });

  it('forgets a check that was renamed, but not one in a repository that is merely quiet', async () => {
    const s = story({ mode: 'ask' });
    await s.confirm([A], { check: 'old' });
    await s.report([A], { check: 'new' });
    await s.report([], { check: 'new' });
    await s.pass('8d');
    expect(await s.statuses()).toEqual(['awaiting-approval']);
    await s.report([], { check: 'new' });
    await s.pass('6h');
    expect(await s.statuses()).toEqual(['resolved']);
  });

  it('stops offering debt that is no longer reported', async () => {
    const s = story({ mode: 'ask' });
    await s.confirm([A]);
    await s.act('dismiss', A.file);
    await s.pass('8d');
    expect(await s.statuses()).toEqual(['watching']);
    await s.report([A]);
    expect(await s.statuses()).toEqual(['awaiting-approval']);
  });

  it('keeps a row until its events are published', async () => {
    const s = story({ mode: 'ask' });
    await s.confirm([A]);
    s.busIsDown = true;
    await s.report([]);
    await s.pass('8d');
    s.busIsDown = false;
    await s.pass();
    await s.pass();
    expect(
      s.events
        .filter(({ type }) => type === 'status-changed')
        .map(({ to }) => to)
        .slice(-2),
    ).toEqual(['resolved', null]);
  });

  it('never prunes an open fix', async () => {
    const s = story();
    await s.confirm([A]);
    await s.finish(1, { outcome: 'fixed' });
    await s.pass('60d');
    expect(await s.statuses()).toEqual(['ready']);
  });
});

describe('bad row', () => {
  it("replaces a file's row, and stops no other file", async () => {
    const s = story({ mode: 'ask' });
    await s.confirm([A, B]);
    await corrupt(s, { pk: `file#${s.name}`, sk: fileKey(A.file) });
    await s.pass('10m');
    expect([await s.statuses(), s.logged[0]]).toEqual([['awaiting-approval'], 'warn: A ledger row cannot be read']);
    await s.report([A, B]);
    expect(await s.statuses()).toEqual(['awaiting-approval', 'awaiting-approval']);
  });

  it('stops and pays for the fixer of a lost row before it starts another', async () => {
    const s = story();
    await s.confirm([A]);
    await s.take(1);
    await corrupt(s, { pk: `file#${s.name}`, sk: fileKey(A.file) });
    await s.report([A]);
    expect(s.runs).toHaveLength(1);
    await s.pass();
    await s.pass();
    expect([s.runs[0].cancelled, s.runs.length, (await s.overview()).budget.spentTodayUsd]).toEqual([true, 2, 2]);
  });

  it("stops and pays for the fixer of a lost task, and leaves its files to a person's retry", async () => {
    const s = story();
    await s.confirm([A]);
    await s.take(1);
    await corrupt(s, { pk: `task#${s.name}`, sk: (await s.file(A.file)).task });
    await s.pass('10m');
    const { budget, files } = await s.overview();
    expect([s.runs[0].cancelled, s.runs.length, budget.spentTodayUsd, files[0].status]).toEqual([
      true,
      1,
      2,
      'handed-back',
    ]);
    await s.act('retry', A.file);
    expect(s.runs).toHaveLength(2);
  });

  it("answers a branch whose base's history cannot be read, and excuses nothing by it", async () => {
    const s = story();
    await s.report([A], { commit: commit(1) });
    await s.report([], { commit: commit(2) });
    const [{ pk, sk }] = await s.store.query(`history#${s.name}#default`);
    await corrupt(s, { pk, sk });
    expect((await s.report([A], { branch: 'topic', commit: commit(1) })).new).toEqual([A]);
  });

  it.each(['file', 'task', 'stats'])('cancels an overdue fixer though a %s row cannot be written', async (kind) => {
    const spy = spied();
    const s = storyOn(spy.store, { mode: 'ask' });
    await s.confirm([A, B]);
    await s.act('approve', A.file);
    await s.take(1);
    await s.act('dismiss', B.file);
    const stuck = [fileKey(B.file), (await s.file(B.file)).task, s.name];
    spy.refuses = ({ pk, sk }) => pk.startsWith(kind) && stuck.includes(sk);
    s.expectedErrors = /The process died/;
    await s.pass('25h');
    expect([s.runs[0].cancelled, await s.status(A.file), s.trackers.length]).toEqual([true, 'stalled', 1]);
    expect(s.logged).toContainEqual(expect.stringMatching(/^error/));
  });

  it('still resolves a file whose evidence cannot be read', async () => {
    const s = story({ mode: 'ask' });
    await s.confirm([A]);
    await corrupt(s, { pk: `evidence#${s.name}#default`, sk: fileKey(A.file) });
    await s.report([]);
    expect(await s.status(A.file)).toBe('resolved');
  });

  it("stops starts and raises the alarm for the project's row, until resume rebuilds it", async () => {
    const s = story();
    await s.confirm([A]);
    await s.finish(1, { outcome: 'fixed', costUsd: 1 });
    await corrupt(s, { pk: 'books', sk: s.name });
    s.expectedErrors = /row cannot be read/;
    await s.confirm([A, B]);
    await s.pass();
    expect([s.runs.length, s.logged.some((line) => line.startsWith('error'))]).toEqual([1, true]);
    await s.act('resume');
    expect([s.runs.length, (await s.overview()).budget.spentTodayUsd]).toEqual([2, 1]);
  });
});

describe('tracker', () => {
  it('is rebuilt on every pass, with the fixes that landed and whether they held', async () => {
    const s = story();
    await s.confirm([A]);
    await s.finish(1, { outcome: 'fixed', costUsd: 0.25 });
    await s.report([]);
    await s.report([]);
    await s.pass();
    await s.confirm([A]);
    await s.pass();
    expect(s.trackers.map(({ landed }) => landed)).toMatchObject([[{ costUsd: 0.25, held: true }], [{ held: false }]]);
  });
});

describe('the pass', () => {
  it('fails a story in which it logs an error that nobody expected', async () => {
    const spy = spied();
    const s = storyOn(spy.store);
    spy.refuses = ({ pk }) => pk === 'stats';
    await expect(s.pass()).rejects.toThrow(/logged errors/);
  });

  it('finishes a task whose process died while it claimed its files', async () => {
    const spy = spied();
    const s = storyOn(spy.store);
    await s.report([]);
    spy.refuses = ({ sk, data }) => sk === fileKey(B.file) && String(data).includes('"forming"');
    s.expectedErrors = /The process died/;
    for (let run = 0; run < 3; run++) await s.call('/triage', { body: { v: 1, failures: [A, B] } });
    expect(s.runs).toHaveLength(0);
    spy.refuses = () => false;
    await s.pass();
    expect([s.runs.length, (await s.take(1)).files.toSorted()]).toEqual([1, [A.file, B.file]]);
  });

  it('finishes a report whose process died between two rows', async () => {
    const spy = spied();
    const s = storyOn(spy.store);
    s.expectedErrors = /The process died/;
    spy.refuses = ({ pk }) => pk.startsWith('file#');
    await s.call('/triage', { body: { v: 1, failures: [A] } });
    spy.refuses = () => false;
    await s.pass();
    expect(await s.statuses()).toEqual(['watching']);
  });

  it('finishes a clearing that an older report had taken over from a dead newer one', async () => {
    const spy = spied();
    const s = storyOn(spy.store);
    s.expectedErrors = /The process died/;
    const send = (failures, at) => s.call('/triage', { body: { v: 1, failures, commit: commit(at) } });
    await send([A], 1);
    spy.refuses = ({ pk }) => pk.startsWith('unfinished#');
    await send([], 3);
    spy.refuses = ({ pk }) => pk.startsWith('file#');
    await send([], 2);
    spy.refuses = () => false;
    await s.pass();
    expect(await s.statuses()).toEqual([]);
  });

  it('publishes, once, the changes that the bus missed', async () => {
    const s = story({ mode: 'ask' });
    s.busIsDown = true;
    await s.confirm([A]);
    s.busIsDown = false;
    await s.pass();
    await s.pass();
    expect(s.events.flatMap(({ to }) => to ?? [])).toEqual(['queued', 'awaiting-approval']);
  });

  it('writes nothing per file when there is nothing to do, nor does a report that repeats itself', async () => {
    const spy = spied();
    const s = storyOn(spy.store, { mode: 'ask' });
    await s.confirm(filesNamed('abcdefghijklmnop'));
    spy.calls = [];
    await s.report(filesNamed('abcdefghijklmnop'));
    expect(spy.calls.length).toBeLessThanOrEqual(13);
    await s.pass('11m');
    spy.calls = [];
    await s.pass();
    expect(spy.calls.filter((call) => call === 'put' || call === 'delete')).toEqual(['put']);
  });
});
