import { describe, expect, it } from 'vitest';
import { useStories } from '../support/dynalite.ts';
import { commit, filesNamed } from '../support/story.ts';

const story = useStories();
const [A, B] = filesNamed('ab');
const head = (number) => `${number}`.padStart(40, 'e');

/** A story whose first fix is ready, on a forge that shows `forge.state` and records what it is told. */
async function withFix(settings) {
  const forge = {
    state: { state: 'open', head: head(1), base: 'ba5e' },
    told: [],
    inspect: async () => forge.state,
    putBack: async () => forge.told.push('put back') > 0,
    comment: async (_, { text }) => void forge.told.push(text),
    retire: async (_, reason) => void forge.told.push(`retired: ${reason}`),
  };
  const s = story({ forge, ...settings });
  await s.confirm([A], { commit: commit(1) });
  await s.act('approve', A.file);
  const { branch } = await s.finish(1, { outcome: 'fixed', headAfter: head(1), costUsd: 0 });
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

describe('the end of a fix', () => {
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

  it('is a closed pull request, a pass later, when the debt goes by other means', async () => {
    const { s, forge } = await withFix();
    await s.report([]);
    await s.pass('1m');
    expect(forge.told).toEqual([]);
    await s.pass();
    await s.pass();
    expect(forge.told).toEqual([expect.stringMatching(/retired: .*gone from the default branch/)]);
    expect((await s.overview()).landed).toEqual([]);
  });
});
