import { describe, expect, it } from 'vitest';
import { commit, filesNamed, quickStory as story } from '../support/story.ts';

const [A, B] = filesNamed('ab');
const head = (number) => `${number}`.padStart(40, 'e');

/** A story whose first fix is ready, on a forge that shows `forge.state` and records what it is told. */
async function withFix(settings, result) {
  const forge = {
    state: { state: 'open', head: head(1), base: 'ba5e' },
    told: [],
    inspect: async () => forge.state,
    putBack: async () => forge.told.push('put back') > 0,
    comment: async (_, { text }) => void forge.told.push(text),
    setDraft: async (_, draft) => void forge.told.push(`draft: ${draft}`),
    retire: async (_, reason) => void forge.told.push(`retired: ${reason}`),
  };
  const s = story({ forge, ...settings });
  await s.confirm([A], { commit: commit(1) });
  await s.act('approve', A.file);
  const { branch } = await s.finish(1, { outcome: 'fixed', headAfter: head(1), costUsd: 0, ...result });
  const drop = (more) =>
    Object.assign(forge.state, { drop: { id: 'checks', failure: 'ci / test', blamed: true, ...more } });
  return { s, forge, branch, drop };
}

describe('a follow-up round', () => {
  it('needs no new approval, keeps its place, and is told what dropped it', async () => {
    const { s, branch } = await withFix({ mode: 'ask', maxInFlight: 1 });
    await s.act('pause');
    await s.confirm([A, B]);
    await s.act('approve', B.file);
    await s.drop({ branch, failure: 'ci / lint', log: 'unused import' });
    await s.act('resume');
    expect(await s.take(2)).toMatchObject({
      branch,
      round: 2,
      brief: expect.stringMatching(/ci \/ lint[\s\S]*unused import/),
    });
  });

  it('is one round for one drop seen both ways, and puts the fix back', async () => {
    const { s, forge, branch, drop } = await withFix();
    drop();
    await s.pass();
    await s.drop({ branch, id: 'from the gate' });
    forge.state = { state: 'open', head: head(2), base: 'ba5e' };
    await s.finish(2, { outcome: 'fixed', headBefore: head(1), headAfter: head(2) });
    await s.drop({ branch, id: 'from the gate' });
    await s.pass();
    expect([s.runs.length, forge.told]).toEqual([2, ['put back']]);
    expect((await s.file(A.file)).rounds.map(({ failure }) => failure)).toEqual([
      'works: a.test.ts is broken',
      'ci / test',
    ]);
  });

  it('is not started for a head that is no longer current', async () => {
    const { s, branch } = await withFix();
    expect((await s.drop({ branch, head: head(0) })).ignored).toMatch(/no longer current/);
    expect(await s.status(A.file)).toBe('ready');
  });

  it('is repeated with the same drop after a runner error', async () => {
    const { s, branch } = await withFix();
    await s.drop({ branch, conflictWith: 'abc123' });
    await s.finish(2, { outcome: 'error', costUsd: 0 });
    await s.wait('31s');
    await s.finish(3, { outcome: 'merged', failure: 'its own words' });
    expect((await s.file(A.file)).rounds[1].failure).toBe('merge conflict with abc123');
  });

  it('is replaced, and judged again, when its job is collected again', async () => {
    const { s, branch } = await withFix();
    await s.drop({ branch, failure: 'ci' });
    await s.finish(2, { outcome: 'unchanged', costUsd: 1 });
    await s.finish(2, { outcome: 'fixed', costUsd: 1 });
    expect(await s.file(A.file)).toMatchObject({ status: 'ready', spentUsd: 1, rounds: [{}, { outcome: 'fixed' }] });
  });

  it('names the stop rule and lists the rounds on the pull request', async () => {
    const { s, forge, branch } = await withFix();
    await s.drop({ branch, failure: 'ci' });
    await s.finish(2, { outcome: 'unchanged' });
    await s.pass();
    expect(forge.told).toEqual([
      expect.stringMatching(/"unchanged"[\s\S]*Round 1: fixed[\s\S]*Round 2: unchanged \(ci\)/),
    ]);
  });
});

describe('a drop that is not the fault of the fix', () => {
  it('is put back with no round, once per head and base', async () => {
    const { s, forge, drop } = await withFix();
    drop({ blamed: false });
    for (const base of ['ba5e', 'ba5e', 'ba5e2', 'ba5e2']) {
      forge.state.base = base;
      await s.pass();
    }
    expect([s.runs.length, forge.told, await s.status(A.file)]).toEqual([1, ['put back', 'put back'], 'ready']);
  });

  it.each([
    ['other known debt', [B], 1],
    ['that and its own file', [B, A], 2],
    ['something new', [{ ...B, name: 'new' }], 2],
  ])('is told from the branch failing on %s', async (_, failures, jobs) => {
    const { s, branch, drop } = await withFix();
    await s.report([A, B]);
    await s.report(failures, { branch });
    drop({ redOnBase: true });
    await s.pass();
    expect(s.runs).toHaveLength(jobs);
  });
});

describe('a retry', () => {
  const handedBack = async (settings) => {
    const fix = await withFix(settings);
    await fix.s.drop({ branch: fix.branch, failure: 'e2e' });
    await fix.s.finish(2, { outcome: 'handback' });
    fix.forge.told.length = 0;
    return fix;
  };

  it('goes on from the branch, the rounds and the drop, under the same approval', async () => {
    const { s, forge, branch } = await handedBack({ mode: 'ask' });
    await s.act('retry', A.file, { note: 'Use the fake clock.' });
    await s.pass();
    expect(await s.take(3)).toMatchObject({ branch, round: 3, drop: { failure: 'e2e' }, note: 'Use the fake clock.' });
    expect(forge.told).toEqual([]);
  });

  it('closes the fix and starts anew with `fresh`', async () => {
    const { s, forge, branch } = await handedBack();
    await s.act('retry', A.file, { fresh: true, note: 'Leave the parser alone.' });
    expect(await s.take(3)).toMatchObject({ round: 1, note: 'Leave the parser alone.' });
    expect(s.runs[2].branch).not.toBe(branch);
    expect([forge.told, (await s.file(A.file)).spentUsd]).toEqual([[expect.stringMatching(/retired: .*fresh/)], 0]);
  });

  it('starts anew where a person has closed the fix', async () => {
    const { s, forge } = await withFix();
    forge.state = { state: 'closed' };
    await s.pass();
    await s.act('retry', A.file);
    expect((await s.take(2)).round).toBe(1);
  });
});

describe('a doubted fix', () => {
  const proof = (...messages) => ({
    steps: [],
    doubts: messages.map((message) => ({ rule: 'old-tests', message })),
    question: 'Was that meant?',
  });
  const doubted = (settings) => withFix(settings, { proof: proof('changed') });

  it('asks its question, frees its slot, and counts as an open fix', async () => {
    const { s, forge, branch } = await doubted({ maxOpenFixes: 1 });
    await s.confirm([A, B]);
    await s.drop({ branch });
    expect(await s.overview()).toMatchObject({
      slots: { used: 0 },
      files: [
        { status: 'needs-decision', reason: 'Was that meant?', actions: ['accept', 'retry', 'mute'] },
        { status: 'queued', reason: expect.stringMatching(/maxOpenFixes/) },
      ],
    });
    expect(forge.told).toEqual(['draft: true']);
  });

  it.each([
    ['`accept`', ({ s }) => s.act('accept', A.file)],
    ['marking the draft ready', ({ forge }) => Object.assign(forge.state, { draft: false })],
    ['merging it', ({ forge }) => Object.assign(forge, { state: { state: 'merged', commitTime: 1 } })],
  ])('is accepted by %s', async (_, accept) => {
    const fix = await doubted();
    await accept(fix);
    await fix.s.pass();
    expect(await fix.s.status(A.file)).toBe('ready');
  });

  it('is not accepted by a pull request that we have failed to make a draft', async () => {
    const { s, forge, branch } = await withFix();
    Object.assign(forge, {
      state: { ...forge.state, draft: false },
      setDraft: () => Promise.reject(new Error('No drafts.')),
    });
    await s.drop({ branch, failure: 'e2e' });
    s.holdMessages = true;
    await s.finish(2, { outcome: 'fixed', proof: proof('changed') });
    s.expectedErrors = /No drafts/;
    await s.pass();
    expect(await s.status(A.file)).toBe('needs-decision');
  });

  it.each([
    ['a proved fix', { outcome: 'fixed', proof: proof() }, 'ready'],
    ['a round that proves nothing', { outcome: 'merged' }, 'needs-decision'],
  ])('is sent back, and after %s is judged anew', async (_, result, status) => {
    const { s } = await doubted();
    await s.act('retry', A.file, { note: 'No.' });
    await s.finish(2, result);
    expect(await s.status(A.file)).toBe(status);
  });

  it('can still be accepted after the round that it was sent back for has stopped', async () => {
    const { s } = await doubted();
    await s.act('retry', A.file);
    await s.finish(2, { outcome: 'unchanged' });
    expect((await s.act('accept', A.file)).json.status).toBe('ready');
  });

  it('asks about each doubt once', async () => {
    const { s, branch } = await doubted();
    await s.act('accept', A.file);
    const statuses = [];
    for (const [index, doubts] of [['changed'], ['changed', 'another']].entries()) {
      await s.drop({ branch, failure: `check ${index}` });
      await s.finish(index + 2, { outcome: 'fixed', proof: proof(...doubts) });
      statuses.push(await s.status(A.file));
    }
    expect(statuses).toEqual(['ready', 'needs-decision']);
  });
});

describe('the end of a fix', () => {
  it.each(['ready', 'handed-back'])('does not come with one lucky pass while it is %s', async (status) => {
    const { s, forge, branch } = await withFix();
    if (status === 'handed-back') await s.drop({ branch }).then(() => s.finish(2, { outcome: 'handback' }));
    const jobs = s.runs.length;
    await s.report([]);
    await s.pass('20m');
    await s.confirm([A]);
    await s.pass('2h');
    expect([await s.file(A.file), s.runs.length]).toMatchObject([{ status, branch }, jobs]);
    expect(forge.told.join()).not.toMatch(/retired/);
  });

  it('does not come with a later round that cannot reproduce the debt', async () => {
    const { s, forge, branch } = await withFix();
    await s.drop({ branch, conflictWith: 'abc123' });
    await s.finish(2, { outcome: 'nothing-to-fix' });
    await s.pass('2h');
    expect(await s.file(A.file)).toMatchObject({ status: 'handed-back', branch });
    expect(forge.told.join()).not.toMatch(/retired/);
  });

  it.each(['ready', 'handed-back'])(
    'is counted at once when it lands from %s, though its file soon goes red',
    async (status) => {
      const { s, forge, branch } = await withFix();
      if (status === 'handed-back') await s.drop({ branch }).then(() => s.finish(2, { outcome: 'handback' }));
      forge.state = { state: 'merged', commitTime: commit(5).time };
      await s.report([], { commit: commit(5) });
      expect((await s.overview()).landed).toMatchObject([{ file: A.file, held: true }]);
      await s.confirm([A], { commit: commit(6) });
      expect(await s.overview()).toMatchObject({
        landed: [{ held: false }],
        files: [{ status: 'fixing', spentUsd: 0 }],
      });
    },
  );

  it('is a hand-back when a person closes it', async () => {
    const { s, forge } = await withFix();
    forge.state = { state: 'closed' };
    await s.pass();
    expect(await s.file(A.file)).toMatchObject({ status: 'handed-back', reason: expect.stringMatching(/closed/) });
  });

  it('is a hand-back when it merged and later commits, not earlier ones, still fail', async () => {
    const { s, forge } = await withFix();
    forge.state = { state: 'merged', commitTime: commit(5).time };
    await s.pass();
    await s.confirm([A], { commit: commit(4) });
    expect([await s.status(A.file), forge.told]).toEqual(['ready', ['retired: It has landed.']]);
    await s.confirm([A], { commit: commit(6) });
    expect(await s.file(A.file)).toMatchObject({ status: 'handed-back', reason: expect.stringMatching(/merged/) });
  });

  it('is counted as landed by the pass that sees the merge, and its branch is no longer shown', async () => {
    const { s, forge } = await withFix();
    forge.state = { state: 'merged', commitTime: commit(5).time };
    await s.report([]);
    await s.pass('1m');
    const { landed, files } = await s.overview();
    expect([landed.length, files[0].branch]).toEqual([1, undefined]);
  });

  it('frees the file for its next failure once it has merged', async () => {
    const { s, forge } = await withFix();
    forge.state = { state: 'merged', commitTime: commit(5).time };
    await s.pass();
    await s.confirm([{ ...A, name: 'next' }], { commit: commit(5) });
    expect(s.runs).toHaveLength(2);
  });

  it('is a hand-back, not a second fix, when a very late job undoes the clearing', async () => {
    const { s } = await withFix();
    await s.report([], { run: 'matrix' });
    await s.pass('1h');
    await s.report([A], { run: 'matrix' });
    expect([await s.status(A.file), s.runs.length]).toEqual(['handed-back', 1]);
  });

  it('is a closed pull request, after a second green run, when the debt goes by other means', async () => {
    const { s, forge } = await withFix();
    await s.report([]);
    await s.pass('30m');
    expect(forge.told).toEqual([]);
    await s.report([]);
    await s.pass();
    expect(forge.told).toEqual([expect.stringMatching(/retired: .*gone from the default branch/)]);
    expect((await s.overview()).landed).toEqual([]);
  });
});
