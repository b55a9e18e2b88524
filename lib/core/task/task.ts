import * as z from 'zod';
import { roundSchema, STATUSES } from '../../protocol/answers.ts';
import { blockedBySchema, culpritSchema, dropCauseSchema, proofSchema } from '../../protocol/requests.ts';
import { isActive, type Stop } from '../debt/claim.ts';
import { HISTORY_LENGTH, noteOf, noteSchema } from '../debt/debt.ts';
import { type Job, jobSchema, type State, stateSchema, TRANSITIONS } from './state.ts';

/** A person's branch, which is never forced, closed or deleted. */
const pullSchema = z.object({
  kind: z.literal('pull'),
  /** The forge's time for the last labelling that was acted on. Only a later one is a new request. */
  labelledAt: z.number().optional(),
  /** The label has been seen since it was opted in, so taking that off opts it out. */
  hasLabel: z.boolean().optional(),
  /** Why it was opted out. */
  leftBecause: z.string().optional(),
  /** A digest of what its comment says. Empty where that is not known. */
  shown: z.string().optional(),
});
export type Pull = z.output<typeof pullSchema>;

const subjectSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('debts'),
    /** The keys of its files, longest waiting first. */
    files: z.array(z.string()),
    /** What its files have in common. Others that share it wait for this task. */
    causes: z.array(z.string()),
  }),
  pullSchema,
]);

/** What is on the task's branch, and how its landing goes. */
const changeSchema = z.object({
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
  /** By check: whether its own last run failed only on other files' known debt. */
  excused: z.array(z.object({ check: z.string(), excused: z.boolean() })),
  /** The head and base for which it was last put back without a round. */
  putBackFor: z.string().optional(),
  /** Its drop is the default branch's own failure, so the next round waits for that to be repaired. */
  blocked: blockedBySchema.extend({ at: z.number() }).optional(),
  /** How many jobs have found it so since the last round. */
  timesBlocked: z.number().optional(),
  proof: proofSchema.optional(),
  /** The doubts that a person has accepted. A later round that raises them again asks nothing. */
  accepted: z.array(z.string()),
  /** It was merged, or closed by a person or by us. */
  closed: z.boolean().optional(),
  /** Its branch is being cleared away too. */
  retired: z.boolean().optional(),
});
export type Change = z.output<typeof changeSchema>;

/** Something that is owed to the forge or the bus. It stays in the outbox until it has been done. */
const effectSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('put-back'), since: z.number() }),
  z.object({ type: z.literal('comment'), id: z.string(), text: z.string() }),
  z.object({ type: z.literal('set-draft'), draft: z.boolean() }),
  z.object({ type: z.literal('unlabel'), labelledAt: z.number() }),
  z.object({
    type: z.literal('event'),
    id: z.string(),
    from: z.enum(STATUSES).nullable(),
    to: z.enum(STATUSES).nullable(),
    at: z.number(),
  }),
  z.object({
    type: z.literal('retire'),
    fix: z.object({ branch: z.string(), heads: z.array(z.string()), since: z.number() }),
    reason: z.string(),
  }),
]);
export type Effect = z.output<typeof effectSchema>;

const pastJobSchema = jobSchema.extend({
  endedAt: z.number(),
  costUsd: z.number(),
  reported: z.boolean(),
  startError: z.string().optional(),
});
export type PastJob = z.output<typeof pastJobSchema>;

/** One piece of work: one card, one slot at a time, one branch and one pull request. */
export const taskSchema = z.object({
  id: z.string(),
  subject: subjectSchema,
  state: stateSchema,
  /** Grows whenever something changes that its files' claims keep a copy of. */
  revision: z.number(),
  /** Its place in the queue. */
  createdAt: z.number(),
  /** What its card's buttons carry. Each new question gets a new one, so a stale button decides nothing. */
  ticket: z.string(),
  /** Only a person gives one. `requested` stands in for the runs that confirm debt. */
  approval: z.object({ by: z.string(), requested: z.boolean() }).optional(),
  /** The last `retry`. The stop rules look no further back than `afterJob`. */
  retry: z.object({ count: z.number(), afterJob: z.string().optional(), note: z.string().optional() }).optional(),
  /** Since when none of its debt has been red, or its pull request has been opted out. */
  goneAt: z.number().optional(),
  branch: z.string(),
  /** A fixer died, perhaps after pushing. The next one carries on there, so that one pull request results. */
  mayHavePushed: z.boolean(),
  change: changeSchema.optional(),
  culprit: culpritSchema.optional(),
  rounds: z.array(roundSchema),
  spend: z.object({
    costUsd: z.number(),
    /** These three count from the last `retry`. */
    recentUsd: z.number(),
    workedMs: z.number(),
    failedStarts: z.number(),
  }),
  pastJobs: z.array(pastJobSchema),
  /** Which debt its fix repaired when it landed, to tell later whether it held. */
  landed: z.object({ at: z.number(), file: z.string(), fingerprints: z.array(z.string()) }).optional(),
  /** Each note goes into the history of its files. */
  history: z.array(noteSchema.extend({ revision: z.number() })),
  outbox: z.array(effectSchema),
});
export type Task = z.output<typeof taskSchema>;

export const newTask = (facts: Pick<Task, 'id' | 'subject' | 'state' | 'createdAt' | 'branch'>): Task => ({
  ...facts,
  revision: 1,
  ticket: facts.id,
  mayHavePushed: false,
  rounds: [],
  spend: { costUsd: 0, recentUsd: 0, workedMs: 0, failedStarts: 0 },
  pastJobs: [],
  history: [],
  outbox: [],
});

export const newChange = (since: number): Change => ({ heads: [], since, dropIds: [], excused: [], accepted: [] });

export const filesOf = ({ subject }: Task): string[] => (subject.kind === 'debts' ? subject.files : []);

export const causesOf = ({ subject }: Task): string[] => (subject.kind === 'debts' ? subject.causes : []);

export const pullOf = (task: Task | undefined): Pull | undefined =>
  task?.subject.kind === 'pull' ? task.subject : undefined;

export const withPull = (task: Task, more: Partial<Pull>): Task =>
  task.subject.kind === 'pull' ? { ...task, subject: { ...task.subject, ...more } } : task;

export const jobOf = (task: Task | undefined): Job | undefined =>
  task?.state.kind === 'fixing' ? task.state.job : undefined;

export const openChangeOf = ({ change }: Task): Change | undefined => (change?.closed ? undefined : change);

/** Its change waits to land, or for its next round. */
export const isLanding = (task: Task): boolean => isActive(task.state.kind) && openChangeOf(task) !== undefined;

export function moved(task: Task, state: State): Task {
  const from = task.state.kind;
  if (from !== state.kind && !TRANSITIONS[from].includes(state.kind)) {
    throw new Error(`A task cannot go from ${from} to ${state.kind}`);
  }
  return { ...task, state };
}

export const withChange = (task: Task, more: Partial<Change>): Task =>
  task.change ? { ...task, change: { ...task.change, ...more } } : task;

export const withNote = (task: Task, at: number, what: string, by?: string): Task => ({
  ...task,
  history: [...task.history, { ...noteOf(at, what, by), revision: task.revision + 1 }].slice(-HISTORY_LENGTH),
});

export const notOwing = (task: Task, ...types: Effect['type'][]): Task => ({
  ...task,
  outbox: task.outbox.filter(({ type }) => !types.includes(type)),
});

/** A later effect replaces an earlier one of its type, except that each branch is retired on its own. */
export const owing = (task: Task, effect: Effect): Task => ({
  ...task,
  outbox: [...(effect.type === 'retire' ? task : notOwing(task, effect.type)).outbox, effect],
});

/** Ends the work and hands it to a person, who is told on the fix too. A person's own has its summary for that. */
export function stopped(task: Task, kind: Stop, now: number, reason: string, comment = reason): Task {
  const next = notOwing(moved(task, { kind, at: now, reason }), 'put-back');
  const id = `${task.ticket}-${kind}-${task.rounds.length}-${task.retry?.count ?? 0}`;
  return task.change && !pullOf(task) ? owing(next, { type: 'comment', id, text: comment }) : next;
}

/** Ends the task, and has whatever our fixers pushed cleared away. */
export function finished(task: Task, state: State, reason: string): Task {
  const { branch, change } = task;
  const next = withChange(notOwing(moved(task, state), 'put-back', 'comment', 'set-draft'), {
    closed: true,
    retired: true,
  });
  const isOurs = task.subject.kind === 'debts' && (change !== undefined || task.mayHavePushed);
  const fix = { branch, heads: change?.heads ?? [], since: change?.since ?? 0 };
  return isOurs ? owing({ ...next, mayHavePushed: false }, { type: 'retire', fix, reason }) : next;
}
