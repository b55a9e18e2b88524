/** Fixers push to branches under this prefix, and runs on them are no evidence. */
export const FIX_BRANCH_PREFIX = 'master-debt/';

const TRAILER = 'Master-Debt-Job: ';

/** The last line of every commit that a fixer makes. */
export const jobTrailer = (job: string): string => TRAILER + job;

export const hasJobTrailer = (message: string): boolean => message.split('\n').some((line) => line.startsWith(TRAILER));
