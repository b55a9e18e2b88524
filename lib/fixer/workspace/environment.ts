import { withoutVariables } from '../../util/environment.ts';
import { SECRET_NAME } from '../../util/secrets.ts';

/** The job's token, ways to push, and ways to steer git or a later step of the workflow. No setting lets these pass. */
const NEVER_PASSED =
  /^(MASTER_DEBT_|ACTIONS_|SSH_|GH_|GIT_(?!SSL_)|GITHUB_(TOKEN|ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)$|GITLAB_TOKEN$|CI_(JOB_TOKEN|REPOSITORY_URL)$)/;

function pick(env: NodeJS.ProcessEnv, wanted: (name: string) => boolean): NodeJS.ProcessEnv {
  const passable = withoutVariables(env, (name) => NEVER_PASSED.test(name));
  return Object.fromEntries(Object.entries(passable).filter(([name]) => wanted(name)));
}

/** What the repository's code and the agent get of the fixer's own environment. */
export const withoutSecrets = (env: NodeJS.ProcessEnv, passEnv: string[]): NodeJS.ProcessEnv =>
  pick(env, (name) => passEnv.includes(name) || !SECRET_NAME.test(name));

export const apiKeysOf = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv => pick(env, (name) => name.endsWith('_API_KEY'));
