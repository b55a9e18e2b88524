import { clip, plural, shortHash } from '../../util/text.ts';
import { type Capacity, fileKey, usd } from '../capacity/capacity.ts';
import {
  type Claim,
  type DebtFile,
  inPhase,
  type Job,
  type Moment,
  noted,
  type Refusal,
  stopped,
} from '../debt/file.ts';
import { applies, debtsOf } from '../debt/status.ts';
import { branchOf, coversOf } from './claim.ts';
import { needOf } from './queue.ts';
import { conflictSignature } from './stop-rules.ts';

const PAST_JOBS_KEPT = 12;

/** A job's id leads to its row: the routes that workers call name neither project nor file. */
export const jobId = (project: string, file: string, nonce: string): string =>
  `${shortHash(project).slice(0, 8)}-${fileKey(file)}-${nonce}`;

export const isJobOf = (project: string, job: string): boolean => job.startsWith(`${shortHash(project).slice(0, 8)}-`);

export const fileKeyOfJob = (job: string): string => job.split('-')[1] || 'none';

export type Working = DebtFile & { job: Job; claim: Claim };

export const runs = (file: DebtFile | undefined, job: string): file is Working =>
  file?.job?.id === job && file.claim !== undefined;

export const OVER: Refusal = { refused: 'This job is over.' };

/** Gives a queued file the job whose slot was taken at `reservedAt`. */
export function reserve(file: DebtFile, id: string, reservedAt: number, moment: Moment): DebtFile | Refusal {
  const { claim } = file;
  if (file.job?.id === id) return file;
  if (!claim || needOf(file, moment)?.kind !== 'slot' || file.pastJobs.some((past) => past.id === id)) {
    return { refused: 'It no longer waits for a slot.' };
  }
  const drop = claim.fix?.drop;
  const signature = drop?.conflictWith ? conflictSignature(drop.conflictWith) : (drop?.failure ?? claim.signature);
  const covers = claim.fix ? claim.covers : coversOf(debtsOf(file));
  return {
    ...file,
    claim: { ...inPhase(claim, 'fixing', moment.now), approved: true, covers },
    job: { id, reservedAt, usd: moment.project.budget.perJobUsd, signature, conflict: Boolean(drop?.conflictWith) },
  };
}

/** Ends the job on the file's row. Unless it reported a cost, a job that was taken costs its whole reservation. */
export function ended(
  file: Working,
  now: number,
  next: (claim: Claim) => Claim,
  result?: { costUsd?: number },
): DebtFile {
  const { job, claim } = file;
  const costUsd = result?.costUsd ?? (job.worker ? job.usd : 0);
  const past = { ...job, url: undefined, endedAt: now, costUsd, reported: result !== undefined };
  return {
    ...file,
    job: undefined,
    pastJobs: [...file.pastJobs, past].slice(-PAST_JOBS_KEPT),
    spentUsd: usd(file.spentUsd + costUsd),
    strayBranch: job.worker && !claim.fix ? branchOf(file, claim) : file.strayBranch,
    claim: next({
      ...claim,
      costUsd: usd(claim.costUsd + costUsd),
      workedMs: claim.workedMs + now - (job.takenAt ?? now),
    }),
  };
}

/** Puts the claim back in the queue with no attempt charged. */
export const released = (file: Working, why: string, now: number): DebtFile =>
  noted(
    ended(file, now, (claim) => inPhase(claim, 'waiting', now)),
    now,
    why,
  );

export function failedStart(file: Working, why: string, { project, now }: Moment, result?: { costUsd?: number }) {
  const detail = clip(why, 500);
  const next = (claim: Claim): Claim => {
    const counted = { ...claim, failedStarts: claim.failedStarts + 1 };
    if (counted.failedStarts < project.maxSpawnAttempts) {
      return { ...inPhase(counted, 'waiting', now, detail), notBefore: now + project.timing.spawnRetryAfter };
    }
    return stopped(
      counted,
      'gave-up',
      now,
      `Gave up after ${plural(counted.failedStarts, 'failed start')}. The last: ${detail}`,
    );
  };
  return noted(ended(file, now, next, result), now, `Start failed: ${detail}`);
}

export const stalled = (file: Working, why: string, now: number): DebtFile =>
  ended(file, now, (claim) => stopped(claim, 'stalled', now, why));

/** The last look before money can be spent. Only the consumer whose write sets `dispatchedAt` may dispatch. */
export function beginDispatch(
  file: DebtFile,
  id: string,
  books: Capacity | undefined,
  moment: Moment,
): DebtFile | Refusal {
  if (!runs(file, id) || file.job.dispatchedAt !== undefined) return OVER;
  const { project, now } = moment;
  const { claim, job } = file;
  // Past orphanAfter, a reconcile pass may be giving the slot away at this very moment.
  if (!books?.holds[id] || now >= job.reservedAt + project.timing.orphanAfter) {
    return released(file, 'Not started: its slot had lapsed', now);
  }
  if (!project.enabled || project.mode === 'watch' || !project.runner || books.paused || file.muted) {
    return released(file, 'Not started: starts were stopped', now);
  }
  if (!applies(file, { ...claim, phase: 'waiting' }, moment)) {
    return released(file, 'Not started: the debt had gone or changed', now);
  }
  return { ...file, job: { ...job, dispatchedAt: now } };
}

export function takeJob(file: DebtFile, id: string, worker: string, { project, now }: Moment): DebtFile | Refusal {
  if (!runs(file, id)) return OVER;
  if (file.job.worker) return file.job.worker === worker ? file : { refused: 'Another worker has this job.' };
  if (!project.enabled) return { refused: 'The service is not enabled.' };
  return { ...file, job: { ...file.job, worker, takenAt: now } };
}
