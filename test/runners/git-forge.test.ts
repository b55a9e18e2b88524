import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { checkoutForges } from '../../functions/local/checkout-forges.ts';
import { gitForge } from '../../lib/adapters/forges/git/forge.ts';
import { fetchHeads } from '../../lib/util/git-remote.ts';
import { appSecrets, BRANCH, BY_FIXER, onGitHub, projectWith, pushedFix } from '../github/world.ts';

/** The forge works in a clone of its own, so it knows only what it fetches. */
function watched() {
  const world = pushedFix();
  const cwd = path.join(world.box.dir, 'the checkout');
  world.repo.git('clone', '--no-local', '--single-branch', world.origin, cwd);
  const newForge = () => gitForge(cwd, 'main', world.box.env);
  const isPushed = () => world.repo.git('ls-remote', 'origin', BRANCH) !== '';
  return { ...world, cwd, newForge, forge: newForge(), isPushed };
}

test('a conflict with the default branch is a drop, and the checkout is left as it was', async () => {
  const { repo, cwd, push, head, fix, forge } = watched();
  const look = () => [
    repo.git('-C', cwd, 'for-each-ref'),
    repo.git('-C', cwd, 'status', '--short'),
    fs.readdirSync(`${cwd}/.git`),
  ];
  const before = look();
  const moved = push('main', { other: '' });
  expect(await forge.inspect(fix)).toEqual({ state: 'open', head, base: moved });
  const base = push('main', { 'sum.js': 'a * b\n' });
  expect(await forge.inspect(fix)).toMatchObject({ state: 'open', drop: { conflictWith: base, blamed: true } });
  expect(look()).toEqual(before);
});

test.for([
  ['fast-forward', ['merge', '--ff-only', BRANCH]],
  ['merge', ['merge', '--no-ff', '--no-commit', BRANCH]],
  ['squash', ['merge', '--squash', BRANCH]],
])('a %s is seen with its time, though the same lines changed again, and the branch goes', async ([how, command]) => {
  const { box, repo, push, head, fix, forge, isPushed } = watched();
  const at = (time) => Object.assign(box.env, { GIT_COMMITTER_DATE: `${time} +0000` });
  repo.git('checkout', 'main');
  if (how !== 'fast-forward') push('main', { other: '' });
  await forge.inspect(fix);
  repo.git(...command);
  at(2_000_000_000);
  const landed = how === 'fast-forward' ? head : repo.commit({});
  at(2_000_000_500);
  push('main', { 'sum.js': 'b + a\n' });
  expect(await forge.inspect(fix)).toEqual({
    state: 'merged',
    commitTime: Number(repo.git('log', '-1', '--format=%ct', landed)),
  });
  await Promise.all([forge.retire(fix, ''), forge.retire(fix, '')]);
  await forge.retire(fix, '');
  expect(isPushed()).toBe(false);
});

test('a branch that is gone was closed or merged only if it is known to have been pushed', async () => {
  const { repo, push, fix, forge, newForge } = watched();
  expect(await forge.inspect({ branch: 'master-debt/elsewhere', heads: ['abc123'], since: 0 })).toMatchObject({
    state: 'open',
    head: 'abc123',
  });
  await forge.inspect(fix);
  repo.git('push', 'origin', '--delete', BRANCH);
  expect(await forge.inspect(fix)).toEqual({ state: 'closed' });
  expect(await newForge().inspect(fix)).toEqual({ state: 'closed' });
  push('main', { 'sum.js': 'a + b\n' });
  expect(await forge.inspect(fix)).toMatchObject({ state: 'merged' });
});

test('an origin that cannot be reached is an error, not a closed fix', async () => {
  const { origin, fix, forge } = watched();
  fs.rmSync(origin, { recursive: true });
  await expect(forge.inspect(fix)).rejects.toThrow('git ls-remote failed');
});

test("a branch is kept for a person's amendment or commit, merged or not", async () => {
  const { repo, push, amend, fix, forge, isPushed } = watched();
  amend();
  await forge.retire(fix, '');
  await forge.retire({ ...fix, heads: [...fix.heads, push(BRANCH, { more: '' }, BY_FIXER)] }, '');
  expect(isPushed()).toBe(true);

  repo.git('reset', '--hard', fix.heads[0]);
  repo.git('push', '--force', 'origin', BRANCH);
  push(BRANCH, { mine: '' });
  const twoRounds = { ...fix, heads: [...fix.heads, push(BRANCH, { more: '' }, BY_FIXER)] };
  await forge.retire(twoRounds, '');
  repo.git('push', 'origin', `${BRANCH}:main`);
  await forge.retire(twoRounds, '');
  expect(isPushed()).toBe(true);
});

test("a command runner's forge follows from its origin and the credentials at hand", async () => {
  const { box, repo, origin, hub, fix } = await onGitHub();
  hub.close(hub.open({ branch: BRANCH }).number);
  const stateWith = async (env, secrets = async () => ({}), cwd = repo.dir) => {
    const forgeFor = checkoutForges({ env: { ...box.env, GITHUB_API_URL: hub.apiUrl, ...env }, secrets });
    const forge = await forgeFor(projectWith({ runner: { type: 'command', argv: ['x'], cwd } }, 'any-name'));
    return (await forge?.inspect(fix))?.state;
  };
  expect(await stateWith({}, undefined, box.dir)).toBeUndefined();
  expect(await stateWith({ GITHUB_TOKEN: hub.token })).toBe('open');
  repo.git('config', `url.${origin}.insteadOf`, hub.cloneUrl);
  repo.git('remote', 'set-url', 'origin', hub.cloneUrl);
  expect(await stateWith({})).toBe('open');
  expect(await stateWith({ GH_TOKEN: hub.token })).toBe('closed');
  expect(await stateWith({}, appSecrets(hub))).toBe('closed');
});

test.for(['deleted', 'rewritten'])(
  'a branch that is %s between its listing and its fetch is listed again',
  async (how) => {
    const { repo, cwd, push } = watched();
    const base = push('main', { other: '' });
    const fetching = fetchHeads(
      async (args) => {
        const output = repo.git('-C', cwd, ...args);
        if (args[0] === 'ls-remote')
          repo.git('push', '--force', 'origin', `${how === 'deleted' ? '' : base}:refs/heads/${BRANCH}`);
        return output;
      },
      ['main', BRANCH],
    );
    expect(await fetching).toEqual([base, how === 'deleted' ? undefined : base]);
  },
);
