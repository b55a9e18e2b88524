export const KINDS = ['test', 'lint', 'type', 'build'] as const;
export type Kind = (typeof KINDS)[number];

/** One failing check in one file. */
export interface Failure {
  kind: Kind;
  /** Relative to the repository, with forward slashes. */
  file: string;
  /** The test or the rule. */
  name?: string;
  message?: string;
  line?: number;
}

export const MAX_FAILURES_PER_REQUEST = 200;
export const MAX_BODY_BYTES = 1024 * 1024;
