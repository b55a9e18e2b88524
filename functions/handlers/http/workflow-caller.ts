import { GitHubError } from '../../../lib/adapters/forges/github/client.ts';
import type { OidcClaims } from '../../../lib/adapters/forges/github/oidc-claims.ts';
import type { WithUrl } from '../../../lib/service/context.ts';
import { InputError } from '../../../lib/util/errors.ts';
import type { GitHub } from '../github.ts';
import { Rejection, unauthorized } from './exchange.ts';

export type WithGitHub = WithUrl & { github: GitHub };

const JWT = /^eyJ[\w-]+\.[\w-]+\.[\w-]*$/;

/** For `.catch`: tells the caller what GitHub said, and to come back. */
export function unavailable(error: unknown): never {
  throw error instanceof GitHubError ? new Rejection(503, error.message) : error;
}

export const isIdToken = (token: string): boolean => JWT.test(token);

/** What a GitHub Actions ID token proves. Any repository on GitHub can get one, for any audience. */
export const verifiedClaims = ({ github, publicUrl }: WithGitHub, token: string): Promise<OidcClaims> =>
  github.verify(token, new URL(publicUrl).origin).catch((error) => {
    throw error instanceof InputError ? unauthorized(error.message) : unavailable(error);
  });
