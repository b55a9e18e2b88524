import { GetSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import pMap from 'p-map';
import * as z from 'zod';
import type { Log, Secrets } from '../../service/ports.ts';
import { CLIENT_OPTIONS } from './client-options.ts';
import { type SecretKind, secretName } from './deployment.ts';

/** How long a rotated value takes to reach a warm function. */
const CACHE_MS = 60_000;
/** Never given a value, or deleted. Any other fault may pass, and must not be taken for "not set". */
const UNSET = ['ResourceNotFoundException', 'InvalidRequestException'];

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

export function secretsManager(
  source: SecretsSource,
  client = new SecretsManagerClient(CLIENT_OPTIONS),
): (options?: { fresh: boolean }) => Promise<Secrets> {
  const { deployment, kinds, projects } = source;
  const names = kinds.flatMap((kind) =>
    kind === 'report-token'
      ? projects.map((project) => secretName(deployment, kind, project))
      : [secretName(deployment, kind)],
  );

  const fetchSecret = async (name: string) => [name, await readSecret(client, name)] as const;
  const load = async () => secretsFrom(new Map(await pMap(names, fetchSecret, { concurrency: 25 })), source);

  let cached: { secrets: Promise<Secrets>; until: number } | undefined;
  return (options) => {
    if (options?.fresh || !cached || Date.now() >= cached.until) {
      cached = { secrets: load(), until: Date.now() + CACHE_MS };
      cached.secrets.catch(() => {
        cached = undefined;
      });
    }
    return cached.secrets;
  };
}

function secretsFrom(texts: Map<string, string | undefined>, { deployment, projects, log }: SecretsSource): Secrets {
  /** A badly pasted value raises the alarm and counts as not set, so that it stops only what needs it. */
  function read<T>({ schema, shape }: { schema: z.ZodType<T>; shape: string }, kind: SecretKind, project?: string) {
    const name = secretName(deployment, kind, project);
    const text = texts.get(name);
    if (text === undefined) return undefined;
    const { data } = schema.safeParse(text);
    if (!data) log.error(`The secret ${name} is ignored: it must be ${shape}`);
    return data;
  }
  const missing = (kind: SecretKind): never => {
    throw new Error(`This function has no usable value for the secret ${secretName(deployment, kind)}`);
  };

  const adminToken = read(TOKEN, 'admin-token');
  const signingKey = read(TOKEN, 'signing-key');
  const slack = read(SLACK, 'slack');
  const github = read(GITHUB, 'github');
  return {
    // Not every function may read these two, and an empty stand-in would match an empty guess.
    get adminToken() {
      return adminToken ?? missing('admin-token');
    },
    get signingKey() {
      return signingKey ?? missing('signing-key');
    },
    projectTokens: Object.fromEntries(
      projects.flatMap((project) => {
        const token = read(TOKEN, 'report-token', project);
        return token ? [[project, token]] : [];
      }),
    ),
    slackBotToken: slack?.botToken,
    slackSigningSecret: slack?.signingSecret,
    githubAppId: github?.appId,
    githubPrivateKey: github?.privateKey,
    repositoryIds: github?.repositoryIds,
  };
}
