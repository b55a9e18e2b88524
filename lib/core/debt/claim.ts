import * as z from 'zod';

const NEEDS_A_PERSON = ['stalled', 'gave-up', 'handed-back'] as const;
export type Stop = (typeof NEEDS_A_PERSON)[number];

export const needsAPerson = (status: string | null): status is Stop => NEEDS_A_PERSON.some((stop) => stop === status);

/** A task in one of these states has its files to itself. */
const ACTIVE = ['forming', 'queued', 'offered', 'fixing', 'needs-decision', 'ready'] as const;
/** A task in one of these can be taken up again. */
export const STOPPED = ['dismissed', ...NEEDS_A_PERSON] as const;
const ENDED = ['merged', 'nothing-to-fix', 'abandoned', 'withdrawn'] as const;

const STATE_KINDS = [...ACTIVE, ...STOPPED, ...ENDED] as const;
export type StateKind = (typeof STATE_KINDS)[number];

export const isActive = (kind: StateKind): boolean => ACTIVE.some((active) => active === kind);
export const isStopped = (kind: StateKind): boolean => STOPPED.some((stopped) => stopped === kind);

/** Which of a file's debt a task is for. It takes in no other failure later, so an approval is for what was shown. */
const scope = {
  covers: z.array(z.object({ check: z.string(), fingerprint: z.string(), episode: z.string() })),
  /** The hashes of those failures. Once the task has stopped, a later one leaves them alone. */
  failures: z.array(z.string()),
};

/** What the file's row has to know of the task. It is a copy, as of `revision`, and the task's row is the truth. */
const copy = {
  revision: z.number(),
  state: z.enum(STATE_KINDS),
  stateAt: z.number(),
  reason: z.string().optional(),
  mergeTime: z.number().optional(),
  /** A fix has been pushed, and is neither merged nor closed. */
  hasFix: z.boolean(),
  /** All of the task's files have passed, so the same failure after that is new debt. */
  hasPassed: z.boolean().optional(),
  pullRequest: z.string().optional(),
  requested: z.boolean(),
  costUsd: z.number(),
  retries: z.number(),
};

/** A task's hold on one file. */
export const claimSchema = z.object({ task: z.string(), ...scope, ...copy });
export type Claim = z.output<typeof claimSchema>;
export type Scope = Pick<Claim, keyof typeof scope>;
export type Copy = Pick<Claim, keyof typeof copy>;
