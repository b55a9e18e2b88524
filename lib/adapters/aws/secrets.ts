import { GetSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import pMap from 'p-map';
import * as z from 'zod';
import type { Log, Secrets } from '../../service/ports.ts';
import { CLIENT_OPTIONS } from './client-options.ts';
import { type SecretId, type SecretKind, secretName } from './deployment.ts';

/** How long a rotated value takes to reach a warm function. */
const CACHE_MS = 60_000;
/** Never given a value, or deleted. Any other fault may pass, and must not be taken for "not set". */
const UNSET = ['ResourceNotFoundException', 'InvalidRequestException'];

/** What a secret has to look like, for the parser and for a person. */
interface Form<T> {
  schema: z.ZodType<T>;
  shape: string;
}

const filled = z.string().trim().min(1);
const TOKEN = { schema: z.string().trim().min(16), shape: 'at least 16 characters' };
export const SLACK = {
  schema: fromJson(z.object({ botToken: filled, signingSecret: filled })),
  shape: 'JSON with "botToken" and "signingSecret"',
};
export const GITHUB = {
  schema: fromJson(
    z.object({
      appId: z.union([filled, z.int().transform(String)]),
      privateKey: filled,
      repositoryIds: z.record(z.string(), z.int()).optional(),
    }),
  ),
  shape: 'JSON with "appId" and "privateKey"',
};

/** Drops the parser's own message, which would quote the secret. */
function fromJson<T>(schema: z.ZodType<T>) {
  return z.preprocess((text: string) => {
    try {
      return JSON.parse(text.trim());
    } catch {
      return undefined;
    }
  }, schema);
}

export async function readSecret(client: SecretsManagerClient, name: string): Promise<string | undefined> {
  try {
    return (await client.send(new GetSecretValueCommand({ SecretId: name }))).SecretString ?? '';
  } catch (error) {
    if (error instanceof Error && UNSET.includes(error.name)) return undefined;
    throw error;
  }
}

export interface SecretsSource {
  deployment: string;
  kinds: SecretKind[];
  projects: string[];
  log: Log;
}

export interface SecretsCache {
  /** All of the function's secrets, or `only` one, with the others as though they were not set. */
  read(only?: SecretId): Promise<Secrets>;
  forget(): void;
}

/** Each secret is fetched when it is wanted and kept for a minute, since every fetch is billed. */
export function secretsManager(source: SecretsSource, client = new SecretsManagerClient(CLIENT_OPTIONS)): SecretsCache {
  const { deployment, kinds, projects, log } = source;
  const all = kinds.flatMap((kind): SecretId[] =>
    kind === 'report-token' ? projects.map((project) => ({ kind, project })) : [{ kind }],
  );
  const cache = new Map<string, { value: Promise<unknown>; until: number }>();

  /** A badly pasted value raises the alarm and counts as not set, so that it stops only what needs it. */
  async function load<T>(name: string, { schema, shape }: Form<T>): Promise<T | undefined> {
    const text = await readSecret(client, name);
    if (text === undefined) return undefined;
    const { data } = schema.safeParse(text);
    if (!data) log.error(`The secret ${name} is ignored: it must be ${shape}`);
    return data;
  }

  function cached<T>(form: Form<T>, { kind, project }: SecretId): Promise<T | undefined> {
    const name = secretName(deployment, kind, project);
    const kept = cache.get(name);
    if (kept && Date.now() < kept.until) return kept.value as Promise<T | undefined>;
    const value = load(name, form);
    cache.set(name, { value, until: Date.now() + CACHE_MS });
    value.catch(() => cache.delete(name));
    return value;
  }

  const missing = (kind: SecretKind): never => {
    throw new Error(`This function has no usable value for the secret ${secretName(deployment, kind)}`);
  };

  async function read(only?: SecretId): Promise<Secrets> {
    const wanted = only ? [only] : all;
    const ifWanted = <T>(form: Form<T>, kind: SecretKind) =>
      wanted.some((id) => id.kind === kind) ? cached(form, { kind }) : undefined;
    const reportTokens = wanted.filter(({ kind }) => kind === 'report-token');
    const [adminToken, signingKey, slack, github, tokens] = await Promise.all([
      ifWanted(TOKEN, 'admin-token'),
      ifWanted(TOKEN, 'signing-key'),
      ifWanted(SLACK, 'slack'),
      ifWanted(GITHUB, 'github'),
      pMap(reportTokens, async (id) => [id.project, await cached(TOKEN, id)], { concurrency: 25 }),
    ]);
    return {
      // Not every function may read these two, and an empty stand-in would match an empty guess.
      get adminToken() {
        return adminToken ?? missing('admin-token');
      },
      get signingKey() {
        return signingKey ?? missing('signing-key');
      },
      projectTokens: Object.fromEntries(tokens.filter(([, token]) => token)),
      slackBotToken: slack?.botToken,
      slackSigningSecret: slack?.signingSecret,
      githubAppId: github?.appId,
      githubPrivateKey: github?.privateKey,
      repositoryIds: github?.repositoryIds,
    };
  }

  return { read, forget: () => cache.clear() };
}
