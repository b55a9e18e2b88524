import { expect, test } from 'vitest';
import { Repository } from '../../lib/fixer/workspace/repository.ts';
import { findCulprit, sharingCulprit } from '../../lib/proof/culprit.ts';
import { sandbox } from '../support/sandbox.ts';

const check = { cwd: '.' };
const targetOf = (file) => ({ name: 'unit', check, argv: ['test', '{file}'], file });
const runOf = (target, message) => ({
  target,
  failed: message ? 'exited with code 1' : undefined,
  faults: message ? [{ kind: 'test', file: target.file, name: 'adds', message }] : [],
  spared: [],
});
const debtOf = (file) => ({ file, failures: [], target: targetOf(file), onBase: runOf(targetOf(file), 'wrong') });

/** A history in which a test file holds the message that it fails with, and `setup` what goes wrong in setup. */
async function history(changes, step = 60_000) {
  const box = sandbox();
  const repo = box.repo({ a: '', b: '', c: '' });
  const commits = changes.map((files, index) => repo.commit(files, `Change ${index}`));
  const repository = await Repository.open(repo.dir, box.env);
  const ran = [];
  let at;
  const workspace = {
    repository,
    settings: { timeouts: { step } },
    checkOut(commit) {
      at = commit;
      return repository.read(commit, 'setup');
    },
    async runCheck(target) {
      ran.push(at);
      return runOf(target, await repository.read(at, target.file));
    },
  };
  const find = (lastGreen) => findCulprit(workspace, debtOf('a'), repo.git('rev-parse', 'HEAD'), lastGreen);
  return { repo, commits, workspace, ran, find };
}

test('it searches back in few runs, past another failure and a commit that cannot be set up', async () => {
  const { commits, ran, find } = await history([
    { a: 'another failure' },
    { a: '' },
    { a: 'wrong' },
    {},
    { setup: 'no lock file' },
    { setup: null },
    ...Array(3).fill({}),
  ]);
  const culprit = await find();
  expect(culprit).toMatchObject({ sha: commits[2], green: commits[1], subject: 'Change 2', author: 'Test' });
  expect([culprit.since, culprit.diff]).toEqual([undefined, expect.stringContaining('+wrong')]);
  expect(ran.length).toBeLessThan(8);
});

test('it gives a range where the commit before cannot run, or time is up', async () => {
  const hidden = await history([{}, { setup: 'broken' }, { setup: null, a: 'wrong' }]);
  expect(await hidden.find()).toMatchObject({ sha: hidden.commits[2], since: hidden.commits[0] });
  const late = await history([{}, { a: 'wrong' }, {}], -1);
  expect(await late.find(late.commits[0])).toMatchObject({ sha: late.commits[2], since: late.commits[0] });
});

test('it goes into a merged branch, and does not take the last green run on trust', async () => {
  const { repo, find } = await history([]);
  repo.git('checkout', '-b', 'side');
  const culprit = repo.commit({ a: 'wrong' });
  repo.commit({});
  repo.git('checkout', 'main');
  repo.commit({ b: 'other work' });
  repo.git('merge', 'side');
  const saidToBeGreen = repo.git('rev-parse', 'HEAD');
  repo.commit({});
  expect((await find(saidToBeGreen)).sha).toBe(culprit);
});

test('files that went red before or after the culprit are not its', async () => {
  const { workspace, find } = await history([{ b: 'wrong' }, { a: 'wrong', d: 'wrong' }, { c: 'wrong' }]);
  const kept = await sharingCulprit(workspace, ['a', 'b', 'c', 'd'].map(debtOf), await find());
  expect(kept.map(({ file }) => file)).toEqual(['a', 'd']);
});

test('a random id in the message does not make it another failure', async () => {
  const { commits, workspace } = await history([{ a: "got 'qwhzkfpab'" }, { a: "got 'mxnrlodce'" }]);
  const debt = { ...debtOf('a'), onBase: runOf(targetOf('a'), "got 'mxnrlodce'") };
  expect((await findCulprit(workspace, debt, commits[1])).sha).toBe(commits[0]);
});
