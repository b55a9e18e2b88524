import { expect, test } from 'vitest';
import { startGitHub } from '../support/github/index.ts';
import { BROKEN, FILE, MEND, MENDED, put, SOURCE, sh, steadyWorld, TESTS } from './world.ts';

const THEIRS = 'vouchers';
const VOUCHER = { 'src/voucher.mjs': 'export const off = 5;\n' };
const OTHER = 'test/stock.test.mjs';
const failing = (name) => `test('${name}', () => {\n  assert.equal(1, 2);\n});\n`;
const RED = `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\n${failing('counts')}`;
const UNIT = { run: ['node', '--test-reporter=junit', '{file}'], all: ['node', '--test', '--test-reporter=junit'] };

/** A green default branch, and a person's branch with `changes` that has been dropped. */
async function dropped(changes, { files, settings } = {}) {
  const w = await steadyWorld({
    files: { [SOURCE]: MENDED, ...files },
    settings: { checks: { unit: UNIT }, ...settings },
    job: { file: '', files: [], checks: [], failures: [], branch: THEIRS, drop: { failure: 'CI / unit' } },
  });
  w.repo.git('push', 'origin', `main:${THEIRS}`);
  const head = w.push(THEIRS, changes);
  return { ...w, head, tip: () => w.onOrigin('rev-parse', THEIRS) };
}

test("its own failure is repaired on top of its commits, by the default branch's settings, with auto-merge off", async () => {
  const theirs = { [SOURCE]: BROKEN, '.master-debt.json': JSON.stringify({ checks: { unit: { run: ['true'] } } }) };
  const w = await dropped(theirs, { files: { [FILE]: TESTS + failing('was red already') } });
  const hub = await startGitHub({ origin: w.origin });
  w.repo.git('remote', 'set-url', 'origin', hub.cloneUrl);
  w.repo.git('config', `url.${w.origin}.insteadOf`, hub.cloneUrl);
  const pull = hub.open({ branch: THEIRS, body: 'Mine', autoMergeAt: Date.now() });
  // It is off before the push can be seen.
  const atPush = [];
  Object.defineProperty(pull, 'autoMergeAt', { get: () => 1, set: () => atPush.push(w.tip()) });

  const result = await w.fix(MEND, { env: { GITHUB_API_URL: hub.apiUrl, GITHUB_TOKEN: hub.token } });
  expect(result).toMatchObject({ outcome: 'fixed', failure: `${FILE}, multiplies`, culprit: { sha: w.head } });
  expect([w.onOrigin('rev-parse', `${THEIRS}^`), atPush]).toEqual([w.head, [w.head]]);
  expect(w.briefs()[0]).toMatch(/not yours.*was red already/s);
  expect([hub.pulls.length, pull.body, w.branches()]).toEqual([1, 'Mine', ['main', THEIRS]]);
});

test('a check that cannot run whole is pointed at the tests that the drop names', async () => {
  const w = await dropped({ [SOURCE]: BROKEN, ...VOUCHER }, { settings: { checks: { unit: { run: UNIT.run } } } });
  expect(await w.fix(MEND, { drop: { log: `at ${FILE}:6:10` } })).toMatchObject({ outcome: 'fixed' });
});

test('a doubted commit goes to a side branch, for the author to take', async () => {
  const w = await dropped({ [SOURCE]: BROKEN, ...VOUCHER });
  const { outcome, sideBranch, detail } = await w.fix(put(FILE, TESTS.replace('4), 12', '4), 7')));
  expect([outcome, w.tip(), w.onOrigin('rev-parse', `${sideBranch}^`)]).toEqual(['handback', w.head, w.head]);
  expect(detail).toMatch(/master-debt\/for-vouchers-.*changes what the test expects/);
  expect(detail).toContain(`git pull --no-rebase origin ${sideBranch} && git push origin HEAD :${sideBranch}`);
});

test("taking the author's commit back is doubted where it would land unseen", async () => {
  const w = await dropped({ [SOURCE]: BROKEN });
  const { proof } = await w.fix(MEND, { landsUnseen: true });
  expect([proof.doubts.map(({ rule }) => rule), w.tip()]).toEqual([['work-undone'], w.head]);
});

test("a failure of the default branch's own waits for its repair, which is then merged in for free", async () => {
  const w = await dropped(VOUCHER, { files: { [OTHER]: RED } });
  const blockedBy = { base: w.onOrigin('rev-parse', 'main'), files: [OTHER] };
  expect(await w.fix('exit 1')).toMatchObject({ outcome: 'blocked', blockedBy, costUsd: 0 });
  const base = w.push('main', { [OTHER]: RED.replace('1, 2', '2, 2') });
  expect(await w.fix('exit 1')).toMatchObject({ outcome: 'merged', costUsd: 0 });
  expect(w.onOrigin('rev-parse', `${THEIRS}^@`).split('\n')).toEqual([w.head, base]);
});

test('a drop that names another file is not put down to that debt, and one of an older head is over', async () => {
  const w = await dropped(VOUCHER, { files: { [OTHER]: RED } });
  expect(await w.fix('exit 1', { drop: { log: `Timed out in ${FILE}` } })).toMatchObject({ outcome: 'flaky' });
  expect(await w.fix('exit 1', { drop: { head: 'abcdef' } })).toMatchObject({ outcome: 'nothing-to-fix' });
});

test("a person's push ends the round, and the next builds on it without paying again", async () => {
  const w = await dropped({ [SOURCE]: BROKEN });
  const later = w.repo.commit(VOUCHER);
  w.repo.git('push', 'origin', 'HEAD:refs/heads/staging');
  const pushes = `${MEND} git --git-dir '${w.origin}' branch -f ${THEIRS} ${later}`;
  expect(await w.fix(pushes)).toMatchObject({ outcome: 'superseded', headBefore: w.head, headAfter: later });
  expect(await w.fix('exit 1', { job: 'job-2' })).toMatchObject({ outcome: 'fixed', costUsd: 0, headBefore: later });
});

test("in a conflict the guard judges the resolution, and neither side's own commits", async () => {
  const skipped = TESTS.replace("test('doubles", "test.skip('doubles");
  const bodies = { theirs: 'assert.equal(total(5, 5), 25)', ours: 'assert.ok(Number.isNaN(total()))' };
  const added = (name) => `test('${name}', () => {\n  ${bodies[name]};\n});\n`;
  const w = await dropped({ [FILE]: skipped + added('theirs') });
  const drop = { conflictWith: w.push('main', { [FILE]: TESTS + added('ours') }) };
  const tries = [skipped + added('ours'), skipped + added('theirs') + added('ours')].map((text) => put(FILE, text));
  const result = await w.fix(`if [ $try = 1 ]; then ${tries[0]} else ${tries[1]} fi`, { drop });
  expect(w.briefs()[1]).toMatch(/first try was refused.*theirs/s);
  expect(result).toMatchObject({ outcome: 'merged', headAfter: w.tip() });
});

test("a branch that breaks setup gets the agent, and one that changes the agent's own script does not", async () => {
  const settings = { setup: sh('test ! -f stale.lock') };
  const w = await dropped({ 'stale.lock': '', ...VOUCHER }, { settings });
  expect(await w.fix('rm stale.lock')).toMatchObject({ outcome: 'fixed' });

  const engines = { script: { argv: ['sh', 'agent.sh'] } };
  const rigged = await dropped({ 'agent.sh': 'env', [SOURCE]: BROKEN }, { settings: { engines } });
  expect(await rigged.fix('')).toMatchObject({ outcome: 'handback', detail: expect.stringContaining('agent.sh') });
});
