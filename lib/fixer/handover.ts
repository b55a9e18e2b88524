import * as z from 'zod';
import { failureSchema, resultSchema } from '../protocol/requests.ts';

/** The files that the stages leave for each other. */
export const ASSIGNMENT = 'assignment.json';
export const HANDOVER = 'handover.json';

const sha = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, 'expected a commit SHA');

export const changeSchema = z.strictObject({
  base: sha,
  head: sha.optional(),
  /** Applies to the merge of `head` and `base`. */
  patch: z.base64(),
  cause: z.string().optional(),
  /** What it repairs on a person's branch, which the service has not been told. */
  failures: z.array(failureSchema).max(10).optional(),
});

/** What the work stage hands to the publish stage. The agent could have written it, so it is only a claim. */
export const handoverSchema = z.strictObject({
  result: resultSchema
    .pick({
      failure: true,
      costUsd: true,
      engine: true,
      detail: true,
      headBefore: true,
      repairs: true,
      coveredBy: true,
      blockedBy: true,
      culprit: true,
      proof: true,
    })
    .extend({
      // Only the publish stage can see that origin has moved on.
      outcome: resultSchema.shape.outcome.exclude(['superseded']),
    }),
  change: changeSchema.optional(),
});

export type Handover = z.output<typeof handoverSchema>;
export type Change = z.output<typeof changeSchema>;
