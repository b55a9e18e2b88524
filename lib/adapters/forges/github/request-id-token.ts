import { messageOf } from '../../../util/errors.ts';
import { HttpError, patiently } from '../../../util/retry.ts';

const PATIENCE_MS = 10_000;

/** Asks GitHub Actions for an OIDC token. There is none on offer without `id-token: write`, as on a fork. */
export async function requestIdToken(env: NodeJS.ProcessEnv, audience: string): Promise<string | undefined> {
  const { ACTIONS_ID_TOKEN_REQUEST_URL: issuer, ACTIONS_ID_TOKEN_REQUEST_TOKEN: requestToken } = env;
  if (!issuer || !requestToken) return undefined;
  const url = new URL(issuer);
  url.searchParams.set('audience', audience);
  return patiently(PATIENCE_MS, async () => {
    const headers = { authorization: `Bearer ${requestToken}` };
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(PATIENCE_MS) }).catch((error) => {
      throw new HttpError(`Cannot reach GitHub for an ID token: ${messageOf(error.cause ?? error)}`);
    });
    const { value } = (await response.json().catch(() => ({}))) as { value?: unknown };
    if (response.ok && typeof value === 'string') return value;
    throw new HttpError(`GitHub gave no ID token (HTTP ${response.status})`, response.status);
  });
}
