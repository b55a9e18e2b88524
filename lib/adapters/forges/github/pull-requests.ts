import * as z from 'zod';
import { defuse, fitBody } from '../../../util/markdown.ts';
import { patiently } from '../../../util/retry.ts';
import { clip } from '../../../util/text.ts';
import { GitHubClient, GitHubError } from './client.ts';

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
}

/** Long enough to sit out a secondary rate limit: the work has been paid for by now. */
const PATIENCE_MS = 150_000;

const linkSchema = z.object({ html_url: z.string() }).transform((pull) => pull.html_url);

/** The URL of the branch's open pull request, which is opened if there is none. */
export function ensurePullRequest({
  apiUrl,
  token,
  repository,
  branch,
  base,
  title,
  body,
}: NewPullRequest): Promise<string> {
  const client = new GitHubClient({ apiUrl, token: async () => token, patienceMs: 0 });
  const pulls = `/repos/${repository}/pulls`;
  const filter = new URLSearchParams({ state: 'open', head: `${repository.split('/')[0]}:${branch}` });
  const wanted = { head: branch, base, title: clip(defuse(title), 250), body: fitBody(body) };

  // Each try looks first, because a request that failed may still have opened it.
  return patiently(PATIENCE_MS, async () => {
    const [existing] = await client.get(`${pulls}?${filter}`, z.array(linkSchema));
    if (existing) return existing;
    return client.post(pulls, wanted, linkSchema).catch((error) => {
      const lostRace = error instanceof GitHubError && error.message.includes('already exists');
      throw lostRace ? new GitHubError(error.message) : error;
    });
  });
}
