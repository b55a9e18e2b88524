import { expect, test } from 'vitest';
import { BRANCH, BROKEN, FILE, MEND, MENDED, put, SOURCE, steadyWorld, TESTS } from './world.ts';

const OTHER = 'test/refund.test.mjs';
const REFUND = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/price.mjs';

test('takes no count as one', () => {
  assert.equal(total(5), 5);
});
`;

/** A fix waits on its branch. `again` plays a follow-up round. */
async function dropped(options) {
  const w = await steadyWorld(options);
  w.repo.git('push', 'origin', `main:${BRANCH}`);
  const head = w.push(BRANCH, { [SOURCE]: MENDED });
  const again = (script, drop, more) => w.fix(script, { job: 'job-2', round: 2, drop, ...more });
  const parents = () => w.onOrigin('log', '-1', '--format=%P', BRANCH).split(' ');
  return { ...w, head, again, parents };
}

test("git merges the base where it can, on top of a person's commit that the guard would refuse", async () => {
  const w = await dropped();
  const head = w.push(BRANCH, { [FILE]: TESTS.replace("test('doubles", "test.skip('doubles") });
  const base = w.push('main', { 'README.md': 'News' });
  const result = await w.again('exit 1', { conflictWith: base });
  expect(result).toMatchObject({
    outcome: 'merged',
    costUsd: 0,
    headBefore: head,
    headAfter: w.onOrigin('rev-parse', BRANCH),
  });
  expect(w.parents()).toEqual([head, base]);
  expect(w.onOrigin('log', '-1', '--format=%B', BRANCH)).toContain('Master-Debt-Job: job-2');
});

test('the agent resolves a conflict, and may leave no marker and lose no fix', async () => {
  const w = await dropped();
  const base = w.push('main', { [SOURCE]: BROKEN.replace('\n', ' // in cents\n') });
  const drop = { conflictWith: base };
  expect(await w.again('', drop)).toMatchObject({ outcome: 'unchanged', headBefore: w.head, headAfter: w.head });
  expect(w.briefs()[0]).toContain(`both sides.\n\n> ${SOURCE}`);

  const refused = await w.again(`if [ $try = 1 ]; then echo >> ${SOURCE}; else ${put(SOURCE, BROKEN)} fi`, drop);
  expect(w.briefs()[1]).toContain('still has conflict markers');
  expect(refused).toMatchObject({ outcome: 'handback', detail: expect.stringContaining('Still fails') });

  expect(await w.again(MEND, drop)).toMatchObject({ outcome: 'merged', engine: 'script' });
  expect(w.parents()).toEqual([w.head, base]);
});

test('a test in another file that the fix broke is reproduced from the log, and fixed after a merge', async () => {
  const w = await dropped();
  const base = w.push('main', { [OTHER]: REFUND.replace('total(5), 5', 'total(5, 0), 5').replace('no count', 'zero') });
  const drop = { failure: 'CI / test', log: `not ok 1\n at file:///home/runner/work/web/web/${OTHER}:6:10` };
  const result = await w.again(put(SOURCE, MENDED.replace('* count', '* (count || 1)')), drop);
  expect(result).toMatchObject({ outcome: 'fixed', headBefore: w.head });
  expect(w.briefs()[0]).toMatch(/Newly fails: .*takes zero as one/);
  expect(w.onOrigin('rev-parse', `${BRANCH}^^1`, `${BRANCH}^^2`).split('\n')).toEqual([w.head, base]);
});

test('a failure that does not recur is flaky for free, and gets the agent only when it comes back', async () => {
  const w = await dropped();
  const drop = { failure: 'CI / e2e', log: 'socket hang up' };
  expect(await w.again('', drop)).toMatchObject({ outcome: 'flaky', costUsd: 0, headAfter: w.head });
  expect(w.briefs()).toEqual([]);
  const rounds = [{ job: 'job-2', outcome: 'flaky', failure: 'CI / e2e' }];
  expect(await w.again('', drop, { round: 3, rounds })).toMatchObject({ outcome: 'flaky', headAfter: w.head });
  expect(w.briefs()).toHaveLength(1);
  const noLog = { failure: 'changelog / no entry' };
  expect(await w.again(put('CHANGES', 'Prices'), noLog, { round: 3, rounds })).toMatchObject({ outcome: 'fixed' });
});

test('a branch that passes with a newer base gets that merge, but not time after time', async () => {
  const w = await dropped();
  const base = w.push('main', { 'README.md': 'News' });
  const drop = { failure: 'CI / unit' };
  const rounds = Array(3).fill({ job: 'job-1', outcome: 'merged', caughtUp: true, failure: 'CI / unit' });
  expect(await w.again('exit 1', drop, { rounds })).toMatchObject({ outcome: 'flaky', headAfter: w.head });
  expect(await w.again('exit 1', drop, { rounds: rounds.slice(1) })).toMatchObject({ outcome: 'merged', costUsd: 0 });
  expect(w.parents()).toEqual([w.head, base]);
});

test('a failure that the base has alone is not flaky', async () => {
  const w = await dropped({ files: { [OTHER]: REFUND } });
  expect(await w.again('', { failure: OTHER })).toMatchObject({
    outcome: 'unchanged',
    costUsd: 0,
    detail: expect.stringContaining('without this fix'),
  });
});

test('a commit that a person pushes meanwhile is not overwritten, and a deleted branch is not made again', async () => {
  const w = await dropped();
  const theirs = w.repo.commit({ 'theirs.md': 'Mine' });
  w.repo.git('push', 'origin', 'HEAD:refs/heads/staging');
  const drop = { conflictWith: w.push('main', { [SOURCE]: `${BROKEN.trim()} // in cents\n` }) };
  const result = await w.again(`${MEND} git --git-dir '${w.origin}' branch -f ${BRANCH} ${theirs}`, drop);
  expect(result).toMatchObject({ outcome: 'superseded', headAfter: theirs });
  expect(w.onOrigin('rev-parse', BRANCH)).toBe(theirs);

  w.onOrigin('branch', '-D', BRANCH);
  expect(await w.again(MEND, drop)).toMatchObject({ outcome: 'handback', detail: `The branch ${BRANCH} is gone.` });
});

test('a round that cannot reproduce the debt still brings the branch up to date', async () => {
  const w = await dropped();
  const base = w.push('main', { [FILE]: TESTS.replace('total(3, 4), 12', 'total(0, 0), 0') });
  expect(await w.again('exit 1', { conflictWith: base })).toMatchObject({ outcome: 'merged', costUsd: 0 });
});

test('a round whose job pushed and died is proved by the next job, which pays for no agent', async () => {
  const w = await dropped();
  const { headAfter } = await w.again(put(SOURCE, `// In cents.\n${MENDED}`), {}, { note: 'Say the unit.' });
  const result = await w.again('exit 1', {}, { job: 'job-3' });
  expect(result).toMatchObject({ outcome: 'fixed', costUsd: 0, headBefore: undefined, headAfter });
  expect(result.proof.doubts).toEqual([]);
});
