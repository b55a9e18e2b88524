import * as z from 'zod';
import { LAND_LABEL } from '../../../protocol/fix-branch.ts';
import type { OptIn, PullRequests } from '../../../service/ports.ts';
import { type Repository, tolerate } from './client.ts';
import { commentOnce, setComment } from './comments.ts';
import { readFix } from './fix-pull.ts';
import { instant, nodesOf, ownerAndName } from './graphql.ts';
import { ejectionOf, QUEUE_FIELDS, queueSchema } from './merge-queue.ts';
import { summaryInMarkdown } from './summary.ts';

const FIELDS = 'number url headRefName baseRefName isDraft isCrossRepository';

const LABELLINGS = `
  timelineItems(last: 50, itemTypes: [LABELED_EVENT]) {
    nodes { ... on LabeledEvent { createdAt actor { login } label { name } } }
  }`;

/** A new request is on a pull request that has just changed, so one page is enough, however many are open. */
const NEWEST = 'states: OPEN, first: 100, orderBy: { field: UPDATED_AT, direction: DESC }';

const OPT_INS = `
  query ($owner: String!, $name: String!, $withQueueDrops: Boolean!) {
    repository(owner: $owner, name: $name) {
      labelled: pullRequests(labels: ["${LAND_LABEL}"], ${NEWEST}) { nodes { ${FIELDS} ${LABELLINGS} } }
      recent: pullRequests(${NEWEST}) @include(if: $withQueueDrops) { nodes { ${FIELDS} ${QUEUE_FIELDS} } }
    }
  }`;

const LABELLED_ON_BRANCH = `
  query ($owner: String!, $name: String!, $branch: String!) {
    repository(owner: $owner, name: $name) {
      labelled: pullRequests(labels: ["${LAND_LABEL}"], headRefName: $branch, last: 10) { nodes { ${FIELDS} ${LABELLINGS} } }
    }
  }`;

/** GitHub ignores the case of a label. */
export const isLandLabel = (name: string): boolean => name.toLowerCase() === LAND_LABEL;

const pullSchema = z.object({
  number: z.int(),
  url: z.string(),
  headRefName: z.string(),
  baseRefName: z.string(),
  isDraft: z.boolean(),
  isCrossRepository: z.boolean(),
});
type Pull = z.output<typeof pullSchema>;

const labellingSchema = z.object({
  createdAt: instant,
  /** Null where the account has been deleted. */
  actor: z.object({ login: z.string() }).nullable(),
  label: z.object({ name: z.string() }),
});

const answerSchema = z.object({
  repository: z.object({
    labelled: nodesOf(pullSchema.extend({ timelineItems: nodesOf(labellingSchema) })),
    recent: nodesOf(pullSchema.extend(queueSchema.shape)).default([]),
  }),
});

function faultOf({ isCrossRepository, isDraft, baseRefName }: Pull, defaultBranch: string): string | undefined {
  if (isCrossRepository) return 'It comes from a fork. Fixers work only on branches of this repository.';
  if (baseRefName !== defaultBranch) return `It is aimed at ${baseRefName}, and not at ${defaultBranch}.`;
  return isDraft ? 'It is a draft. Put the label on again once it is ready for review.' : undefined;
}

async function readOptIns(repository: Repository, query: string, variables: object): Promise<OptIn[]> {
  const answer = await repository.client.query(query, { ...ownerAndName(repository.name), ...variables }, answerSchema);
  const about = (pull: Pull) => ({
    number: pull.number,
    url: pull.url,
    branch: pull.isCrossRepository ? undefined : pull.headRefName,
    fault: faultOf(pull, repository.defaultBranch),
  });
  const labels = answer.repository.labelled.flatMap((pull): OptIn[] => {
    const last = pull.timelineItems.findLast(({ label }) => isLandLabel(label.name));
    return last ? [{ ...about(pull), how: 'label', at: last.createdAt, by: last.actor?.login ?? 'ghost' }] : [];
  });
  const drops = answer.repository.recent.flatMap((pull): OptIn[] => {
    const ejection = ejectionOf(pull);
    return ejection ? [{ ...about(pull), how: 'queue', at: ejection.createdAt, by: 'the merge queue' }] : [];
  });
  return [...labels, ...drops];
}

export function pullRequestsOf(repository: Repository): PullRequests {
  const { client, name } = repository;
  const takeLabelOff = ({ number }: OptIn) =>
    client
      .send('DELETE', `/repos/${name}/issues/${number}/labels/${encodeURIComponent(LAND_LABEL)}`)
      .catch(tolerate(404));
  return {
    optIns: (withQueueDrops) => readOptIns(repository, OPT_INS, { withQueueDrops }),

    async canWrite(user) {
      // This field counts the maintain role as write, and the triage role as read. An App is no collaborator.
      const path = `/repos/${name}/collaborators/${encodeURIComponent(user)}/permission`;
      const answer = await client.get(path, z.object({ permission: z.string() })).catch(tolerate(404));
      return answer?.permission === 'admin' || answer?.permission === 'write';
    },

    async turnDown(optIn, reason) {
      const text = `master-debt cannot look after this pull request, and has taken its label off. ${reason}`;
      // A locked conversation takes no comment.
      await commentOnce(repository, optIn, { id: `turned-down-${optIn.at}`, text }).catch(tolerate(403));
      await takeLabelOff(optIn);
    },

    async unlabel({ branch }, labelledAt) {
      for (const optIn of await readOptIns(repository, LABELLED_ON_BRANCH, { branch }))
        if (optIn.branch && optIn.at <= labelledAt) await takeLabelOff(optIn);
    },

    async summarise(fix, summary) {
      const { pull } = await readFix(repository, fix);
      if (pull) await setComment(repository, pull, summary.id, summaryInMarkdown(summary));
      return pull !== undefined;
    },
  };
}
