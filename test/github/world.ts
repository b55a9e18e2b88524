import { parse } from '../../lib/core/parse.ts';
import { projectsOf, settingsSchema } from '../../lib/core/settings.ts';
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
  return { box, repo, origin, push, head, fix: { branch: BRANCH, heads: [head], since: 0 } };
}

export async function onGitHub() {
  const world = pushedFix();
  return { ...world, hub: await startGitHub({ origin: world.origin }) };
}
