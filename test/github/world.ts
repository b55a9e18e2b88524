import { connectGitHub } from '../../functions/handlers/github.ts';
import { projectsOf, settingsSchema } from '../../lib/protocol/settings.ts';
import { parse } from '../../lib/util/parse.ts';
import { startGitHub } from '../support/github/index.ts';
import { sandbox } from '../support/sandbox.ts';

export const BRANCH = 'master-debt/src-sum';
export const BY_FIXER = 'Fix sum\n\nMaster-Debt-Job: job-1';

export const projectWith = (fields, name = 'acme/web') =>
  projectsOf(parse(settingsSchema, { projects: { [name]: fields } }, 'settings'))[0];

/** A checkout and its origin, to which a fixer has pushed one commit on `BRANCH`. */
export function pushedFix() {
  const box = sandbox();
  const repo = box.repo({ 'sum.js': 'a - b\n' });
  const origin = repo.addOrigin();
  const push = (branch, changes, message) => {
    repo.git('checkout', branch);
    const sha = repo.commit(changes, message);
    repo.git('push', 'origin', branch);
    return sha;
  };
  repo.git('branch', BRANCH);
  const head = push(BRANCH, { 'sum.js': 'a + b\n' }, BY_FIXER);
  /** A person changes the fixer's commit, which keeps its trailer. */
  const amend = () => {
    repo.write({ amended: '' });
    repo.git('add', '.');
    repo.git('commit', '--amend', '--no-edit');
    repo.git('push', '--force', 'origin', BRANCH);
  };
  return { box, repo, origin, push, amend, head, fix: { branch: BRANCH, heads: [head], since: 0 } };
}

export async function onGitHub() {
  const world = pushedFix();
  return { ...world, hub: await startGitHub({ origin: world.origin }) };
}

export const appSecrets = (hub) => async () => ({ githubAppId: hub.app.id, githubPrivateKey: hub.app.privateKey });

export const ACTIONS_PROJECT = projectWith({ repositoryId: 4242, runner: { type: 'github-actions' } });

export const connect = (hub, secrets = appSecrets(hub)) =>
  connectGitHub({ env: { GITHUB_API_URL: hub.apiUrl }, secrets });

/** The fix of `pushedFix` as pull request 1, and the forge that watches it. */
export async function waitingPull() {
  const world = await onGitHub();
  const pull = world.hub.open({ branch: BRANCH });
  const forge = connect(world.hub).forgeFor(ACTIONS_PROJECT);
  const drop = async (fields) => (await forge.inspect({ ...world.fix, ...fields })).drop;
  return { ...world, pull, forge, drop, base: world.hub.tip('main') };
}

/** A minute from now: later than all that a test has done. */
export const later = () => Date.now() + 60_000;
