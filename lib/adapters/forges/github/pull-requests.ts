import * as z from 'zod';
import { defuse, fitBody } from '../../../util/markdown.ts';
import { patiently } from '../../../util/retry.ts';
import { clip } from '../../../util/text.ts';
import { GitHubClient, tolerate } from './client.ts';

export interface NewPullRequest {
  apiUrl: string;
  token: string;
  /** `owner/name`. */
  repository: string;
  branch: string;
  base: string;
  /** Plain text. */
  title: string;
  /** Markdown, with untrusted text already quoted. */
  body: string;
  draft?: boolean;
  /** Whether a pull request that is already open gets `body` too. */
  replacesBody?: boolean;
}

/** Long enough to sit out a secondary rate limit: the work has been paid for by now. */
export const PAID_WORK_PATIENCE_MS = 150_000;

const linkSchema = z.object({ number: z.int(), html_url: z.string() });

/** The URL of the branch's open pull request, which is opened if there is none. */
export async function ensurePullRequest(request: NewPullRequest): Promise<string> {
  const { apiUrl, token, repository, branch, base, title, body, draft, replacesBody } = request;
  const client = new GitHubClient({ apiUrl, token: async () => token, patienceMs: 0 });
  const pulls = `/repos/${repository}/pulls`;
  const filter = new URLSearchParams({ state: 'open', head: `${repository.split('/')[0]}:${branch}` });
  const wanted = { head: branch, base, title: clip(defuse(title), 250), body: fitBody(body), draft };
  const find = async () => (await client.get(`${pulls}?${filter}`, z.array(linkSchema)))[0];

  // Each try looks first, because a request that failed may still have opened it.
  const pull = await patiently(PAID_WORK_PATIENCE_MS, async () => {
    const existing = await find();
    if (existing && replacesBody) await client.send('PATCH', `${pulls}/${existing.number}`, { body: wanted.body });
    if (existing) return existing;
    return client.post(pulls, wanted, linkSchema).catch(async (error) => {
      // One of the reasons for a 422 is that another process has just opened it.
      tolerate(422)(error);
      return (await find()) ?? Promise.reject(error);
    });
  });
  return pull.html_url;
}
