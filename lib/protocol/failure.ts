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
  /** The file's owners, where the repository has a CODEOWNERS file. */
  owners?: string[];
}

export const MAX_FAILURES_PER_REQUEST = 200;
export const MAX_RENAMES = 1000;
export const MAX_TEST_FILES = 50_000;
export const MAX_OWNERS = 20;
export const MAX_BODY_BYTES = 1024 * 1024;

const CHECK_PATH_PREFIX = '(check)/';

/** Stands where a file's path would, for a check that is red with no file to blame. */
export const checkPath = (check: string): string => CHECK_PATH_PREFIX + encodeURIComponent(check).replace(/^\./, '%2E');

export const isCheckPath = (file: string): boolean => file.startsWith(CHECK_PATH_PREFIX);

export const checkOfPath = (file: string): string =>
  new URLSearchParams(`check=${file.slice(CHECK_PATH_PREFIX.length)}`).get('check') ?? '';
