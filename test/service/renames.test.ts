import { describe, expect, it } from 'vitest';
import { countedStore } from '../support/counted-store.ts';
import { commit, failure, quickStory as story, story as storyOn } from '../support/story.ts';

const OLD = failure('test/CartTest.java', { name: 'CartTest › totals' });
const NEW = failure('test/BasketTest.java', { name: 'BasketTest › totals' });
const BETWEEN = failure('test/BagTest.java', { name: 'BagTest › totals' });
const renames = [{ from: OLD.file, to: NEW.file }];
const files = async (s) => (await s.overview()).files.map(({ file, status }) => `${file} ${status}`);

describe('renames', () => {
  it('keep the votes', async () => {
    const s = story();
    await s.report([OLD]);
    await s.report([NEW], { renames });
    await s.report([NEW], { renames });
    expect(await files(s)).toEqual([`${NEW.file} fixing`]);
  });

  it('keep a mute, also of a file that passes, and move it once', async () => {
    const s = story();
    await s.report([OLD]);
    await s.act('mute', OLD.file);
    await s.report([]);
    await s.report([], { renames });
    await s.confirm([NEW]);
    expect(await files(s)).toEqual([`${NEW.file} muted`]);
    await s.act('unmute', NEW.file);
    await s.report([NEW], { renames });
    expect(await files(s)).toEqual([`${NEW.file} fixing`]);
  });

  it('keep a block and its spending, which a retry of the new name lifts', async () => {
    const s = story();
    await s.confirm([OLD]);
    await s.finish(1, { outcome: 'handback', costUsd: 1 });
    await s.confirm([NEW], { renames });
    await s.pass();
    expect([(await s.overview()).files, s.runs.length]).toMatchObject([[{ status: 'handed-back', spentUsd: 1 }], 1]);
    await s.act('retry', NEW.file);
    expect(await s.take(2)).toMatchObject({ files: [NEW.file], failures: [NEW] });
  });

  it.each([
    ['old', [OLD], {}],
    ['new', [NEW], { renames }],
  ])(
    'keep a block when a late run with the %s name comes between the renaming run and its move',
    async (_, late, more) => {
      const store = countedStore();
      const s = storyOn(store);
      await s.confirm([OLD], { commit: commit(1) });
      await s.finish(1, { outcome: 'handback', costUsd: 1 });
      s.expectedErrors = /died/;
      store.fails = ({ pk }) => pk.startsWith('task#');
      const body = { v: 1, failures: [NEW], renames, commit: commit(3) };
      expect((await s.call('/triage', { body })).code).toBe(500);
      store.fails = undefined;
      await s.report(late, { ...more, commit: commit(2) });
      await s.confirm([NEW], { renames, commit: commit(4) });
      expect([await files(s), s.runs.length]).toEqual([[`${NEW.file} handed-back`], 1]);
    },
  );

  it('keep a block when a run from before a partial one that renames is repeated', async () => {
    const s = story();
    await s.confirm([OLD], { commit: commit(1) });
    await s.finish(1, { outcome: 'handback', costUsd: 1 });
    await s.report([OLD], { run: 'before', commit: commit(2) });
    await s.report([NEW], { renames, partial: true, commit: commit(3) });
    await s.report([OLD], { run: 'before', commit: commit(2) });
    expect(await s.status(NEW.file)).toBe('handed-back');
  });

  it('keep a waiting fix, while a slower check still reports the old name', async () => {
    const s = story();
    for (let run = 0; run < 3; run++) for (const check of ['quick', 'slow']) await s.report([OLD], { check });
    await s.finish(1, { outcome: 'fixed' });
    await s.confirm([NEW], { check: 'quick', renames });
    await s.report([OLD], { check: 'slow' });
    await s.confirm([NEW], { check: 'slow', renames });
    await s.pass('2h');
    expect([await files(s), s.runs.length]).toEqual([[`${NEW.file} ready`], 1]);
  });

  it.each([
    ['a mute', (s) => s.report([OLD], { check: 'slow' }).then(() => s.act('mute', OLD.file)), 0],
    ['a running fixer', (s) => s.confirm([OLD], { check: 'slow' }), 1],
  ])('keep %s from a check that is the first to report them', async (_, before, fixers) => {
    const s = story();
    await before(s);
    await s.confirm([failure(NEW.file, { kind: 'lint', name: 'unused' })], { check: 'quick', renames });
    await s.pass();
    expect(s.runs).toHaveLength(fixers);
  });

  it('keep a file in the fix that was begun under its old name', async () => {
    const s = story();
    const other = failure('test/OtherTest.java');
    await s.report([]);
    await s.confirm([other, OLD]);
    await s.take(1);
    await s.report([other, BETWEEN], { renames: [{ from: OLD.file, to: BETWEEN.file }] });
    await s.report([other, NEW], { renames: [{ from: BETWEEN.file, to: NEW.file }] });
    await s.finish(1, { outcome: 'fixed', repairs: [other.file, OLD.file] });
    expect([(await files(s)).sort(), s.runs.length]).toEqual([[`${NEW.file} ready`, `${other.file} ready`], 1]);
  });

  it('are followed along a chain, and not round a circle', async () => {
    const s = story();
    const along = (...all) => all.slice(1).map(({ file }, index) => ({ from: all[index].file, to: file }));
    await s.report([OLD]);
    await s.report([OLD], { renames: along(OLD, BETWEEN, OLD) });
    await s.report([NEW], { renames: along(OLD, BETWEEN, NEW) });
    expect(await files(s)).toEqual([`${NEW.file} fixing`]);
  });

  it("of all a task's files cost writes in proportion to them", async () => {
    const writesFor = async (count) => {
      const s = storyOn(countedStore());
      const inFolder = (folder) =>
        Array.from({ length: count }, (_, index) => failure(`${folder}/${'a'.repeat(index + 1)}.ts`));
      const [before, after] = [inFolder('old'), inFolder('new')];
      await s.report([]);
      await s.confirm(before);
      await s.finish(1, { outcome: 'fixed', repairs: before.map(({ file }) => file) });
      const renames = before.map(({ file }, index) => ({ from: file, to: after[index].file }));
      const { writes } = await s.store.during(() => s.report(after, { renames }));
      expect((await files(s)).sort()).toEqual(after.map(({ file }) => `${file} ready`).sort());
      return writes;
    };
    expect(await writesFor(20)).toBeLessThanOrEqual(4 * (await writesFor(5)));
  });

  it('keep a flaky test known', async () => {
    const s = story();
    await s.report([], { passedOnRetry: [OLD] });
    await s.report([], { renames });
    expect((await s.overview()).flaky).toMatchObject([{ file: NEW.file, name: NEW.name }]);
    expect((await s.report([NEW], { branch: 'topic' })).flaky).toEqual([NEW]);
  });

  it.each([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14])('lose nothing where write %i fails', async (nth) => {
    const s = story();
    s.expectedErrors = /./;
    await s.confirm([OLD]);
    await s.finish(1, { outcome: 'handback' });
    const { put, delete: remove } = s.store;
    let writes = 0;
    const failing = (write) => (item, expected) =>
      ++writes === nth ? Promise.reject(new Error('Throttled')) : write(item, expected);
    Object.assign(s.store, { put: failing(put), delete: failing(remove) });
    await s.call('/triage', { body: { v: 1, failures: [NEW], renames } });
    Object.assign(s.store, { put, delete: remove });
    await s.pass();
    await s.confirm([NEW], { renames });
    expect([await files(s), s.runs.length]).toEqual([[`${NEW.file} handed-back`], 1]);
  });

  it("are not a branch's to make", async () => {
    const s = story();
    await s.report([OLD]);
    await s.report([NEW], { branch: 'topic', renames });
    expect(await files(s)).toEqual([`${OLD.file} watching`]);
  });
});
