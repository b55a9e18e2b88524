import * as z from 'zod';
import { STATUSES } from '../../protocol/answers.ts';

/** What chat has been told about a task. */
export const chatCardSchema = z.object({
  title: z.string(),
  /** Set while one process talks to chat, so that two do not post the same card. */
  busyUntil: z.number().optional(),
  posted: z
    .object({
      ref: z.string(),
      status: z.enum(STATUSES),
      /** A digest of what it shows. */
      shown: z.string(),
      /** When the task entered the last state that people were alerted to. */
      alertedAt: z.number().optional(),
    })
    .optional(),
});
export type ChatCard = z.output<typeof chatCardSchema>;
