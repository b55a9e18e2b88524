import { gitMaybe } from '../../util/git.ts';

/** These win over the settings of the checkout and of its user. */
const OVERRIDES = {
  // Hooks would run with the fixer's credentials.
  'core.hooksPath': '/dev/null',
  // These would tie a worktree's index to the checkout, or let a changed file go unseen.
  'core.fsmonitor': 'false',
  'core.sparseCheckout': 'false',
  'core.splitIndex': 'false',
  'core.ignoreStat': 'false',
  'core.checkStat': 'default',
  'core.trustctime': 'true',
  'submodule.recurse': 'false',
  'maintenance.auto': 'false',
  // Files are written on every core.
  'checkout.workers': '0',
};

export const FALLBACK_IDENTITY = { name: 'master-debt', email: 'master-debt@noreply.invalid' };

/** Adds git settings to an environment, where no process list shows them. */
export function withGitConfig(env: NodeJS.ProcessEnv, config: Record<string, string>): NodeJS.ProcessEnv {
  const added = { ...env };
  let count = Number(env.GIT_CONFIG_COUNT ?? 0);
  for (const [key, value] of Object.entries(config)) {
    added[`GIT_CONFIG_KEY_${count}`] = key;
    added[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...added, GIT_CONFIG_COUNT: String(count) };
}

/** The environment in which the fixer runs git in the checkout at `cwd`. */
export async function withFixerSettings(cwd: string, env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  const strict = withGitConfig(env, { 'user.useConfigOnly': 'true' });
  const hasIdentity = await gitMaybe(cwd, ['var', 'GIT_AUTHOR_IDENT'], { env: strict });
  const identity = { 'user.name': FALLBACK_IDENTITY.name, 'user.email': FALLBACK_IDENTITY.email };
  return withGitConfig(env, { ...OVERRIDES, ...(!hasIdentity && identity) });
}
