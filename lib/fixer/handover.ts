import * as z from 'zod';
import { resultSchema } from '../protocol/requests.ts';

const sha = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, 'expected a commit SHA');

export const changeSchema = z.strictObject({
  base: sha,
  head: sha.optional(),
  /** Applies to the merge of `head` and `base`. */
  patch: z.base64(),
  cause: z.string().optional(),
});

/** What the work stage hands to the publish stage. The agent could have written it, so it is only a claim. */
export const handoverSchema = z.strictObject({
  result: resultSchema.pick({
    outcome: true,
    failure: true,
    costUsd: true,
    engine: true,
    detail: true,
    headBefore: true,
    repairs: true,
    coveredBy: true,
    culprit: true,
    proof: true,
  }),
  change: changeSchema.optional(),
});

export type Handover = z.output<typeof handoverSchema>;
export type Change = z.output<typeof changeSchema>;
