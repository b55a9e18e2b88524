import { describe, expect, it } from 'vitest';
import { checkPath } from '../../lib/protocol/failure.ts';
import { commit, failure, quickStory as story } from '../support/story.ts';

const A = failure('a.test.ts');
const A2 = failure('a.test.ts', { name: 'also works' });
const B = failure('b.test.ts');
const seen = async (s, file = A.file) => (await s.file(file))?.seen;
const names = (failures) => failures.map(({ name }) => name);

describe('identity', () => {
  it('ignores lines, colours, numbers and the order of failures', async () => {
    const s = story();
    await s.report([{ ...A, message: 'port 4001 refused', line: 1 }, A2]);
    await s.report([A2, { ...A, message: '\u001b[31mport 52 refused\u001b[0m\n  at other place', line: 9 }]);
    expect(await seen(s)).toBe(2);
  });

  it('tells kinds, names and messages apart', async () => {
    for (const variant of [{ ...A, kind: 'lint' }, A2, { ...A, message: 'another thing' }]) {
      const s = story();
      await s.report([A]);
      await s.report([variant]);
      expect(await seen(s)).toBe(1);
    }
  });

  it('is not changed by another copy of the same failure', async () => {
    const s = story();
    await s.report([A]);
    await s.report([A, A]);
    expect(await s.file(A.file)).toMatchObject({ seen: 2, failureCount: 2 });
  });
});

describe('durable', () => {
  it('spends nothing until the third run', async () => {
    const s = story();
    await s.report([A]);
    const { files } = await s.report([A]);
    expect(files).toMatchObject([{ file: A.file, status: 'watching', seen: 2 }]);
    expect(await s.overview()).toMatchObject({ slots: { used: 0 }, budget: { reservedTodayUsd: 0 } });
    expect((await s.report([A])).files).toMatchObject([{ status: 'fixing', seen: 3 }]);
  });

  it('restarts the count when the fingerprint changes, or the file passes', async () => {
    const s = story();
    for (const failures of [[A], [A], [A, A2], [A], [A], [], [A], [A]]) await s.report(failures);
    expect([await seen(s), s.runs.length]).toEqual([2, 0]);
  });

  it('lets debt that was only watched disappear', async () => {
    const s = story();
    await s.report([A]);
    await s.report([]);
    expect(await s.statuses()).toEqual([]);
  });
});

describe('one run, one vote', () => {
  it('counts retries, attempts, shards and pages once', async () => {
    const s = story();
    for (const more of [{}, {}, { attempt: 2 }]) await s.report([A], { run: 'one', ...more });
    for (const index of [1, 2]) await s.report([A], { run: 'two', shard: { index, total: 2 } });
    expect(await seen(s)).toBe(2);
  });

  it('adds up the jobs of runs that overlap', async () => {
    const s = story();
    for (const part of [[A], [A2]]) for (const run of ['r1', 'r2']) await s.report(part, { run });
    expect(await s.file(A.file)).toMatchObject({ seen: 2, failureCount: 2 });
  });

  it('judges pages together, in any order, once all are in', async () => {
    const s = story();
    await s.report([A, A2]);
    await s.report([A2], { run: 'paged', page: { index: 2, total: 2 } });
    expect(await s.file(A.file)).toMatchObject({ seen: 1, failureCount: 2 });
    await s.report([A], { run: 'paged', page: { index: 1, total: 2 } });
    expect(await seen(s)).toBe(2);
  });

  it('lets a later attempt replace only the shards that it ran again', async () => {
    const s = story();
    await s.report([A], { run: 'r', shard: { index: 1, total: 2 } });
    await s.report([B], { run: 'r', shard: { index: 2, total: 2 } });
    await s.report([], { run: 'r', shard: { index: 2, total: 2 }, attempt: 2 });
    await s.report([B, A2], { run: 'r', shard: { index: 2, total: 2 } });
    expect((await s.overview()).files).toMatchObject([{ file: A.file, failureCount: 1 }]);
  });

  it('undoes a clearing, votes and claim included', async () => {
    const s = story({ mode: 'ask' });
    await s.confirm([A]);
    const { claim } = await s.file(A.file);
    await s.report([], { run: 'matrix' });
    expect(await s.status(A.file)).toBe('resolved');
    await s.report([A], { run: 'matrix' });
    expect(await s.file(A.file)).toMatchObject({ status: 'awaiting-approval', seen: 3, claim });
  });

  it('counts runs whose green jobs all come before their red ones', async () => {
    const s = story();
    for (const part of [[], [A]]) for (const run of ['r1', 'r2', 'r3']) await s.report(part, { run });
    expect(await s.status(A.file)).toBe('fixing');
  });

  it('learns how late the red job comes, and waits that out before it cancels', async () => {
    const s = story();
    for (const run of ['r1', 'r2', 'r3', 'r4', 'r5']) {
      await s.report([], { run });
      await s.pass('20m');
      await s.report([A], { run });
      if (s.runs.length > 0) await s.take(1);
    }
    expect(s.runs).toMatchObject([{ alive: true }]);
  });

  it('undoes a clearing when a job of the run turns out to have stopped early', async () => {
    const s = story();
    await s.report([A]);
    await s.report([], { run: 'matrix' });
    await s.report([], { run: 'matrix', partial: true });
    expect(await seen(s)).toBe(1);
  });

  it('cancels a fixer only in a later pass', async () => {
    const s = story();
    await s.confirm([A]);
    await s.take(1);
    await s.report([]);
    await s.pass('1m');
    expect(s.runs[0].alive).toBe(true);
    await s.pass('5m');
    expect(s.runs[0].cancelled).toBe(true);
    expect(await s.overview()).toMatchObject({ slots: { used: 0 }, files: [{ status: 'resolved' }] });
  });

  it("counts runs on the fixers' own branches for nothing", async () => {
    const s = story();
    await s.report([A]);
    expect((await s.report([A], { branch: 'master-debt/a' })).preExisting).toHaveLength(1);
    expect(await seen(s)).toBe(1);
  });
});

describe('per check', () => {
  it('does not add up the votes of two checks', async () => {
    const s = story();
    for (const check of ['linux', 'mac', 'linux', 'mac']) await s.report([A], { check });
    expect(await s.file(A.file)).toMatchObject({ status: 'watching', seen: 2, failureCount: 1 });
  });

  it('keeps a file open while any is red, though its row lists only 60', async () => {
    const s = story({ mode: 'ask', confirmCount: 1 });
    const checks = Array.from({ length: 63 }, (_, index) => `leg ${index}`);
    for (const check of checks) await s.report([A], { check });
    for (const check of checks.slice(1).reverse()) {
      await s.report([], { check });
      expect(await s.status(A.file)).not.toBe('resolved');
    }
    await s.report([A], { check: checks[0] });
    expect((await s.file(A.file)).checks).toMatchObject([{ check: checks[0] }]);
    await s.report([], { check: checks[0] });
    expect(await s.status(A.file)).toBe('resolved');
  });

  it('offers the debt of a check that runs every eight days, and pays for it once', async () => {
    const s = story();
    for (let run = 0; run < 7; run++) {
      await s.report([A], { check: 'slow' });
      if (run === 2) await s.finish(1, { outcome: 'handback' });
      await s.wait('7.95d');
      await s.report([], { check: 'quick' });
      await s.pass();
    }
    expect([await s.status(A.file), s.runs.length]).toEqual(['handed-back', 1]);
  });

  it("gives a removed check's card to live debt, and lets no branch bring its debt back", async () => {
    const s = story({ mode: 'ask', maxOpenCards: 1 });
    await s.confirm([A], { check: 'removed' });
    await s.wait('8d');
    await s.confirm([B]);
    await s.pass();
    expect(await s.statuses()).toEqual(['watching', 'awaiting-approval']);
    await s.report([A], { check: 'removed', branch: 'old' });
    await s.pass();
    expect(await s.status(A.file)).toBe('watching');
    await s.pass('8d');
    await s.report([A], { check: 'removed', branch: 'old' });
    expect(await s.status(A.file)).toBeUndefined();
  });

  it('has one task for all the checks that show the debt, resolved when none lists the file', async () => {
    const s = story({ mode: 'ask' });
    await s.confirm([A], { check: 'unit' });
    const { claim } = await s.file(A.file);
    await s.confirm([A], { check: 'second' });
    await s.report([], { check: 'unit' });
    expect(await s.file(A.file)).toMatchObject({ status: 'awaiting-approval', claim });
    await s.report([], { check: 'second' });
    expect(await s.status(A.file)).toBe('resolved');
  });
});

describe('no file', () => {
  const RED = { kind: 'build', file: checkPath('e2e'), name: 'exit code 124', message: 'Timed out' };

  it('is debt of the check, which excuses no branch', async () => {
    const s = story({ mode: 'ask' });
    await s.confirm([RED], { check: 'e2e', partial: true });
    expect((await s.overview()).redChecks).toEqual([{ check: 'e2e', status: 'awaiting-approval', seen: 3 }]);
    expect((await s.report([RED], { check: 'e2e', branch: 'topic' })).new).toEqual([RED]);
    await s.report([], { check: 'e2e' });
    expect((await s.overview()).redChecks).toEqual([]);
  });
});

describe('proof to resolve', () => {
  it.each([
    ['a partial report', { partial: true, passed: [B.file] }],
    ['a branch', { branch: 'topic' }],
    ['a missing shard', { shard: { index: 1, total: 2 } }],
    ['a missing page', { page: { index: 2, total: 2 } }],
    ['a skipped test', { skipped: [{ file: A.file, name: 'cart › works' }] }],
    ['a skipped group', { skipped: [{ name: 'cart' }] }],
    ['a skipped file', { skipped: [{ file: A.file }] }],
  ])('is not given by %s', async (_, more) => {
    const s = story();
    await s.report([{ ...A, name: 'cart › works' }]);
    await s.report([], more);
    await s.pass('1h');
    expect(await seen(s)).toBe(1);
  });

  it.each([
    ['an empty report', {}],
    ['a partial report that passed the file', { partial: true, passed: [A.file] }],
    ['a report that skips other tests', { skipped: [{ file: A.file, name: 'slow' }, { file: B.file }] }],
  ])('is given by %s', async (_, more) => {
    const s = story({ mode: 'ask' });
    await s.confirm([A]);
    await s.report([], more);
    expect(await s.status(A.file)).toBe('resolved');
  });

  it('is not given for one test by a run that stopped at another in its file', async () => {
    const s = story();
    await s.report([A, A2]);
    await s.report([A], { partial: true });
    expect(await s.file(A.file)).toMatchObject({ seen: 2, failureCount: 2 });
  });

  it('keeps the fingerprint when one of two failing tests is skipped', async () => {
    const s = story();
    await s.report([A, A2]);
    await s.report([A], { skipped: [{ file: A.file, name: A2.name }] });
    expect(await s.file(A.file)).toMatchObject({ seen: 2, failureCount: 2 });
  });

  it('counts the failures of a run whose last shard never comes, in a later pass', async () => {
    const s = story();
    await s.report([A], { shard: { index: 1, total: 2 } });
    await s.pass('5m');
    expect(await s.statuses()).toEqual([]);
    await s.pass('6m');
    expect(await seen(s)).toBe(1);
  });
});

describe('order', () => {
  it('lets an older commit neither open, change nor clear', async () => {
    const s = story();
    await s.report([A], { commit: commit(5) });
    for (const failures of [[B], [A2]]) await s.report(failures, { commit: commit(4) });
    expect((await s.overview()).files).toMatchObject([{ file: A.file, seen: 1, failures: [{ name: A.name }] }]);
  });

  it('lets an older commit vote for debt that is still open, but not for debt that came back', async () => {
    const s = story();
    for (const [failures, at] of [
      [[A], 2],
      [[], 3],
      [[A], 6],
      [[A], 5],
      [[A], 1],
    ])
      await s.report(failures, { commit: commit(at) });
    expect(await seen(s)).toBe(2);
  });

  it('gives a tie to the later arrival, and not to a repeat of the earlier', async () => {
    const s = story();
    await s.report([A], { run: 'red', commit: commit(1) });
    await s.report([], { commit: commit(1) });
    await s.report([A], { run: 'red', commit: commit(1) });
    expect(await s.statuses()).toEqual([]);
  });

  it('is not fooled by a newer report that changed nothing', async () => {
    const s = story({ mode: 'ask' });
    await s.confirm([A], { commit: commit(1) });
    await s.report([A], { run: 'old', commit: commit(2) });
    await s.report([A], { commit: commit(3) });
    await s.report([], { run: 'old', commit: commit(2), attempt: 2 });
    expect(await s.status(A.file)).toBe('awaiting-approval');
  });

  it('keeps the votes when a pass is overtaken by a later red run', async () => {
    const s = story();
    await s.report([A], { commit: commit(1) });
    await s.report([A], { commit: commit(3), partial: true });
    await s.report([], { commit: commit(2) });
    expect(await seen(s)).toBe(2);
  });

  it('ends in the newest state when reports race', async () => {
    const s = story({ mode: 'watch' });
    await Promise.all([9, 1, 8, 2, 7, 3].map((at) => s.report(at === 9 ? [B] : [A], { commit: commit(at) })));
    expect((await s.overview()).files.map(({ file }) => file)).toEqual([B.file]);
  });
});

describe('whose fault', () => {
  const onBranch = (s, failures, base, more) => s.report(failures, { branch: 'topic', commit: commit(base), ...more });

  it('excuses what the default branch has now, in that check', async () => {
    const s = story();
    await s.report([A], { commit: commit(5) });
    const answer = await onBranch(s, [A, A2], 1);
    expect([names(answer.preExisting), names(answer.new)]).toEqual([[A.name], [A2.name]]);
    expect((await onBranch(s, [A], 5, { check: 'other' })).new).toHaveLength(1);
  });

  it('excuses what the report at the base had, even one that came late, or else those on both sides of it', async () => {
    const s = story();
    for (const [failures, at] of [
      [[], 2],
      [[], 8],
      [[A], 4],
      [[A], 6],
    ])
      await s.report(failures, { commit: commit(at) });
    const excused = [];
    for (const base of [1, 3, 4, 5, 7, 8]) excused.push((await onBranch(s, [A], base)).preExisting.length);
    expect(excused).toEqual([0, 0, 1, 1, 0, 0]);
  });

  it('looks past a partial report that did not run the file', async () => {
    const s = story();
    await s.report([A], { commit: commit(1) });
    await s.report([B], { commit: commit(2), partial: true });
    await s.report([A], { commit: commit(3) });
    await s.report([], { commit: commit(4) });
    expect((await onBranch(s, [A, B], 2)).new).toEqual([]);
  });

  it('calls a surplus copy of a known lint error new', async () => {
    const s = story();
    const lint = { ...A, kind: 'lint' };
    await s.report([lint, lint], { commit: commit(1) });
    const answer = await onBranch(s, [lint, lint, lint], 1);
    expect([answer.preExisting.length, answer.new.length]).toEqual([2, 1]);
  });

  it('lets a branch vote only with the whole fingerprint, and never change it', async () => {
    const s = story();
    await s.report([A, A2], { commit: commit(1) });
    await onBranch(s, [A], 1);
    expect(await seen(s)).toBe(1);
    await onBranch(s, [A, A2, { ...A, name: 'its own' }, B], 1);
    expect((await s.overview()).files).toMatchObject([{ file: A.file, seen: 2, failureCount: 2 }]);
  });

  it('classifies without storing through /classify', async () => {
    const s = story({ runsPerMinute: 1 });
    await s.report([A]);
    const answer = await s.ok('/classify', { body: { v: 1, failures: [A, B], branch: 'topic' } });
    expect([answer.preExisting, answer.new, await seen(s)]).toEqual([[A], [B], 1]);
  });
});

it('keeps a file with thousands of long failures in many checks within a row', async () => {
  const s = story({ mode: 'ask', confirmCount: 1 });
  const long = (index, run) =>
    failure(A.file, { name: `${run} ${index} ${'名'.repeat(400)}`, message: '語'.repeat(1000) });
  for (const [run, check] of [
    ['r1', 'a'],
    ['r2', 'a'],
    ['r3', 'a'],
    ['r4', 'a'],
    ['r5', 'b'],
    ['r6', 'c'],
    ['r7', 'd'],
  ]) {
    await s.report(
      Array.from({ length: 200 }, (_, index) => long(index, run)),
      { run, check },
    );
  }
  expect(await s.file(A.file)).toMatchObject({ status: 'awaiting-approval', failureCount: 800 });
});
