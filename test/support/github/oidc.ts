import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { SignJWT } from 'jose';

/** One pair serves as the App's key and the issuer's: RSA keys are slow to make. */
export const keys = generateKeyPairSync('rsa', { modulusLength: 2048 });

/** GitHub Actions' token issuer. A token is that of a push to main, except for the claims given. */
export function createIssuer(hub) {
  const issuer = `${hub.apiUrl}/oidc`;
  const jobs = new Map();

  function sign(claims, key = keys.privateKey) {
    const now = Math.floor(Date.now() / 1000);
    return new SignJWT({
      iss: issuer,
      iat: now,
      nbf: now - 5,
      exp: now + 300,
      repository: hub.repository,
      repository_id: String(hub.repositoryId),
      run_id: '1',
      run_attempt: '1',
      event_name: 'push',
      ref: 'refs/heads/main',
      ref_type: 'branch',
      head_ref: '',
      workflow_ref: `${hub.repository}/.github/workflows/ci.yml@refs/heads/main`,
      ...claims,
    })
      .setProtectedHeader({ alg: 'RS256', kid: 'stand-in' })
      .sign(key);
  }

  return {
    issuer,
    sign,
    /** The claims of a run that was dispatched. */
    claimsOf: ({ id, workflow, ref }) => ({
      run_id: String(id),
      event_name: 'workflow_dispatch',
      ref: `refs/heads/${ref}`,
      workflow_ref: `${hub.repository}/.github/workflows/${workflow}@refs/heads/${ref}`,
    }),
    /** The environment of a job that has `id-token: write`. */
    env(claims = {}) {
      const token = randomUUID();
      jobs.set(token, claims);
      return { ACTIONS_ID_TOKEN_REQUEST_URL: `${issuer}/token?api-version=2.0`, ACTIONS_ID_TOKEN_REQUEST_TOKEN: token };
    },
    async answer(url, bearer) {
      if (url.pathname === '/oidc/.well-known/jwks')
        return [
          200,
          { keys: [{ ...keys.publicKey.export({ format: 'jwk' }), kid: 'stand-in', alg: 'RS256', use: 'sig' }] },
        ];
      if (!jobs.has(bearer)) return [401, { message: 'Bad credentials' }];
      return [200, { value: await sign({ ...jobs.get(bearer), aud: url.searchParams.get('audience') }) }];
    },
  };
}
