import type { Project } from '../../protocol/settings.ts';
import { clip, firstLine, plural, shortHash } from '../../util/text.ts';
import { type Moment, type Refusal, usd } from '../decision.ts';
import { failuresFor, inForce, isWanted, narrowed, type Work } from './members.ts';
import type { Job } from './state.ts';
import { conflictSignature } from './stop-rules.ts';
import { jobOf, moved, stopped, type Task, withNote } from './task.ts';

const PAST_JOBS_KEPT = 12;

/** A job's id leads to its task: the routes that workers call name neither that nor the project. */
export const jobId = (project: string, task: string, nonce: string): string =>
  `${shortHash(project).slice(0, 8)}-${task}-${nonce}`;

export const isJobOf = (project: string, job: string): boolean => job.startsWith(`${shortHash(project).slice(0, 8)}-`);

export const taskOfJob = (job: string): string => job.split('-')[1] || 'none';

/** The job, for as long as it is not over. */
export const liveJobOf = (task: Task | undefined, id: string): Job | undefined =>
  jobOf(task)?.id === id ? jobOf(task) : undefined;

export const OVER: Refusal = { refused: 'This job is over.' };

export const withJob = (task: Task, job: Job): Task => moved(task, { kind: 'fixing', at: task.state.at, job });

/** A project in ask mode spends only on a person's word, however the task began. */
export const needsApproval = (task: Task, { project }: Moment): boolean => project.mode === 'ask' && !task.approval;

/** What a task waits for. Undefined where it is not queued, its debt has gone, or it is pausing after a failed start. */
export function needOf(work: Work, moment: Moment): 'card' | 'slot' | undefined {
  const { state } = work.task;
  const { project, now } = moment;
  if (state.kind !== 'queued' || now < (state.failedStart?.retryAt ?? 0)) return undefined;
  if (project.mode === 'watch' || !isWanted(work, project)) return undefined;
  return needsApproval(work.task, moment) ? 'card' : 'slot';
}

export function offer(work: Work, card: string, moment: Moment): Task | Refusal {
  const { task } = work;
  if (task.state.kind === 'offered' && task.state.card === card) return task;
  if (needOf(work, moment) !== 'card') return { refused: 'It no longer waits for a card.' };
  return moved(task, { kind: 'offered', at: moment.now, card });
}

/** What the next round is about, in one line. */
function signatureOf({ task, members: [first] }: Work): string {
  const drop = task.change?.drop;
  if (drop?.conflictWith) return conflictSignature(drop.conflictWith);
  if (drop?.failure || !first) return drop?.failure ?? 'a check failed';
  const [failure] = failuresFor(first).own;
  return clip([failure?.name ?? first.debt.path, firstLine(failure?.message ?? '')].filter(Boolean).join(': '), 200);
}

/** Gives a queued task the job whose slot has been taken. */
export function reserve(work: Work, slot: Pick<Job, 'id' | 'reservedAt' | 'probe'>, moment: Moment): Task | Refusal {
  const { task } = work;
  if (liveJobOf(task, slot.id)) return task;
  if (needOf(work, moment) !== 'slot' || task.pastJobs.some((past) => past.id === slot.id)) {
    return { refused: 'It no longer waits for a slot.' };
  }
  const members = task.change ? work.members : inForce(work, moment.project);
  const job = {
    ...slot,
    usd: moment.project.budget.perJobUsd,
    signature: signatureOf({ task, members }),
    conflict: task.change?.drop?.conflictWith !== undefined,
  };
  return moved(narrowed(task, members), { kind: 'fixing', at: moment.now, job });
}

interface Ending {
  /** What the worker reported, if it did. */
  result?: { costUsd?: number };
  startError?: string;
}

/**
 * Books a job that is over. The caller then moves the task on. Unless it reported a cost, a job that was taken costs its
 * whole reservation.
 */
export function booked(task: Task, job: Job, now: number, { result, startError }: Ending = {}): Task {
  const costUsd = result?.costUsd ?? (job.worker ? job.usd : 0);
  const past = { ...job, url: undefined, endedAt: now, costUsd, reported: result !== undefined, startError };
  // The day's budget pays for a probe that failed, and no file does.
  const isCharged = !(job.probe && startError);
  const { spend } = task;
  return {
    ...task,
    pastJobs: [...task.pastJobs, past].slice(-PAST_JOBS_KEPT),
    mayHavePushed: task.mayHavePushed || (job.worker !== undefined && (!result || startError !== undefined)),
    spend: isCharged
      ? {
          costUsd: usd(spend.costUsd + costUsd),
          recentUsd: usd(spend.recentUsd + costUsd),
          workedMs: spend.workedMs + now - (job.takenAt ?? now),
          failedStarts: spend.failedStarts + Number(startError !== undefined),
        }
      : spend,
  };
}

/** Puts the task back in the queue with no attempt charged. */
export const released = (task: Task, job: Job, why: string, now: number): Task =>
  withNote(moved(booked(task, job, now), { kind: 'queued', at: now }), now, why);

export function failedStart(task: Task, job: Job, why: string, moment: Moment, result?: Ending['result']): Task {
  const { project, now } = moment;
  const reason = clip(why, 500);
  const next = withNote(booked(task, job, now, { result, startError: reason }), now, `Start failed: ${reason}`);
  const { failedStarts } = next.spend;
  if (failedStarts >= project.maxSpawnAttempts && !job.probe) {
    return stopped(next, 'gave-up', now, `Gave up after ${plural(failedStarts, 'failed start')}. The last: ${reason}`);
  }
  const retryAt = now + project.timing.spawnRetryAfter;
  return moved(next, { kind: 'queued', at: now, failedStart: { reason, retryAt } });
}

const NOT_WANTED = 'the debt had gone or changed';

/** Until there is a fix, a task lets go of the files that have passed, changed or been muted. */
const withoutLostFiles = (work: Work, project: Project): Task =>
  work.task.change ? work.task : narrowed(work.task, inForce(work, project));

/** The last look before money can be spent. Only the consumer whose write sets `dispatchedAt` may dispatch. */
export function beginDispatch(
  work: Work,
  job: Job,
  { hasSlot, paused }: { hasSlot: boolean; paused: boolean },
  moment: Moment,
): Task | Refusal {
  if (job.dispatchedAt !== undefined) return OVER;
  const { task } = work;
  const { project, now } = moment;
  const notStarted = (why: string) => released(task, job, `Not started: ${why}`, now);
  // Past orphanAfter, a reconcile pass may be giving the slot away at this very moment.
  if (!hasSlot || now >= job.reservedAt + project.timing.orphanAfter) return notStarted('its slot had lapsed');
  if (!project.enabled || project.mode === 'watch' || !project.runner || paused)
    return notStarted('starts were stopped');
  if (needsApproval(task, moment)) return notStarted('it needs an approval');
  if (!isWanted(work, project)) return notStarted(NOT_WANTED);
  return withJob(withoutLostFiles(work, project), { ...job, dispatchedAt: now });
}

export function takeJob(work: Work, job: Job, worker: string, { project, now }: Moment): Task | Refusal {
  const { task } = work;
  // A worker asks again just before it pushes, which it must not do to a branch that has been opted out.
  if (job.worker && task.subject.kind === 'pull' && !isWanted(work, project)) return OVER;
  if (job.worker) return job.worker === worker ? task : { refused: 'Another worker has this job.' };
  if (!project.enabled) return { refused: 'The service is not enabled.' };
  // A run can wait minutes for a machine, so the files are looked at once more.
  if (!isWanted(work, project)) return released(task, job, `Not started: ${NOT_WANTED}`, now);
  return withJob(withoutLostFiles(work, project), { ...job, worker, takenAt: now });
}
