import * as z from 'zod';
import { messageOf } from '../../../util/errors.ts';
import { HttpError, patiently } from '../../../util/retry.ts';
import { clip } from '../../../util/text.ts';

export const PUBLIC_API_URL = 'https://api.github.com';
const API_VERSION = '2022-11-28';
const TIMEOUT_MS = 15_000;

/** The service waits only briefly: its next pass tries again. */
export const PATIENCE_MS = 3000;

export const apiUrlFrom = (env: NodeJS.ProcessEnv): string => env.GITHUB_API_URL || PUBLIC_API_URL;

export class GitHubError extends HttpError {
  override name = 'GitHubError';
}

/** For `.catch`: the given statuses are an answer, and everything else is still an error. */
export const tolerate =
  (...statuses: number[]) =>
  (error: unknown): undefined => {
    if (!(error instanceof GitHubError && statuses.includes(error.status ?? 0))) throw error;
  };

const errorBodySchema = z.object({
  message: z.string().optional(),
  errors: z.array(z.object({ message: z.string().optional(), type: z.string().optional() })).catch([]),
});

const explain = ({ message, errors }: z.output<typeof errorBodySchema>): string =>
  clip([message, ...errors.map((error) => error.message)].filter(Boolean).join(' '), 300);

/** How long GitHub asks to be left alone, in the order of precedence that its documentation gives. */
function pauseAsked({ headers }: Response): number {
  if (headers.has('retry-after')) return Number(headers.get('retry-after')) * 1000;
  if (headers.get('x-ratelimit-remaining') !== '0') return 60_000;
  return Math.max(0, Number(headers.get('x-ratelimit-reset')) * 1000 - Date.now());
}

export interface Access {
  apiUrl: string;
  /** Empty for the few calls that need none. */
  token: () => Promise<string>;
  /** How long a read keeps trying through outages and rate limits. */
  patienceMs?: number;
}

/** GitHub's REST and GraphQL APIs. Reads are retried. A write is sent once, since GitHub has no idempotency keys. */
export class GitHubClient {
  readonly #access: Required<Access>;
  #quietUntil = 0;

  constructor({ apiUrl, token, patienceMs = PATIENCE_MS }: Access) {
    this.#access = { apiUrl: apiUrl.replace(/\/$/, ''), token, patienceMs };
  }

  get<T>(path: string, schema: z.ZodType<T>): Promise<T> {
    return this.read(path, async (response) => schema.parse(await response.json()));
  }

  read<T>(path: string, consume: (response: Response) => Promise<T>): Promise<T> {
    return patiently(this.#access.patienceMs, async () => consume(await this.send('GET', path)));
  }

  /** The items of every page, or of enough pages to make `enough`. `schema` turns one page into its items. */
  async list<T>(path: string, schema: z.ZodType<T[]>, enough = Number.POSITIVE_INFINITY): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1, more = true; more && items.length < enough; page++) {
      more = await this.read(`${path}${path.includes('?') ? '&' : '?'}per_page=100&page=${page}`, async (response) => {
        items.push(...schema.parse(await response.json()));
        return response.headers.get('link')?.includes('rel="next"') ?? false;
      });
    }
    return items;
  }

  async post<T>(path: string, body: object, schema: z.ZodType<T>): Promise<T> {
    return schema.parse(await (await this.send('POST', path, body)).json());
  }

  send(method: 'GET' | 'POST' | 'PATCH' | 'DELETE', path: string, body?: object): Promise<Response> {
    return this.#request(method, this.#access.apiUrl + path, body);
  }

  query<T>(query: string, variables: object, schema: z.ZodType<T>): Promise<T> {
    return patiently(this.#access.patienceMs, async () => schema.parse(await this.graphql(query, variables)));
  }

  /** GraphQL reports its errors under status 200. They are given the status that REST would have used. */
  async graphql(query: string, variables: object): Promise<unknown> {
    // Enterprise Server has REST at /api/v3 and GraphQL at /api/graphql.
    const url = `${this.#access.apiUrl.replace(/\/v3$/, '')}/graphql`;
    const response = await this.#request('POST', url, { query, variables });
    const answer = errorBodySchema.extend({ data: z.unknown().optional() }).parse(await response.json());
    const [first] = answer.errors;
    if (!first) return answer.data;
    if (first.type?.startsWith('RATE_LIMIT')) throw this.#rateLimited(pauseAsked(response));
    const status = { UNPROCESSABLE: 422, NOT_FOUND: 404, FORBIDDEN: 403 }[first.type ?? ''] ?? 400;
    throw new GitHubError(`GitHub refused a GraphQL request: ${explain(answer)}`, status);
  }

  async #request(method: string, url: string, body?: object): Promise<Response> {
    // Calling on through a rate limit can get an App banned.
    if (Date.now() < this.#quietUntil) throw this.#rateLimited(this.#quietUntil - Date.now());
    const token = (await this.#access.token()).trim();
    const { origin, pathname } = new URL(url);
    const response = await fetch(url, {
      method,
      headers: {
        accept: 'application/vnd.github+json',
        ...(token && { authorization: `Bearer ${token}` }),
        'content-type': 'application/json',
        'user-agent': 'master-debt',
        'x-github-api-version': API_VERSION,
      },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch((error) => {
      const cause = messageOf(error.cause ?? error);
      throw new GitHubError(`Cannot reach GitHub at ${origin}: ${token ? cause.replaceAll(token, '…') : cause}`);
    });
    if (response.ok) return response;
    const { status } = response;
    const why = await response
      .json()
      .then((answer) => explain(errorBodySchema.parse(answer)))
      .catch(() => response.statusText);
    if (status === 429 || (status === 403 && /rate limit/i.test(why))) throw this.#rateLimited(pauseAsked(response));
    throw new GitHubError(`GitHub answered ${method} ${pathname} with ${status}: ${why}`, status);
  }

  #rateLimited(pauseMs: number): GitHubError {
    this.#quietUntil = Date.now() + pauseMs;
    return new GitHubError(`GitHub's rate limit is reached for the next ${Math.ceil(pauseMs / 1000)} s`, 429, pauseMs);
  }
}

/** A repository, and a client that may act on it. */
export interface Repository {
  client: GitHubClient;
  /** `owner/name`. */
  name: string;
  defaultBranch: string;
}
