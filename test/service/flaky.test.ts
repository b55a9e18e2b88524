import { describe, expect, it } from 'vitest';
import { refreshDebt } from '../../lib/core/debt/status.ts';
import { commit, failure, quickStory as story } from '../support/story.ts';

const A = failure('a.test.ts');
const STEADY = failure('a.test.ts', { name: 'never works' });
const rates = async (s) => (await s.overview()).flaky.map(({ failed, runs }) => `${failed}/${runs}`);

/** One default-branch run for each digit, each at a commit of its own. A 1 fails `A`. */
async function play(s, digits, always = []) {
  for (const digit of digits) {
    s.commits = (s.commits ?? 0) + 1;
    await s.report(digit === '1' ? [...always, A] : always, { commit: commit(s.commits) });
  }
  return s;
}
const onBranch = (s, branch, failures, more) => s.report(failures, { branch, commit: commit(s.commits), ...more });

function writesIn(s) {
  const kinds = [];
  const { put } = s.store;
  s.store.put = (item, expected) => {
    if (/^(file|evidence)#/.test(item.pk)) kinds.push(item.pk.split('#')[0]);
    return put(item, expected);
  };
  return kinds;
}

describe('flaky', () => {
  it('is a test that passes at the commit at which it failed', async () => {
    const s = story();
    for (const digit of '110110110') await s.report(digit === '1' ? [A] : [], { commit: commit(1) });
    const { flaky, files } = await s.overview();
    expect([flaky, files]).toMatchObject([[{ file: A.file, name: A.name, check: 'default', failed: 6, runs: 9 }], []]);
  });

  it('is one that passes on a retry, or in a later attempt', async () => {
    const s = story();
    await s.report([], { passedOnRetry: [A] });
    await s.report([STEADY], { run: 'again' });
    await s.report([], { run: 'again', attempt: 2 });
    expect([await rates(s), await s.statuses()]).toEqual([['1/1', '1/2'], []]);
  });

  it('is one that keeps coming and going, but not debt that is fixed and returns', async () => {
    expect(await rates(await play(story(), '1001'))).toEqual([]);
    expect(await rates(await play(story(), '100110001000'))).toEqual(['4/12']);
    const s = await play(story({ mode: 'ask' }), '11101110111');
    expect([await rates(s), await s.status(A.file)]).toEqual([[], 'awaiting-approval']);
  });

  it('is one that three branches pass from a red base', async () => {
    const s = await play(story(), '1');
    for (const branch of ['one', 'two', 'two']) await onBranch(s, branch, []);
    expect(await rates(s)).toEqual([]);
    await onBranch(s, 'three', []);
    expect([await rates(s), await s.statuses()]).toEqual([['1/4'], []]);
  });

  it.each([
    ['from before the failure', [], { commit: commit(1) }],
    ['from a later commit, which may have a fix', [], { commit: commit(3) }],
    ['that name no base', [], { commit: undefined }],
    ['that skip the test', [], { skipped: [{ name: A.name }] }],
    ['that did not run the file', [], { partial: true }],
    ['that break the file', [failure(A.file, { name: undefined })], {}],
  ])('is not shown by branches %s', async (_, failures, more) => {
    const s = await play(story(), '01');
    for (const branch of 'abcd') await onBranch(s, branch, failures, more);
    await play(s, '11');
    expect([await rates(s), await s.status(A.file)]).toEqual([[], 'fixing']);
  });

  it.each([
    ['another run', {}],
    ['a later attempt', { run: 'first', attempt: 2 }],
  ])('is not shown by %s in which its file does not build', async (_, more) => {
    const s = story();
    await s.report([A], { run: 'first', commit: commit(1) });
    await s.report([failure(A.file, { kind: 'build', name: 'compile' })], { commit: commit(1), ...more });
    expect(await rates(s)).toEqual([]);
  });

  it('is not shown by the green jobs of runs whose red jobs come later', async () => {
    const s = story();
    for (const run of 'abc') for (const part of [[], [A]]) await s.report(part, { run, commit: commit(1) });
    expect([await rates(s), await s.status(A.file)]).toEqual([[], 'fixing']);
  });

  it('is never a lint error', async () => {
    const s = story();
    for (const digit of '1010111') await s.report(digit === '1' ? [{ ...A, kind: 'lint' }] : [], { commit: commit(1) });
    expect([await rates(s), await s.status(A.file)]).toEqual([[], 'fixing']);
  });

  it('takes no votes from branches once two like them have passed', async () => {
    const s = await play(story(), '1');
    for (const [index, digit] of [...'10011'].entries()) {
      await onBranch(s, `branch-${index}`, digit === '1' ? [A] : [], { commit: undefined });
    }
    expect(await s.file(A.file)).toMatchObject({ status: 'watching', seen: 1 });
  });

  it('takes no vote from a branch that has itself passed', async () => {
    const s = await play(story(), '1');
    for (const failures of [[], [A], [A]]) await onBranch(s, 'topic', failures);
    expect(await s.file(A.file)).toMatchObject({ status: 'watching', seen: 1 });
  });

  it('confirms steady debt on the third run, though a fix and old branches pass', async () => {
    const s = await play(story(), '01');
    for (const branch of ['fix', 'fix', 'fix']) await onBranch(s, branch, []);
    for (const branch of 'abc') await onBranch(s, branch, [], { commit: commit(1) });
    for (const branch of 'de') await onBranch(s, branch, [A]);
    expect(await s.status(A.file)).toBe('fixing');
  });

  it("is left out of its file's fingerprint, and spared by the fixer", async () => {
    const s = await play(story(), '001001001', [STEADY]);
    await play(s, '0101', [STEADY]);
    const job = await s.take(1);
    expect([s.runs.length, job.failures, job.spared]).toMatchObject([1, [STEADY], [A]]);
  });

  it('becomes debt after a streak that luck would not give', async () => {
    const s = await play(story(), '10101010');
    await play(s, '1'.repeat(9));
    for (const branch of 'abc') await onBranch(s, branch, [A]);
    expect(s.runs).toEqual([]);
    await play(s, '1');
    expect([await s.status(A.file), await rates(s)]).toEqual(['fixing', ['14/18']]);
  });

  it('becomes debt soon when it keeps failing in a new way', async () => {
    const s = await play(story(), '10101010');
    for (let run = 0; run < 4; run++) await s.report([{ ...A, message: 'no such function' }]);
    expect(await s.status(A.file)).toBe('fixing');
  });

  it('is named to a branch that meets it, unless it fails in another way', async () => {
    const s = await play(story(), '101010');
    expect(await onBranch(s, 'docs', [A])).toMatchObject({ new: [A], flaky: [A], preExisting: [] });
    expect((await onBranch(s, 'docs', [{ ...A, message: 'no such function' }])).flaky).toEqual([]);
  });

  it('costs no write while it passes, and a branch only for the first few passes', async () => {
    const s = await play(story(), '101010');
    const writes = writesIn(s);
    await play(s, '0000');
    await onBranch(s, 'docs', [A]);
    expect([writes, await rates(s)]).toEqual([[], ['3/10']]);
    await play(s, '0', [STEADY]);
    writes.length = 0;
    for (const branch of 'abcdef') await onBranch(s, branch, [], { commit: commit(1) });
    expect(writes).toEqual(['evidence']);
  });

  it('keeps a fix that was paid for, while the test goes on failing', async () => {
    const s = await play(story(), '111');
    await s.finish(1, { outcome: 'fixed' });
    await s.report([], { commit: commit(3) });
    await play(s, '11');
    await s.pass('2h');
    await play(s, '1'.repeat(20));
    expect([await s.status(A.file), s.runs.length]).toEqual(['ready', 1]);
  });

  it('is forgotten four weeks after it last failed', async () => {
    const s = await play(story(), '101010');
    await s.pass('27d');
    expect(await rates(s)).toEqual(['3/6']);
    await s.pass('2d');
    expect(await rates(s)).toEqual([]);
  });

  it('is what a fixer saw come and go, which is handed back only if it then becomes debt again', async () => {
    const s = await play(story(), '111');
    await s.finish(1, { outcome: 'flaky', costUsd: 0 });
    expect([await s.status(A.file), await rates(s)]).toEqual(['resolved', ['3/4']]);
    while (s.runs.length < 2 && s.commits < 60) await play(s, '1');
    await s.finish(2, { outcome: 'flaky', costUsd: 0 });
    expect([s.commits, await s.status(A.file)]).toEqual([18, 'handed-back']);
  });
});

describe('on request', () => {
  it('starts a fixer on a flaky test, and keeps its fix through any number of passes', async () => {
    const s = await play(story({ mode: 'ask' }), '101010');
    expect((await s.act('start', A.file)).json).toMatchObject({ status: 'fixing' });
    await play(s, '00');
    await s.pass('8m');
    expect(await s.take(1)).toMatchObject({ requested: true, failures: [A], spared: [] });
    await s.finish(1, { outcome: 'fixed' });
    await play(s, '00100');
    await s.pass('2h');
    expect([await s.status(A.file), s.runs.length]).toEqual(['ready', 1]);
  });

  it('lets one claim cover the request and the same failure as debt, in place of swapping them', async () => {
    const s = await play(story(), '101010');
    await s.act('start', A.file);
    const [{ value: debt }] = await s.service.ledger.debts(s.name).list();
    const checks = [{ ...debt.checks[0], debt: { ...debt.requested[0].debt, episode: 'steady' } }];
    const moment = { project: s.service.projects[0], now: s.service.now() };
    const refreshed = refreshDebt({ ...debt, checks }, moment);
    expect(refreshed.task.covers).toHaveLength(2);
    expect(refreshDebt(refreshed, moment)).toBe(refreshed);
  });

  it('ends the request when the fixer finds nothing, and takes another', async () => {
    const s = await play(story(), '101010');
    await s.act('start', A.file);
    await s.finish(1, { outcome: 'nothing-to-fix' });
    expect(await s.file(A.file)).toMatchObject({ status: 'resolved', checks: [], actions: ['start'] });
    await s.act('start', A.file);
    expect(s.runs).toHaveLength(2);
  });
});

it('counts failures again when the pass that made them look flaky is taken back, so their block holds', async () => {
  const s = story();
  await s.confirm([A], { commit: commit(1) });
  await s.finish(1, { outcome: 'handback', costUsd: 1 });
  await s.report([], { run: 'matrix', commit: commit(1) });
  await s.report([A], { commit: commit(2) });
  await s.report([A], { commit: commit(3) });
  expect(await rates(s)).toHaveLength(1);
  await s.report([A], { run: 'matrix', commit: commit(1) });
  await s.confirm([A], { commit: commit(4) });
  expect([await rates(s), await s.status(A.file), s.runs.length]).toEqual([[], 'handed-back', 1]);
});

it('gives no vote to a steady failure that a partial run did not get to, where only a flaky test failed', async () => {
  const s = story();
  await s.report([], { passedOnRetry: [A], commit: commit(1) });
  await s.report([STEADY], { commit: commit(2) });
  await s.report([STEADY], { commit: commit(3) });
  await s.report([A], { partial: true, commit: commit(4) });
  expect(await s.file(A.file)).toMatchObject({ status: 'watching', seen: 2 });
});
