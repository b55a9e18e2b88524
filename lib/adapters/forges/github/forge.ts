import type { Forge } from '../../../service/ports.ts';
import { mayDelete } from '../fix-branch.ts';
import { type Repository, tolerate } from './client.ts';
import { commentOnce } from './comments.ts';
import { commitsAhead, commitsOfPull } from './commits.ts';
import { dropOf } from './drops.ts';
import { readFix, readFixWithMergeability } from './fix-pull.ts';
import { ejectionOf } from './merge-queue.ts';
import { isLandLabel, pullRequestsOf } from './opt-ins.ts';
import { putBack } from './put-back.ts';

/** Unlike REST's delete, this one fails if somebody has just pushed. */
const DELETE_BRANCH = `
  mutation ($repositoryId: ID!, $ref: GitRefname!, $tip: GitObjectID!) {
    updateRefs(input: {
      repositoryId: $repositoryId
      refUpdates: [{ name: $ref, beforeOid: $tip, afterOid: "${'0'.repeat(40)}", force: true }]
    }) { clientMutationId }
  }`;

const MAKE_DRAFT = `
  mutation ($pull: ID!) { convertPullRequestToDraft(input: { pullRequestId: $pull }) { clientMutationId } }`;

const MARK_READY = `
  mutation ($pull: ID!) { markPullRequestReadyForReview(input: { pullRequestId: $pull }) { clientMutationId } }`;

/** Fixes wait to land as pull requests. */
export function gitHubForge(repository: Repository): Forge {
  const { client, name } = repository;
  return {
    pullRequests: pullRequestsOf(repository),

    async inspect(fix) {
      const { pull, head, base } = await (fix.ignoresDrops ? readFix : readFixWithMergeability)(repository, fix);
      if (pull?.state === 'MERGED')
        return { state: 'merged', commitTime: Math.floor((pull.mergeCommit?.committedDate ?? Date.now()) / 1000) };
      if (pull?.state === 'CLOSED') return { state: 'closed' };
      // Just after a push, the pull request still describes the head before.
      const mayBeDropped = pull && pull.headRefOid === head?.oid && !fix.ignoresDrops;
      return {
        state: 'open',
        head: head?.oid ?? fix.heads.at(-1) ?? '',
        base: base.oid,
        draft: pull?.isDraft,
        labelled: pull?.labels?.some(isLandLabel),
        target: pull?.baseRefName,
        url: pull?.url,
        passes: pull && (pull.isInMergeQueue || (head?.statusCheckRollup?.state === 'SUCCESS' && !ejectionOf(pull))),
        drop: mayBeDropped ? await dropOf(repository, fix, pull, head, base) : undefined,
      };
    },

    async putBack(fix) {
      const { pull, head } = await readFix(repository, fix);
      if (pull?.state !== 'OPEN') return true;
      return pull.headRefOid === head?.oid && putBack(repository, fix, pull);
    },

    async comment(fix, comment) {
      const { pull } = await readFix(repository, fix);
      if (pull) await commentOnce(repository, pull, comment);
    },

    async setDraft(fix, draft) {
      const { pull } = await readFix(repository, fix);
      if (pull?.state === 'OPEN' && pull.isDraft !== draft)
        await client.graphql(draft ? MAKE_DRAFT : MARK_READY, { pull: pull.id });
    },

    async retire(fix, reason) {
      const { repositoryId, pull, head, base } = await readFix(repository, fix);
      if (pull?.state === 'OPEN') {
        await commentOnce(repository, pull, { id: `retire ${reason}`, text: reason });
        await client.send('PATCH', `/repos/${name}/pulls/${pull.number}`, { state: 'closed' });
      }
      if (!head) return;
      // Once it has merged, only the pull request still knows which commits were the branch's.
      const commits =
        pull?.state === 'MERGED'
          ? await commitsOfPull(repository, pull.number)
          : await commitsAhead(repository, base.oid, head.oid);
      if (!mayDelete(fix, head.oid, commits)) return;
      await client
        .graphql(DELETE_BRANCH, { repositoryId, ref: `refs/heads/${fix.branch}`, tip: head.oid })
        .catch(tolerate(422));
    },
  };
}
