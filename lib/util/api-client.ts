import type { IncomingMessage } from 'node:http';
import { InputError, messageOf } from './errors.ts';
import { HttpError, patiently } from './retry.ts';

/** The service refused, or could not be reached. */
export class ApiError extends HttpError {
  override name = 'ApiError';
  /** The answer's `error.reason`. */
  reason?: string;
}

export interface Connection {
  url: string;
  token: string;
  project?: string;
}

export interface Call {
  /** Makes it a POST. */
  body?: unknown;
  headers?: Record<string, string>;
  /** How long to keep trying through outages and rate limits. Only for calls that are safe to repeat. */
  patienceMs?: number;
}

const TIMEOUT_MS = 35_000;

export function connectionFrom(env: NodeJS.ProcessEnv, token = env.MASTER_DEBT_TOKEN): Connection {
  const { MASTER_DEBT_URL: url, MASTER_DEBT_PROJECT: project } = env;
  if (!url) throw new InputError('MASTER_DEBT_URL is not set. Set it to the URL that `serve` or `cdk deploy` printed.');
  if (!/^https?:\/\//.test(url) || !URL.canParse(url))
    throw new InputError(`MASTER_DEBT_URL is not an HTTP URL: ${url}`);
  if (!token) throw new InputError('MASTER_DEBT_TOKEN is not set. Set it to a token of the service.');
  if (/[^ -~]/.test(token.trim()))
    throw new InputError('The token holds a line break or an odd character. Copy it again.');
  return { url, token: token.trim(), project: project || undefined };
}

interface Answer {
  status: number;
  retryAfter?: string;
  text: string;
}

/** Loading fetch takes longer than all the rest of a small `report`. */
async function exchange(url: string, body: string | undefined, headers: Record<string, string>): Promise<Answer> {
  const { request } = url.startsWith('https:') ? await import('node:https') : await import('node:http');
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const options = {
      method: body === undefined ? 'GET' : 'POST',
      headers: { 'accept-encoding': 'gzip', ...headers },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    };
    request(url, options, resolve).on('error', reject).end(body);
  });
  const bytes = Buffer.concat(await response.toArray());
  const plain = response.headers['content-encoding'] === 'gzip' ? (await import('node:zlib')).gunzipSync(bytes) : bytes;
  return { status: response.statusCode ?? 0, retryAfter: response.headers['retry-after'], text: plain.toString() };
}

async function callOnce<T>({ url, token, project }: Connection, route: string, { body, headers }: Call): Promise<T> {
  const base = url.replace(/(\/master-debt)?\/?$/, '/master-debt');
  let response: Answer;
  try {
    response = await exchange(base + route, JSON.stringify(body), {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      ...(project && { 'x-master-debt-project': project }),
      ...headers,
    });
  } catch (error) {
    // Where a host has two addresses and both refuse, the error has only a code.
    const { cause: timeout, code } = error as NodeJS.ErrnoException;
    const cause = (messageOf(timeout ?? error) || String(code)).replaceAll(token, '…');
    throw new ApiError(`Cannot reach the service at ${url}: ${cause}`);
  }
  const answer = jsonOrNothing(response.text);
  if (response.status < 300 && answer) return answer as T;
  const message = answer?.error?.message ?? `${url} does not answer like a master-debt service`;
  const retryAfterMs = Number(response.retryAfter) * 1000 || undefined;
  const error = new ApiError(`${message} (HTTP ${response.status})`, response.status, retryAfterMs);
  error.reason = answer?.error?.reason;
  throw error;
}

function jsonOrNothing(text: string): { error?: { message?: string; reason?: string } } | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Calls a route under /master-debt and returns its JSON answer. */
export const callApi = <T>(connection: Connection, route: string, call: Call = {}): Promise<T> =>
  patiently(call.patienceMs ?? 0, () => callOnce<T>(connection, route, call));
