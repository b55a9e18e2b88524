import * as z from 'zod';
import { instant, nodesOf, oids } from './graphql.ts';

/** What `ejectionOf` reads of a pull request. */
export const QUEUE_FIELDS = `
  isInMergeQueue
  timelineItems(
    last: 2
    itemTypes: [
      ADDED_TO_MERGE_QUEUE_EVENT, REMOVED_FROM_MERGE_QUEUE_EVENT,
      CLOSED_EVENT, CONVERT_TO_DRAFT_EVENT, HEAD_REF_FORCE_PUSHED_EVENT
    ]
  ) {
    nodes {
      __typename
      ... on AddedToMergeQueueEvent { createdAt }
      ... on RemovedFromMergeQueueEvent { id createdAt reason beforeCommit { oid parents(first: 1) { nodes { oid } } } }
    }
  }`;

const removalSchema = z.object({
  __typename: z.literal('RemovedFromMergeQueueEvent'),
  id: z.string(),
  createdAt: instant,
  reason: z.string().nullable(),
  /** The commit that the queue tested. */
  beforeCommit: z.object({ oid: z.string(), parents: oids }).nullable(),
});

const eventSchema = z.discriminatedUnion('__typename', [
  removalSchema,
  z.object({ __typename: z.literal('AddedToMergeQueueEvent'), createdAt: instant }),
  z.object({ __typename: z.enum(['ClosedEvent', 'ConvertToDraftEvent', 'HeadRefForcePushedEvent']) }),
]);

export const queueSchema = z.object({ isInMergeQueue: z.boolean(), timelineItems: nodesOf(eventSchema) });

export type Ejection = z.output<typeof removalSchema> & { enqueuedAt: number };

/** The reasons for which the queue itself removes a pull request. Any other may be a person's decision. */
const QUEUES_OWN_REASONS = /fail|time_?out|timed_out|conflict|invalid|protection/i;

/** The merge queue's removal of a pull request, unless a person has decided something about it since. */
export function ejectionOf({ isInMergeQueue, timelineItems }: z.output<typeof queueSchema>): Ejection | undefined {
  const [added, removed] = timelineItems;
  if (isInMergeQueue || added?.__typename !== 'AddedToMergeQueueEvent') return undefined;
  if (removed?.__typename !== 'RemovedFromMergeQueueEvent') return undefined;
  return QUEUES_OWN_REASONS.test(removed.reason ?? '') ? { ...removed, enqueuedAt: added.createdAt } : undefined;
}
