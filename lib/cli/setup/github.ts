import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import pMap, { pMapSkip } from 'p-map';
import * as z from 'zod';
import { GITHUB } from '../../adapters/aws/secrets.ts';
import { GitHubApp } from '../../adapters/forges/github/app.ts';
import { apiUrlFrom, GitHubClient } from '../../adapters/forges/github/client.ts';
import { InputError, messageOf } from '../../util/errors.ts';
import { someOf } from '../../util/text.ts';
import { createApp } from './app-manifest.ts';
import type { Context, Step } from './step.ts';

type Credentials = z.output<typeof GITHUB.schema>;

const INSTALLATION_PATIENCE_MS = 10 * 60_000;
const ASK_AGAIN_MS = 2000;

const appOf = ({ env }: Context, { appId, privateKey }: Credentials) =>
  new GitHubApp(apiUrlFrom(env), async () => ({ githubAppId: appId, githubPrivateKey: privateKey }));

async function newCredentials(context: Context, repositories: string[]): Promise<Credentials | undefined> {
  const { env, person, deployment, port } = context;
  if (env.GITHUB_APP_ID && env.GITHUB_APP_PRIVATE_KEY) {
    const given = { appId: env.GITHUB_APP_ID.trim(), privateKey: env.GITHUB_APP_PRIVATE_KEY.trim() };
    await appOf(context, given)
      .homePage()
      .catch((error) => {
        throw new InputError(`GITHUB_APP_ID and GITHUB_APP_PRIVATE_KEY were not stored. ${messageOf(error)}`);
      });
    return given;
  }
  if (!person.isPresent) return undefined;
  person.say('Create the GitHub App in your browser. Its settings are filled in.');
  const owners = [...new Set(repositories.map((name) => name.split('/')[0]))] as [string, ...string[]];
  return createApp({ apiUrl: apiUrlFrom(env), serviceUrl: deployment.url, owners, port, sendTo: person.sendTo });
}

/** The ids of those repositories that the App is installed on. */
async function lookUp(app: GitHubApp, apiUrl: string, repositories: string[]): Promise<Record<string, number>> {
  const entryOf = async (name: string) => {
    if (!(await app.findInstallation(name))) return pMapSkip;
    const client = new GitHubClient({ apiUrl, token: () => app.mint(name, { metadata: 'read' }) });
    return [name, (await client.get(`/repos/${name}`, z.object({ id: z.int() }))).id] as const;
  };
  return Object.fromEntries(await pMap(repositories, entryOf, { concurrency: 5 }));
}

async function untilInstalled(app: GitHubApp, repository: string): Promise<void> {
  const end = Date.now() + INSTALLATION_PATIENCE_MS;
  while (Date.now() < end && !(await app.findInstallation(repository))) await sleep(ASK_AGAIN_MS);
}

export const connectGitHub: Step = async (context) => {
  const { deployment, person, env } = context;
  const repositories = context.projects.filter(({ runner }) => runner === 'github-actions').map(({ name }) => name);
  if (!repositories.length) return void person.say('No project has the runner "github-actions".');

  const stored = GITHUB.schema.safeParse(await deployment.read('github')).data;
  const credentials = stored && !context.replace ? stored : await newCredentials(context, repositories);
  if (!credentials) return 'Run setup on a terminal, or set GITHUB_APP_ID and GITHUB_APP_PRIVATE_KEY.';
  const save = (repositoryIds = {}) =>
    deployment.store('github', { ...credentials, repositoryIds: { ...stored?.repositoryIds, ...repositoryIds } });
  // GitHub shows a key only once, so it is stored before anything else can fail.
  if (credentials !== stored) await save();
  person.say(`The key of App ${credentials.appId} is ${credentials === stored ? 'already' : 'now'} stored.`);

  const app = appOf(context, credentials);
  const page = await app.homePage().catch((error) => {
    throw new InputError(`${messageOf(error)}\nIf the App or its key is gone, run setup with --replace github.`);
  });
  const ids: Record<string, number> = {};
  const missing = () => repositories.filter((name) => !Object.hasOwn(ids, name));
  async function lookUpMissing(): Promise<void> {
    Object.assign(ids, await lookUp(app, apiUrlFrom(env), missing()));
    if (!isDeepStrictEqual({ ...stored?.repositoryIds, ...ids }, { ...stored?.repositoryIds })) await save(ids);
  }

  await lookUpMissing();
  const [awaited] = missing();
  if (awaited && person.isPresent) {
    person.say(`Install the App on ${someOf(missing(), 10)}. Setup waits for that, and Ctrl-C loses nothing.`);
    person.sendTo(`${page}/installations/new`);
    await untilInstalled(app, awaited);
    await lookUpMissing();
  }
  const found = Object.keys(ids);
  if (found.length) person.say(`CI can sign in with no secret in ${someOf(found, 10)}.`);
  if (missing().length) return `Install the App on ${someOf(missing(), 10)}: ${page}/installations/new`;
};
