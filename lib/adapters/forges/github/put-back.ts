import * as z from 'zod';
import type { Fix } from '../../../service/ports.ts';
import { shortHash } from '../../../util/text.ts';
import { isCleanMerge, isFixers } from '../fix-branch.ts';
import { disableAutoMerge } from './before-push.ts';
import { blocking, type Check, checksOn } from './checks.ts';
import { type Repository, tolerate } from './client.ts';
import { commentOnce } from './comments.ts';
import { commitsOfPull } from './commits.ts';
import type { Pull } from './fix-pull.ts';
import { ejectionOf } from './merge-queue.ts';

const ENQUEUE = `
  mutation ($pull: ID!, $head: GitObjectID!) {
    enqueuePullRequest(input: { pullRequestId: $pull, expectedHeadOid: $head }) { clientMutationId }
  }`;

const isUnfinished = z.object({ status: z.string().nullable() }).transform(({ status }) => status !== 'completed');

/** Runs failed jobs again, and asks a person to do so for the checks that GitHub won't let us. */
async function runAgain(repository: Repository, pull: Pull, checks: Check[]): Promise<void> {
  const restarted = new Set<number>();
  for (const run of new Set(checks.flatMap(({ actions }) => actions?.run ?? []))) {
    const path = `/repos/${repository.name}/actions/runs/${run}`;
    // GitHub refuses a run that is over a month old, and one that somebody has just restarted.
    const isRunning =
      (await repository.client.send('POST', `${path}/rerun-failed-jobs`).catch(tolerate(403))) ??
      (await repository.client.get(path, isUnfinished).catch(tolerate(404)));
    if (isRunning) restarted.add(run);
  }
  const left = checks.filter(({ actions }) => !restarted.has(actions?.run ?? 0));
  if (!left.length) return;
  await commentOnce(repository, pull, {
    id: `run-again-${shortHash(JSON.stringify(left.map(({ name, at }) => [name, at])))}`,
    text: `This pull request is ready again, but master-debt cannot restart these checks. Please run them again:\n${left.map(({ name }) => `- ${name}`).join('\n')}`,
  });
}

/** Whether the queue dropped it, and every commit added since is a fixer's that needs no review. */
async function belongsInQueue(repository: Repository, fix: Fix, pull: Pull): Promise<boolean> {
  const ejection = ejectionOf(pull);
  if (!ejection || ejection.createdAt > fix.since) return false;
  const commits = await commitsOfPull(repository, pull.number);
  return commits.every(
    (commit) => commit.at < ejection.enqueuedAt || (fix.needsReview ? isCleanMerge(commit) : isFixers(fix, commit)),
  );
}

/** Our fixer turns auto-merge off before it pushes. A team's own fixer may not have. */
async function wouldLandUnseen(repository: Repository, fix: Fix, pull: Pull): Promise<boolean> {
  const enabledAt = pull.autoMergeRequest?.enabledAt;
  if (!fix.needsReview || !enabledAt) return false;
  const commits = await commitsOfPull(repository, pull.number);
  return commits.some((commit) => commit.at > enabledAt && isFixers(fix, commit) && !isCleanMerge(commit));
}

/** Returns an open pull request to where it was before `fix.since`. False means: ask again later. */
export async function putBack(repository: Repository, fix: Fix, pull: Pull): Promise<boolean> {
  if (pull.isInMergeQueue) return true;
  if (await wouldLandUnseen(repository, fix, pull)) await disableAutoMerge(repository.client, pull);
  const checks = await checksOn(repository, pull.headRefOid, pull.number);
  // What failed later is a new drop. Running that again could go on for ever.
  const dealtWith = blocking(checks).filter(({ at }) => at <= fix.since);
  if (dealtWith.some(({ actions }) => actions?.runIsOver === false)) return false;
  await runAgain(repository, pull, dealtWith);
  if (!(await belongsInQueue(repository, fix, pull))) return true;
  // The queue refuses it until its checks and reviews are in order again.
  return Boolean(
    await repository.client.graphql(ENQUEUE, { pull: pull.id, head: pull.headRefOid }).catch(tolerate(422)),
  );
}
