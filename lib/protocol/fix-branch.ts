/** Fixers push to branches under this prefix, and runs on them are no evidence. */
export const FIX_BRANCH_PREFIX = 'master-debt/';

const TRAILER = 'Master-Debt-Job: ';

/** The last line of every commit that a fixer makes. */
export const jobTrailer = (job: string): string => TRAILER + job;

/** The job that made a commit, by its message. */
export const jobIn = (message: string): string | undefined =>
  message
    .split('\n')
    .findLast((line) => line.startsWith(TRAILER))
    ?.slice(TRAILER.length);

export const hasJobTrailer = (message: string): boolean => jobIn(message) !== undefined;
