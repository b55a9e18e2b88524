import * as z from 'zod';
import { roundSchema, STATUSES } from '../../protocol/answers.ts';
import { dropCauseSchema } from '../../protocol/requests.ts';
import type { Project } from '../../protocol/settings.ts';
import { clip } from '../../util/text.ts';
import { checkStateSchema } from '../evidence/evidence.ts';

const fixSchema = z.object({
  branch: z.string(),
  pullRequest: z.string().optional(),
  /** What fixers pushed. `head` is later where a person has pushed since. */
  heads: z.array(z.string()),
  head: z.string().optional(),
  base: z.string().optional(),
  /** When we last decided to put it back. What failed before then has been dealt with. */
  since: z.number(),
  dropIds: z.array(z.string()),
  /** The drop that the next round answers. */
  drop: dropCauseSchema.optional(),
  /** By check: whether the fix's own last run failed only on other files' known debt. */
  excused: z.array(z.object({ check: z.string(), excused: z.boolean() })),
  /** The head and base for which it was last put back without a round. */
  putBackFor: z.string().optional(),
  owesPutBack: z.boolean().optional(),
  owesComment: z.object({ id: z.string(), text: z.string() }).optional(),
  mergeTime: z.number().optional(),
  closed: z.boolean().optional(),
  retired: z.boolean().optional(),
});
export type OpenFix = z.output<typeof fixSchema>;

const NEEDS_A_PERSON = ['stalled', 'gave-up', 'handed-back'] as const;
export type Stop = (typeof NEEDS_A_PERSON)[number];

export const needsAPerson = (status: string | null): status is Stop => NEEDS_A_PERSON.some((stop) => stop === status);

const coversSchema = z.array(z.object({ check: z.string(), fingerprint: z.string(), episode: z.string() }));

/**
 * Our work on one debt. A clearing report leaves it untouched, and only the file's status changes, so that undoing the
 * clearing brings the claim back as it was.
 */
const claimSchema = z.object({
  id: z.string(),
  /** Its place in the queue. */
  createdAt: z.number(),
  owner: z.string().optional(),
  covers: coversSchema,
  phase: z.enum([
    'waiting',
    'offered',
    'dismissed',
    'fixing',
    'ready',
    'merged',
    'nothing-to-fix',
    'retired',
    ...NEEDS_A_PERSON,
  ]),
  phaseAt: z.number(),
  reason: z.string().optional(),
  /** A person approved it, or it has been started once. */
  approved: z.boolean(),
  /** The id of the hold behind its open card. */
  card: z.string().optional(),
  failedStarts: z.number(),
  notBefore: z.number().optional(),
  /** The debt in one line: the signature of a round that names no other. */
  signature: z.string(),
  workedMs: z.number(),
  costUsd: z.number(),
  rounds: z.array(roundSchema),
  fix: fixSchema.optional(),
});
export type Claim = z.output<typeof claimSchema>;

const jobSchema = z.object({
  id: z.string(),
  reservedAt: z.number(),
  usd: z.number(),
  /** What its round is about, unless the fixer knows better. It cannot know better than a conflict. */
  signature: z.string(),
  conflict: z.boolean(),
  dispatchedAt: z.number().optional(),
  handle: z.string().optional(),
  url: z.string().optional(),
  worker: z.string().optional(),
  takenAt: z.number().optional(),
});
export type Job = z.output<typeof jobSchema>;

const pastJobSchema = jobSchema.extend({ endedAt: z.number(), costUsd: z.number(), reported: z.boolean() });

/** Null: there is nothing to show. The row only waits to be pruned. */
const status = z.enum(STATUSES).nullable();

export const fileSchema = z.object({
  file: z.string(),
  listings: z.array(checkStateSchema),
  status,
  since: z.number(),
  muted: z.boolean(),
  /** The longest that a clearing has stood before a slower job of the same run undid it. */
  slowestUndoMs: z.number().optional(),
  /** Over all its claims, until one is seen to land, a person says `retry` or the row is pruned. */
  spentUsd: z.number(),
  claim: claimSchema.optional(),
  /** Earlier claims that stopped. Each still blocks its debt, should the file go back to failing that way. */
  blocks: z.array(z.object({ covers: coversSchema, phase: z.enum(NEEDS_A_PERSON), reason: z.string() })),
  job: jobSchema.optional(),
  pastJobs: z.array(pastJobSchema),
  /** Where a fixer may have pushed before it died. The next one carries on there, so that one pull request results. */
  strayBranch: z.string().optional(),
  /** Fixes whose pull request and branch are still to be cleared away. */
  retiring: z.array(z.object({ fix: fixSchema, reason: z.string(), dueAt: z.number() })),
  history: z.array(z.object({ at: z.number(), what: z.string(), by: z.string().optional() })),
  /** Changes of status that the bus has not confirmed. */
  unpublished: z.array(z.object({ id: z.string(), from: status, to: status, at: z.number() })),
});
export type DebtFile = z.output<typeof fileSchema>;

export interface Moment {
  project: Project;
  now: number;
}

/** Why a decision does not apply, in words for the person or worker who asked. */
export interface Refusal {
  refused: string;
}

export const isRefusal = (outcome: object | undefined): outcome is Refusal =>
  outcome !== undefined && 'refused' in outcome;

export const untracked = (file: string, now: number): DebtFile => ({
  file,
  listings: [],
  status: null,
  since: now,
  muted: false,
  spentUsd: 0,
  blocks: [],
  pastJobs: [],
  retiring: [],
  history: [],
  unpublished: [],
});

const HISTORY_LENGTH = 40;

export const noted = (file: DebtFile, at: number, what: string, by?: string): DebtFile => ({
  ...file,
  history: [...file.history, { at, what: clip(what, 200), by }].slice(-HISTORY_LENGTH),
});

export const inPhase = (claim: Claim, phase: Claim['phase'], now: number, reason?: string): Claim => ({
  ...claim,
  phase,
  phaseAt: now,
  reason,
  card: undefined,
  notBefore: undefined,
});

/** Ends the work and hands it to a person, who is told on the pull request too. */
export function stopped(claim: Claim, phase: Stop, now: number, reason: string, comment = reason): Claim {
  const owesComment = { id: `${claim.id}-${phase}-${claim.rounds.length}`, text: comment };
  return { ...inPhase(claim, phase, now, reason), fix: claim.fix && { ...claim.fix, owesComment, owesPutBack: false } };
}

/** Schedules the clearing away of the claim's fix, if it has one. */
export function retireFix(file: DebtFile, reason: string, dueAt: number): DebtFile {
  const { claim } = file;
  if (!claim?.fix || claim.fix.retired) return file;
  const { drop: _, owesComment: __, ...fix } = claim.fix;
  return {
    ...file,
    claim: { ...claim, fix: { ...claim.fix, retired: true } },
    retiring: [...file.retiring, { fix, reason, dueAt }].slice(-10),
  };
}

/** Schedules the clearing away of whatever a dead fixer left. */
export function retireStray(file: DebtFile, reason: string, dueAt: number): DebtFile {
  if (!file.strayBranch) return file;
  const fix = { branch: file.strayBranch, heads: [], since: 0, dropIds: [], excused: [] };
  return { ...file, strayBranch: undefined, retiring: [...file.retiring, { fix, reason, dueAt }].slice(-10) };
}
