import * as z from 'zod';
import { patiently } from '../../../util/retry.ts';
import { GitHubClient } from './client.ts';
import { nodesOf, ownerAndName } from './graphql.ts';
import type { GitHubOrigin } from './origin.ts';
import { PAID_WORK_PATIENCE_MS } from './pull-requests.ts';

/** It asks for no checks, which the token that pushes may not read. */
const QUERY = `
  query ($owner: String!, $name: String!, $branch: String!) {
    repository(owner: $owner, name: $name) {
      pullRequests(headRefName: $branch, last: 25) {
        nodes { id state isDraft isCrossRepository isInMergeQueue baseRefName autoMergeRequest { enabledAt } }
      }
    }
  }`;

const DISABLE_AUTO_MERGE = `
  mutation ($pull: ID!) { disablePullRequestAutoMerge(input: { pullRequestId: $pull }) { clientMutationId } }`;

const pullSchema = z.object({
  id: z.string(),
  state: z.string(),
  isDraft: z.boolean(),
  isCrossRepository: z.boolean(),
  isInMergeQueue: z.boolean(),
  baseRefName: z.string(),
  autoMergeRequest: z.object({}).nullable(),
});

const answerSchema = z.object({ repository: z.object({ pullRequests: nodesOf(pullSchema) }) });

export const disableAutoMerge = (client: GitHubClient, pull: { id: string }): Promise<unknown> =>
  client.graphql(DISABLE_AUTO_MERGE, { pull: pull.id });

/**
 * The last look at a person's pull request before a fixer pushes to it. Returns why it must not, if it must not.
 * With `needsReview` it turns auto-merge off, which GitHub would keep on through the push.
 */
export function prepareForPush(
  { apiUrl, repository, token }: GitHubOrigin & { token: string },
  { branch, base, needsReview }: { branch: string; base: string; needsReview: boolean },
): Promise<string | undefined> {
  const client = new GitHubClient({ apiUrl, token: async () => token, patienceMs: 0 });
  return patiently(PAID_WORK_PATIENCE_MS, async () => {
    const answer = await client.query(QUERY, { ...ownerAndName(repository), branch }, answerSchema);
    const own = answer.repository.pullRequests.filter((pull) => !pull.isCrossRepository);
    const open = own.filter(({ state }) => state === 'OPEN');
    const isWaiting = open.some((pull) => pull.baseRefName === base && !pull.isDraft && !pull.isInMergeQueue);
    if (own.length && !isWaiting)
      return 'Its pull request has been merged, closed, queued, retargeted or made a draft.';
    for (const pull of open) if (needsReview && pull.autoMergeRequest) await disableAutoMerge(client, pull);
    return undefined;
  });
}
