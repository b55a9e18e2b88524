/** Fixers push to branches under this prefix, and runs on them are no evidence. */
export const FIX_BRANCH_PREFIX = 'master-debt/';

/** Opts a person's pull request in. */
export const LAND_LABEL = 'master-debt:land';

const JOB = 'Master-Debt-Job: ';
const VERDICT = 'Master-Debt-Verdict: ';

const trailerIn = (message: string, lead: string): string | undefined =>
  message
    .split('\n')
    .findLast((line) => line.startsWith(lead))
    ?.slice(lead.length);

/** The last line of every commit that a fixer makes. */
export const jobTrailer = (job: string): string => JOB + job;

/** The job that made a commit, by its message. */
export const jobIn = (message: string): string | undefined => trailerIn(message, JOB);

export const hasJobTrailer = (message: string): boolean => jobIn(message) !== undefined;

/** Ends every commit of a fixer's but a clean merge, which has nothing to prove. */
export const verdictTrailer = (verdict: string): string => VERDICT + verdict;

export const verdictIn = (message: string): string | undefined => trailerIn(message, VERDICT);
