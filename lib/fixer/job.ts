import type { Scope } from '../proof/inspect.ts';
import type { ReportedDebt } from '../proof/reproduce.ts';
import type { Assignment } from '../protocol/answers.ts';
import type { JobResult } from '../protocol/requests.ts';
import type { Start } from './workspace/start.ts';
import type { Workspace } from './workspace/workspace.ts';

/** What a job has spent. It is updated in place, so that it outlasts an error. A missing cost is unknown. */
export type Bill = Pick<JobResult, 'engine' | 'costUsd'>;

export const addCost = (usd?: number, more?: number): number | undefined =>
  usd === undefined || more === undefined ? undefined : usd + more;

/** All that stays the same through one job's work. */
export interface Round {
  job: Assignment;
  start: Start;
  workspace: Workspace;
  bill: Bill;
  /** The heads of branches on origin. Undefined for one that is not there. */
  headsOf(branches: string[]): Promise<(string | undefined)[]>;
  /** Throws where this runner may not push, so that it finds that out before it spends. */
  checkAccess(): Promise<void>;
}

/** Whether the job is on a person's branch, and not on debt. */
export const isPullRequest = ({ files }: Assignment): boolean => files.length === 0;

/** Whether the branch holds a fix that the service knows of. */
export const followsUp = (job: Assignment, { head }: Start): boolean =>
  head !== undefined &&
  (isPullRequest(job) || job.drop !== undefined || job.rounds.some(({ outcome }) => /^(fixed|merged)$/.test(outcome)));

/**
 * Whether the branch ends in a commit of a job that died between its push and its report. That work is paid for, and the
 * service has no proof of it. On a person's branch this never matters, as only proved commits are pushed there.
 */
export const isUnreported = (job: Assignment, start: Start): boolean =>
  followsUp(job, start)
    ? !isPullRequest(job) && start.lastJob !== undefined && !job.rounds.some((round) => round.job === start.lastJob)
    : start.commit !== start.base;

export const debtsOf = ({ debts, failures }: Assignment): ReportedDebt[] =>
  debts.map((debt) => ({ ...debt, failures: failures.filter(({ file }) => file === debt.file) }));

export function scopeOf(job: Assignment, start: Start, place: Pick<Scope, 'repository' | 'settings' | 'env'>): Scope {
  const { repository, settings, env } = place;
  const { commit, conflicts } = start;
  const isShared = isPullRequest(job) || (start.isShared && followsUp(job, start));
  // The base is the commit that has the failure, which for a person's pull request is its branch.
  const base = isPullRequest(job) && !conflicts.length ? commit : start.base;
  return { repository, settings, env, base, start: commit, conflicts, isShared, subjects: debtsOf(job) };
}
