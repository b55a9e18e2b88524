import { expect, test } from 'vitest';
import { positionOf, tipOf } from '../../../lib/report/ci/position.ts';
import { renamesIn, withRenames } from '../../../lib/report/ci/renames.ts';
import { sandbox } from '../../support/sandbox.ts';

const found = async (repo) => renamesIn(repo.dir, await positionOf(repo.dir, {}), repo.git('ls-files').split('\n'));

test("git tells the default branch's renames, a branch's own, and origin's head", async () => {
  const repo = sandbox().repo({ a: 'first', reused: 'second' });
  expect(await tipOf(repo.dir, 'main')).toBeUndefined();
  repo.commit({ a: null, 'b é': 'first', reused: null, moved: 'second' });
  const tip = repo.commit({ 'b é': null, c: 'first', reused: 'another file' });
  repo.addOrigin();
  expect(await found(repo)).toEqual([
    { from: 'b é', to: 'c' },
    { from: 'a', to: 'c' },
  ]);
  repo.git('switch', '-c', 'topic');
  repo.commit({ c: null, d: 'first' });
  expect(await found(repo)).toEqual(['c', 'b é', 'a'].map((from) => ({ from, to: 'd' })));
  expect(await tipOf(repo.dir, 'main')).toBe(tip);
});

test("a renamed file's failures are judged under its old name, and keep their new one", async () => {
  const failure = (file, name) => ({ kind: 'test', file, name, message: `${file} failed` });
  const [known, own, other] = [failure('new.py', 'known'), failure('new.py', 'own'), failure('other.py', 'known')];
  const isDebt = (one) => one.message === 'old.py failed' && one.name === 'known';
  const judge = async ({ failures }) => ({
    new: failures.filter((one) => !isDebt(one)),
    preExisting: failures.filter(isDebt),
  });
  const report = { failures: [known, own, other] };
  const verdict = await withRenames(await judge(report), report, [{ from: 'old.py', to: 'new.py' }], judge);
  expect(verdict).toMatchObject({ new: [other, own], preExisting: [known] });
});
