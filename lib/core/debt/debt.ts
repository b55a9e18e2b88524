import * as z from 'zod';
import { STATUSES } from '../../protocol/answers.ts';
import { clip, shortHash } from '../../util/text.ts';
import { checkStateSchema } from '../evidence/evidence.ts';
import { type Claim, claimSchema } from './claim.ts';

/** Null: there is nothing to show. The row only waits to be pruned. */
const status = z.enum(STATUSES).nullable();

export const noteSchema = z.object({ at: z.number(), what: z.string(), by: z.string().optional() });

/** What is known of one file: the evidence against it, and which tasks have had it. */
export const debtSchema = z.object({
  path: z.string(),
  /** Its last few names, as a fixer that began before a rename still uses the old one. */
  formerPaths: z.array(z.string()).optional(),
  checks: z.array(checkStateSchema),
  /** The hashes of the names of red checks that `checks` has no room for. */
  unlisted: z.array(z.string()).optional(),
  /** Its flaky tests as debt, once a person has asked for a fixer. */
  requested: z.array(checkStateSchema).optional(),
  status,
  since: z.number(),
  /** It has been offered for work, so it is shown as resolved when it passes. Other debt just disappears. */
  confirmed: z.boolean(),
  muted: z.boolean(),
  /** From CODEOWNERS, as the default branch last reported them. */
  owners: z.array(z.string()).optional(),
  /** The longest that a clearing has stood before a slower job of the same run undid it. */
  slowestUndoMs: z.number().optional(),
  /** Over all its tasks, until one is seen to land, a person says `retry` or the row is pruned. */
  spentUsd: z.number(),
  /** Its last fix was merged, so its next task begins with a fresh budget. */
  renewsBudget: z.boolean(),
  /** What a person said on asking for a fresh attempt. Its next task passes that on. */
  note: z.string().optional(),
  /** The claim of the one active task. A clearing leaves it be, so that undoing the clearing brings the work back. */
  task: claimSchema.optional(),
  /** The claims of tasks that stopped or ended, oldest first. No new task is made for the debt that they cover. */
  blocks: z.array(claimSchema),
  history: z.array(noteSchema),
  /** Changes of status that the bus has not confirmed. */
  outbox: z.array(z.object({ id: z.string(), from: status, to: status, at: z.number() })),
});
export type Debt = z.output<typeof debtSchema>;

/** The key of a file's rows. */
export const fileKey = (path: string): string => shortHash(path);

export const untracked = (path: string, now: number): Debt => ({
  path,
  checks: [],
  status: null,
  since: now,
  confirmed: false,
  muted: false,
  spentUsd: 0,
  renewsBudget: false,
  blocks: [],
  history: [],
  outbox: [],
});

/** Oldest first. */
export const claimsOf = ({ task, blocks }: Debt): Claim[] => (task ? [...blocks, task] : blocks);

export const claimOf = (debt: Debt, task: string): Claim | undefined =>
  claimsOf(debt).find((claim) => claim.task === task);

export const HISTORY_LENGTH = 40;

export const noteOf = (at: number, what: string, by?: string) => ({ at, what: clip(what, 200), by });

export const noted = (debt: Debt, at: number, what: string, by?: string): Debt => ({
  ...debt,
  history: [...debt.history, noteOf(at, what, by)].slice(-HISTORY_LENGTH),
});
