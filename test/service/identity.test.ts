import { expect, test } from 'vitest';
import { testFileHash } from '../../lib/core/evidence/outline.ts';
import { commit, failure, quickStory } from '../support/story.ts';

const saying = (message) => failure('a.test.ts', { message });
const ON_BRANCH = { branch: 'topic', commit: commit(9) };

async function after(...reports) {
  const s = quickStory({ mode: 'watch' });
  for (const [index, messages] of reports.entries())
    await s.report([messages].flat().map(saying), { commit: commit(index + 1) });
  const blames = async (...messages) =>
    (await s.report(messages.map(saying), ON_BRANCH)).new.map(({ message }) => message);
  return { s, blames };
}

test('runs that differ in a number vote together, and excuse only what has stayed the same', async () => {
  const { s, blames } = await after('order 1 got 404', 'order 22 got 404');
  expect((await s.file('a.test.ts')).seen).toBe(2);
  expect([await blames('order 9 got 404'), await blames('order 9 got 500')]).toEqual([[], ['order 9 got 500']]);
});

test('of two copies, the one that changed is blamed', async () => {
  const { blames } = await after('no symbol\n  total');
  expect(await blames('no symbol\n  Voucher', 'no symbol\n  total')).toEqual(['no symbol\n  Voucher']);
});

test('a message that is too long for the evidence is compared with the report', async () => {
  const many = (last) => Array.from({ length: 100 }, (_, n) => `no\n${'row '.repeat(150)}${n === 50 ? last : n}`);
  const { blames } = await after(many('plum'));
  expect([await blames(...many('plum')), await blames(...many('pear'))]).toEqual([[], [many('pear')[50]]]);
});

test("a branch with only old debt is told how its run differs from the default branch's", async () => {
  const s = quickStory({ mode: 'watch' });
  const [a, b] = ['a.test.ts', 'b.test.ts'].map(testFileHash);
  await s.report([saying('no')], { commit: commit(1), outline: { exitCode: 1, testFiles: [a, b] } });
  await s.report([], { commit: commit(2), partial: true, outline: {} });
  const { gaps } = await s.report([saying('no')], { ...ON_BRANCH, outline: { exitCode: 3, testFiles: [a] } });
  expect(gaps).toEqual({ missingTestFiles: [b], usualExitCode: 1 });
});

test('a direct request is redacted before anything is stored, and is still excused', async () => {
  const { s, blames } = await after('tool --password hunter22 failed');
  expect((await s.file('a.test.ts')).failures[0].message).toBe('tool --password [redacted] failed');
  const { parts } = await s.service.ledger.openRun({ project: s.name, check: 'default', onBranch: false }, 'run-1');
  expect(JSON.stringify(parts)).toMatch(/password \[redacted\]/);
  expect(await blames('tool --password other33 failed')).toEqual([]);
});
