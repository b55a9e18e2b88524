import * as z from 'zod';
import { STATUSES } from '../../protocol/answers.ts';

/** Points at a run's parts, and places the run in its check's history. */
export const runRefSchema = z.object({
  run: z.string(),
  time: z.number(),
  at: z.number(),
  sha: z.string().optional(),
});
export type RunRef = z.output<typeof runRefSchema>;

/** A report whose effects may be unfinished: rows were being written, or shards are still expected. */
export const unfinishedSchema = z.object({
  check: z.string(),
  run: z.string(),
  onBranch: z.boolean(),
  dueAt: z.number(),
  /** Until then its process may still be writing, so the marker outlives a replay. */
  keepUntil: z.number().optional(),
});
export type Unfinished = z.output<typeof unfinishedSchema>;

/** What chat has been told about a file. */
export const toldSchema = z.object({
  file: z.string(),
  /** Set while one process talks to chat, so that two do not post the same card. */
  busyUntil: z.number().optional(),
  card: z
    .object({
      claim: z.string(),
      ref: z.string(),
      status: z.enum(STATUSES),
      /** A digest of what it shows. */
      shown: z.string(),
      /** The `phaseAt` of the last stop that people were alerted to. */
      alertedAt: z.number().optional(),
    })
    .optional(),
});
export type Told = z.output<typeof toldSchema>;
