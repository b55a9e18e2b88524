import { gitForge } from '../../lib/adapters/forges/git/forge.ts';
import { GitHubApp, hasApp } from '../../lib/adapters/forges/github/app.ts';
import { GitHubClient } from '../../lib/adapters/forges/github/client.ts';
import { gitHubForge } from '../../lib/adapters/forges/github/forge.ts';
import { gitHubOrigin, tokenFrom } from '../../lib/adapters/forges/github/origin.ts';
import type { Project } from '../../lib/protocol/settings.ts';
import type { Forge, Secrets } from '../../lib/service/ports.ts';
import { gitMaybe } from '../../lib/util/git.ts';

/** Finds where a `command` runner's fixes wait to land, from the `origin` of its `cwd`. */
export function checkoutForges({
  env,
  secrets,
}: {
  env: NodeJS.ProcessEnv;
  secrets: () => Promise<Secrets>;
}): (project: Project) => Promise<Forge | undefined> {
  const found = new Map<string, Forge>();

  async function find(cwd: string, defaultBranch: string): Promise<Forge | undefined> {
    if (!(await gitMaybe(cwd, ['remote', 'get-url', 'origin'], { env }))) return undefined;
    const origin = await gitHubOrigin(cwd, env);
    const personal = tokenFrom(env);
    if (!origin || !(personal || hasApp(await secrets()))) return gitForge(cwd, defaultBranch, env);
    const { apiUrl, repository: name } = origin;
    const app = new GitHubApp(apiUrl, secrets);
    // The App is preferred, since only an App is sure to be able to read checks.
    const token = personal && !hasApp(await secrets()) ? async () => personal : () => app.tokenFor(name);
    return gitHubForge({ client: new GitHubClient({ apiUrl, token }), name, defaultBranch });
  }

  return async ({ name, runner, defaultBranch }) => {
    if (runner?.type !== 'command' || !runner.cwd) return undefined;
    const forge = found.get(name) ?? (await find(runner.cwd, defaultBranch));
    if (forge) found.set(name, forge);
    return forge;
  };
}
