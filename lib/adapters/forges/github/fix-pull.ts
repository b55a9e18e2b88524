import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import type { Fix } from '../../../service/ports.ts';
import type { Repository } from './client.ts';
import { instant, nodesOf, oids, ownerAndName } from './graphql.ts';
import { QUEUE_FIELDS, queueSchema } from './merge-queue.ts';

const QUERY = `
  query ($owner: String!, $name: String!, $branch: String!, $head: String!, $base: String!) {
    repository(owner: $owner, name: $name) {
      id
      head: ref(qualifiedName: $head) { target { oid ... on Commit { committedDate statusCheckRollup { state } } } }
      base: ref(qualifiedName: $base) { target { oid ... on Commit { history(first: 5) { nodes { oid } } } } }
      pullRequests(headRefName: $branch, last: 25) {
        nodes {
          id number url state isDraft isCrossRepository baseRefName headRefOid mergeable
          mergeCommit { committedDate }
          autoMergeRequest { enabledAt }
          labels(first: 100) { nodes { name } }
          ${QUEUE_FIELDS}
        }
      }
    }
  }`;

const tipSchema = z
  .object({
    target: z.object({
      oid: z.string(),
      committedDate: instant,
      statusCheckRollup: z.object({ state: z.string() }).nullable(),
    }),
  })
  .transform((ref) => ref.target);

/** The default branch's head, and its last few commits, since CI may not have finished with the newest. */
const baseSchema = z
  .object({ target: z.object({ oid: z.string(), history: oids }) })
  .transform(({ target }) => ({ oid: target.oid, recent: target.history }));

const pullSchema = queueSchema.extend({
  id: z.string(),
  number: z.int(),
  url: z.string(),
  state: z.enum(['OPEN', 'CLOSED', 'MERGED']),
  isDraft: z.boolean(),
  isCrossRepository: z.boolean(),
  baseRefName: z.string(),
  headRefOid: z.string(),
  mergeable: z.string(),
  mergeCommit: z.object({ committedDate: instant }).nullable(),
  autoMergeRequest: z.object({ enabledAt: instant.nullable() }).nullable(),
  labels: nodesOf(z.object({ name: z.string() }).transform(({ name }) => name)).nullable(),
});

const answerSchema = z.object({
  repository: z.object({
    id: z.string(),
    head: tipSchema.nullable(),
    base: baseSchema.nullable(),
    pullRequests: nodesOf(pullSchema),
  }),
});

export type Pull = z.output<typeof pullSchema>;
export type Base = z.output<typeof baseSchema>;
export type Tip = z.output<typeof tipSchema>;

export interface FixOnGitHub {
  repositoryId: string;
  /** The branch's tip, unless it was deleted. */
  head?: Tip;
  base: Base;
  pull?: Pull;
}

/** Reads a fix's branch and pull request. The pull request is found by its branch, so a fixer cannot name someone else's. */
export async function readFix(repository: Repository, fix: Fix): Promise<FixOnGitHub> {
  const refs = { branch: fix.branch, head: `refs/heads/${fix.branch}`, base: `refs/heads/${repository.defaultBranch}` };
  const answer = await repository.client.query(QUERY, { ...ownerAndName(repository.name), ...refs }, answerSchema);
  const { id, head, base, pullRequests } = answer.repository;
  if (!base) throw new Error(`${repository.name} has no branch ${repository.defaultBranch}`);
  const own = pullRequests.filter((pull) => !pull.isCrossRepository);
  const open = own.filter(({ state }) => state === 'OPEN');
  const pull = open.find(({ baseRefName }) => baseRefName === repository.defaultBranch) ?? open[0] ?? own.at(-1);
  return { repositoryId: id, head: head ?? undefined, base, pull };
}

const PAUSES_MS = [1000, 2000];

/**
 * The same, once GitHub knows whether it conflicts. GitHub works that out only when asked, and forgets it at each push
 * to the base. On a busy one, the next pass would be told UNKNOWN again.
 */
export async function readFixWithMergeability(repository: Repository, fix: Fix): Promise<FixOnGitHub> {
  for (const pauseMs of PAUSES_MS) {
    const read = await readFix(repository, fix);
    if (read.pull?.state !== 'OPEN' || read.pull.mergeable !== 'UNKNOWN') return read;
    await sleep(pauseMs);
  }
  return readFix(repository, fix);
}
