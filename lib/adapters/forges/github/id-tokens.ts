import { createRemoteJWKSet, errors, jwtVerify } from 'jose';
import { InputError, messageOf } from '../../../util/errors.ts';
import { parse } from '../../../util/parse.ts';
import { GitHubError } from './client.ts';
import { type OidcClaims, oidcClaimsSchema } from './oidc-claims.ts';

const PUBLIC_ISSUER = 'https://token.actions.githubusercontent.com';

/** These say that the token is at fault. Any other error says that the issuer's keys could not be had. */
const BAD_TOKEN = [
  errors.JWTExpired,
  errors.JWTClaimValidationFailed,
  errors.JWTInvalid,
  errors.JWSInvalid,
  errors.JWSSignatureVerificationFailed,
  errors.JWKSNoMatchingKey,
  errors.JWKSMultipleMatchingKeys,
  errors.JOSEAlgNotAllowed,
  errors.JOSENotSupported,
];

/** Throws an InputError for a bad token, and a GitHubError where it cannot tell. */
export type Verify = (token: string, audience: string) => Promise<OidcClaims>;

export function idTokenVerifier(env: NodeJS.ProcessEnv): Verify {
  const issuer = env.GITHUB_OIDC_ISSUER?.replace(/\/$/, '') || PUBLIC_ISSUER;
  const keys = createRemoteJWKSet(new URL(`${issuer}/.well-known/jwks`));
  return async (token, audience) => {
    const options = { issuer, audience, algorithms: ['RS256'], requiredClaims: ['exp'], clockTolerance: 30 };
    const { payload } = await jwtVerify(token, keys, options).catch((error) => {
      if (!BAD_TOKEN.some((kind) => error instanceof kind))
        throw new GitHubError(`Cannot get the keys of ${issuer}: ${messageOf(error)}`);
      throw new InputError(
        `The ID token is not valid: ${messageOf(error)}. It must be from ${issuer}, for the audience ${audience}.`,
      );
    });
    return parse(oidcClaimsSchema, payload, 'The ID token');
  };
}
