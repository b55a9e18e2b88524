/** The command worked, and its verdict is against you. */
export const VERDICT = 1;

/** The command could not do its job. */
export const TROUBLE = 2;
