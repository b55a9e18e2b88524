import { describe, expect, it } from 'vitest';
import { runsAround } from '../../lib/core/evidence/ancestry.ts';
import { countedStore } from '../support/counted-store.ts';
import { commit, failure, START, quickStory as story, story as storyOn } from '../support/story.ts';

const A = failure('a.test.ts');
const { sha: ROOT } = commit(0);

/** A commit whose clock says `seconds`, on top of `parent`. */
const child = (parent, number, seconds = number) => ({
  sha: commit(number).sha,
  time: commit(seconds).time,
  ancestors: parent ? [parent.sha, ...parent.ancestors] : [ROOT],
});
const atTip = (head) => ({ commit: head, tip: head.sha });
const isExcused = async (s, base, more) =>
  (await s.report([A], { branch: 'topic', commit: base, ...more })).preExisting.length === 1;

describe('order', () => {
  it('goes by ancestry around a base, where racing reports were given the wrong times', () => {
    const parent = child(undefined, 1);
    const base = child(parent, 2);
    const refOf = (run, { sha, ancestors }, time) => ({ run, sha, ancestors, time, at: 0 });
    const history = [refOf('parent', parent, 3), refOf('base', base, 2), refOf('child', child(base, 3), 1)];
    expect(runsAround(base, history, START)).toMatchObject({ before: [{ run: 'parent' }], after: [{ run: 'child' }] });
  });

  it.each([
    ['the same second', 5],
    ['a later time', 900],
  ])('lets a late parent with %s clear nothing', async (_, seconds) => {
    const s = story({ mode: 'ask' });
    const parent = child(undefined, 1, seconds);
    await s.confirm([A], { commit: child(parent, 2, 5) });
    await s.report([], { commit: parent });
    expect(await s.status(A.file)).toBe('awaiting-approval');
  });

  it('is not held up by a run with a wrong time that was never written to the history', async () => {
    const s = storyOn(countedStore());
    const parent = child(undefined, 1, 900);
    s.expectedErrors = /died/;
    s.store.fails = ({ pk }) => pk.startsWith('history#');
    expect((await s.call('/triage', { body: { v: 1, failures: [A], ...atTip(parent) } })).code).toBe(500);
    s.store.fails = undefined;
    const red = child(parent, 2);
    const green = child(red, 3);
    await s.report([A], atTip(red));
    await s.report([], atTip(green));
    expect(await isExcused(s, green)).toBe(false);
  });

  it('puts a commit after its ancestors, whatever its clock says', async () => {
    const s = story();
    const parent = child(undefined, 1, 900);
    await s.report([], { commit: parent });
    await s.report([A], { commit: child(child(parent, 2), 3, -86_400) });
    expect(await s.status(A.file)).toBe('watching');
  });

  it('knows a parent from a run that still waits for its shards', async () => {
    const s = story();
    const parent = child(undefined, 1, 5);
    const shard = (index) => ({ run: 'sharded', commit: child(parent, 2, 5), shard: { index, total: 2 } });
    await s.report([A], shard(1));
    await s.report([], { commit: parent });
    await s.report([], shard(2));
    expect(await s.status(A.file)).toBe('watching');
  });

  it("puts a run before origin's head, where ancestry cannot tell", async () => {
    const s = story();
    await s.report([A], atTip(commit(2)));
    await s.report([], { commit: commit(9), tip: commit(2).sha });
    expect(await s.status(A.file)).toBe('watching');
  });

  it("puts origin's head after a commit that was given the same time", async () => {
    const s = story();
    const [parent, head] = [commit(1), { ...commit(2), time: commit(1).time }];
    await s.report([], { commit: parent });
    await s.report([A], { commit: head });
    await s.report([A], atTip(head));
    await s.report([], { commit: parent, tip: head.sha });
    expect(await s.status(A.file)).toBe('watching');
  });

  it.each([0, 1, 2, 3])(
    'finds room for a late run between two commits of one time, after %i others',
    async (others) => {
      const s = story();
      let last;
      for (let number = 1; number <= others + 1; number++) {
        last = child(last, number, 1);
        await s.report([], atTip(last));
      }
      const late = child(last, 8, 1);
      const head = child(late, 9, 1);
      await s.report([A], atTip(head));
      await s.report([], { commit: late, tip: head.sha });
      expect(await s.status(A.file)).toBe('watching');
    },
  );

  it('keeps the place of a commit that is run again, though its time has moved with the clock', async () => {
    const s = story();
    await s.report([], { commit: commit(1) });
    await s.report([A], { commit: commit(2) });
    await s.report([], { commit: { ...commit(1), time: commit(3).time } });
    expect(await s.status(A.file)).toBe('watching');
  });

  it('follows a force-push back to a red commit, and names no green commit behind it', async () => {
    const s = story();
    const red = child(undefined, 1);
    const removed = child(red, 2);
    await s.report([A], atTip(red));
    await s.report([], atTip(removed));
    await s.confirm([A], atTip(red));
    await s.report([], { commit: removed, tip: red.sha });
    expect([await s.status(A.file), (await s.take(1)).lastGreen]).toEqual(['fixing', undefined]);
  });

  it('orders fresh commits where its own clock is slow, and is not held up by one from the future', async () => {
    const s = story();
    const ahead = (number, minutes) => ({ commit: { ...commit(number), time: START / 1000 + minutes * 60 } });
    await s.report([A], ahead(2, 20));
    await s.wait('1m');
    await s.report([], ahead(1, 19));
    expect(await s.status(A.file)).toBe('watching');
    await s.report([], ahead(3, 1));
    expect(await s.status(A.file)).toBeUndefined();
  });

  it('tells apart the steps at which files went red, where every run is of one commit', async () => {
    const s = story();
    const B = failure('b.test.ts');
    await s.report([], { commit: commit(1) });
    await s.confirm([A], { commit: commit(1) });
    await s.finish(1, { outcome: 'handback' });
    await s.confirm([A, B], { commit: commit(1) });
    expect(await s.statuses()).toEqual(['handed-back', 'fixing']);
  });

  it('does not call a commit green whose red job came after the next run', async () => {
    const s = story();
    await s.report([], { run: 'matrix', commit: commit(1) });
    await s.report([A], { commit: commit(2) });
    await s.report([A], { run: 'matrix', commit: commit(1) });
    await s.report([A], { commit: commit(2) });
    expect((await s.take(1)).lastGreen).toBeUndefined();
  });
});

describe('whose fault', () => {
  it('excuses nothing by a commit that a force-push removed, even before the next run', async () => {
    const s = story();
    const good = child(undefined, 1);
    await s.report([], atTip(good));
    await s.report([A], atTip(child(good, 2)));
    expect(await isExcused(s, good, { tip: commit(2).sha })).toBe(true);
    expect(await isExcused(s, good, { tip: good.sha })).toBe(false);
  });

  it.each([1, 12])(
    'excuses nothing by %i removed commits, where what replaced them has not reported',
    async (count) => {
      const s = story({ mode: 'watch', confirmCount: 20 });
      const good = child(undefined, 1);
      await s.report([], atTip(good));
      let removed = good;
      for (let number = 2; number < 2 + count; number++) {
        removed = child(removed, number);
        await s.report([A], atTip(removed));
      }
      const [amended, next] = [child(good, 30), child(removed, 31)];
      const excused = [];
      for (const tip of [amended.sha, commit(32).sha, undefined]) excused.push(await isExcused(s, amended, { tip }));
      expect([excused, (await s.file(A.file)).seen]).toEqual([[false, false, false], count]);
      expect(await isExcused(s, next, { tip: next.sha })).toBe(true);
    },
  );

  it('still excuses the debt of today to a branch whose own base was removed', async () => {
    const s = story();
    const fork = child(undefined, 1);
    const [removed, red] = [child(fork, 2), child(fork, 3)];
    await s.report([], atTip(removed));
    await s.report([A], atTip(red));
    expect(await isExcused(s, removed, { tip: commit(4).sha })).toBe(true);
    expect(await isExcused(s, child(removed, 5), { tip: red.sha })).toBe(true);
  });

  it('finds a base whose run was cancelled by its descendant, whatever time it is given', async () => {
    const s = story();
    const red = child(undefined, 1);
    const fix = child(red, 2);
    await s.report([A], { commit: red });
    await s.report([], { commit: child(fix, 3) });
    await s.report([A], { commit: commit(4) });
    await s.report([], { commit: commit(6) });
    expect(await isExcused(s, { sha: fix.sha, time: commit(4).time })).toBe(false);
  });

  it('finds a base behind more runs than are read at once', async () => {
    const s = story({ mode: 'watch' });
    for (let number = 2; number < 130; number += 2) await s.report(number <= 4 ? [A] : [], { commit: commit(number) });
    const excused = [];
    for (const base of [2, 3, 5]) excused.push(await isExcused(s, commit(base)));
    expect(excused).toEqual([true, true, false]);
  });

  it('excuses no run by itself, nor by those that followed it', async () => {
    const s = story();
    await s.report([], { commit: commit(1) });
    await s.report([A], { run: 'broke', commit: commit(2) });
    await s.report([A], { run: 'next', commit: commit(3) });
    const ask = (run, at) =>
      s.ok('/classify', { body: { v: 1, failures: [A], commit: commit(at) }, headers: { 'x-master-debt-run': run } });
    expect([(await ask('broke', 2)).new, (await ask('next', 3)).new]).toEqual([[A], []]);
  });

  it('judges a branch that is aimed elsewhere by its merge base alone, and takes no vote from it', async () => {
    const s = story();
    const green = child(undefined, 1);
    const red = child(green, 2);
    await s.report([], { commit: green });
    await s.report([A], { commit: red });
    const excused = [];
    for (const base of [green, child(green, 8), commit(9), undefined, red, child(red, 7)]) {
      excused.push(await isExcused(s, base, { target: 'release' }));
    }
    expect([excused, (await s.file(A.file)).seen]).toEqual([[false, false, false, false, true, true], 1]);
  });
});
