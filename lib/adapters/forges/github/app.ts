import { createPrivateKey, type KeyObject } from 'node:crypto';
import * as z from 'zod';
import type { Secrets } from '../../../service/ports.ts';
import { InputError } from '../../../util/errors.ts';
import { patiently } from '../../../util/retry.ts';
import { GitHubClient, PATIENCE_MS, tolerate } from './client.ts';

export type Permissions = Record<string, string>;

/** A token lasts an hour, but one that was revoked, or lacks a permission granted since, should not linger. */
const REUSE_MS = 10 * 60_000;

const installationSchema = z.object({ id: z.int(), permissions: z.record(z.string(), z.string()) });

type AppSecrets = Pick<Secrets, 'githubAppId' | 'githubPrivateKey'>;

export const hasApp = (secrets: Secrets): boolean => Boolean(secrets.githubAppId && secrets.githubPrivateKey);

function readKey(pem: string): KeyObject {
  try {
    // Environment files and secret editors often hold the key on one line.
    return createPrivateKey(pem.replaceAll('\\n', '\n').trim());
  } catch {
    throw new InputError("The GitHub App's private key cannot be read. It must be the whole .pem file.");
  }
}

/** The GitHub App. Its credentials are read at each use, so they can be rotated while the service runs. */
export class GitHubApp {
  readonly #secrets: () => Promise<AppSecrets>;
  readonly #client: GitHubClient;
  readonly #tokens = new Map<string, { token: Promise<string>; until: number }>();

  constructor(apiUrl: string, secrets: () => Promise<AppSecrets>) {
    this.#secrets = secrets;
    this.#client = new GitHubClient({ apiUrl, token: () => this.#sign() });
  }

  /** The App's page, where it is installed from. */
  async homePage(): Promise<string> {
    return (await this.#client.get('/app', z.object({ html_url: z.url() }))).html_url;
  }

  findInstallation(repository: string): Promise<z.output<typeof installationSchema> | undefined> {
    return this.#client.get(`/repos/${repository}/installation`, installationSchema).catch(tolerate(404));
  }

  async installationOn(repository: string): Promise<z.output<typeof installationSchema>> {
    const installation = await this.findInstallation(repository);
    if (!installation) throw new InputError(`The GitHub App is not installed on ${repository}.`);
    return installation;
  }

  /** A new token for this repository alone, with `permissions` or else all of the App's. */
  async mint(repository: string, permissions?: Permissions): Promise<string> {
    const { id } = await this.installationOn(repository);
    const scope = { repositories: repository.split('/').slice(1), permissions };
    const { token } = await patiently(PATIENCE_MS, () =>
      this.#client.post(`/app/installations/${id}/access_tokens`, scope, z.object({ token: z.string() })),
    );
    return token;
  }

  /** The service's own token, which is never handed out. */
  tokenFor(repository: string): Promise<string> {
    const kept = this.#tokens.get(repository);
    if (kept && Date.now() < kept.until) return kept.token;
    const token = this.mint(repository);
    this.#tokens.set(repository, { token, until: Date.now() + REUSE_MS });
    token.catch(() => this.#tokens.delete(repository));
    return token;
  }

  async #sign(): Promise<string> {
    const { githubAppId, githubPrivateKey } = await this.#secrets();
    if (!githubAppId || !githubPrivateKey) throw new InputError("The GitHub App's id and private key are not set.");
    const { SignJWT } = await import('jose/jwt/sign');
    // GitHub allows ten minutes, and its clock may differ from ours.
    const now = Math.floor(Date.now() / 1000);
    return new SignJWT({ iss: githubAppId.trim(), iat: now - 60, exp: now + 480 })
      .setProtectedHeader({ alg: 'RS256' })
      .sign(readKey(githubPrivateKey));
  }
}
