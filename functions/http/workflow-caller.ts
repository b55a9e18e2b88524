import { InputError } from '../../lib/core/errors.ts';
import type { Claims } from '../../lib/github/claims.ts';
import { GitHubError } from '../../lib/github/client.ts';
import type { GitHub } from '../../lib/github/connect.ts';
import type { Service, WithUrl } from '../../lib/service/context.ts';
import { Rejection, unauthorized } from './exchange.ts';

export type WithGitHub = WithUrl & { github: GitHub };

const JWT = /^eyJ[\w-]+\.[\w-]+\.[\w-]*$/;

/** For `.catch`: tells the caller what GitHub said, and to come back. */
export function unavailable(error: unknown): never {
  throw error instanceof GitHubError ? new Rejection(503, error.message) : error;
}

/** The claims of a GitHub Actions ID token from a repository that the settings name. Nothing for any other kind of token. */
export async function workflowClaims(service: Service & WithGitHub, token = ''): Promise<Claims | undefined> {
  if (!JWT.test(token)) return undefined;
  const known = service.projects.flatMap(({ repositoryId }) => repositoryId ?? []);
  if (!known.length) throw unauthorized('No project has a "repositoryId", so no workflow can sign in by OIDC.');
  const claims = await service.github.verify(token, new URL(service.publicUrl).origin).catch((error) => {
    throw error instanceof InputError ? unauthorized(error.message) : unavailable(error);
  });
  // Any repository on GitHub can get a valid token for any audience.
  if (!known.includes(claims.repository_id))
    throw unauthorized(`No project has the "repositoryId" of ${claims.repository}, which is ${claims.repository_id}.`);
  return claims;
}
