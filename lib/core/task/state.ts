import * as z from 'zod';
import { STOPPED, type StateKind } from '../debt/claim.ts';

export const jobSchema = z.object({
  id: z.string(),
  reservedAt: z.number(),
  usd: z.number(),
  /** What its round is about, unless the fixer knows better. It cannot know better than a conflict. */
  signature: z.string(),
  conflict: z.boolean(),
  /** It tries a runner that has been down, so its failure is not the task's. */
  probe: z.boolean().optional(),
  dispatchedAt: z.number().optional(),
  handle: z.string().optional(),
  url: z.string().optional(),
  worker: z.string().optional(),
  takenAt: z.number().optional(),
});
export type Job = z.output<typeof jobSchema>;

const at = z.number();

export const stateSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['forming', 'needs-decision', 'ready', 'nothing-to-fix', 'abandoned']), at }),
  z.object({
    kind: z.literal('queued'),
    at,
    failedStart: z.object({ reason: z.string(), retryAt: z.number() }).optional(),
  }),
  /** `card` is the id of its reservation. */
  z.object({ kind: z.literal('offered'), at, card: z.string() }),
  z.object({ kind: z.literal('fixing'), at, job: jobSchema }),
  z.object({ kind: z.enum(STOPPED), at, reason: z.string() }),
  /** `commitTime` is that of the commit that landed it, in seconds, where the forge has shown it. */
  z.object({ kind: z.literal('merged'), at, commitTime: z.number().optional() }),
  /** `joined` is the task that its files go to. */
  z.object({ kind: z.literal('withdrawn'), at, joined: z.string().optional() }),
]);
export type State = z.output<typeof stateSchema>;

/** A task can end in these ways whatever it waits for: its fix is merged, its debt goes, or a person calls it off. */
const ENDS = ['merged', 'abandoned', 'withdrawn'] as const;

/** Every move that a task can make. docs/architecture.md draws it. */
export const TRANSITIONS: Record<StateKind, StateKind[]> = {
  forming: ['queued', 'withdrawn'],
  queued: ['offered', 'fixing', 'handed-back', ...ENDS],
  offered: ['queued', 'dismissed', 'handed-back', ...ENDS],
  fixing: [
    'queued',
    'ready',
    'needs-decision',
    'stalled',
    'gave-up',
    'handed-back',
    'nothing-to-fix',
    'abandoned',
    'withdrawn',
  ],
  'needs-decision': ['ready', 'queued', 'handed-back', ...ENDS],
  ready: ['queued', 'needs-decision', 'handed-back', ...ENDS],
  dismissed: ['queued', ...ENDS],
  // A person's branch that is opted in again is ready, and a corrected result can undo a hand-back.
  stalled: ['queued', 'ready', ...ENDS],
  'gave-up': ['queued', 'ready', ...ENDS],
  'handed-back': ['queued', 'ready', 'needs-decision', ...ENDS],
  merged: ['handed-back'],
  'nothing-to-fix': ['handed-back'],
  abandoned: ['handed-back'],
  withdrawn: [],
};
