import type { Kind } from '../protocol/failure.ts';

export type Status = 'passed' | 'failed' | 'skipped';

/** What a report says about where a result lives, most trusted first. */
export interface Clues {
  /** Paths that it states. */
  paths?: (string | undefined)[];
  /** Class, suite and test names, which may spell out a file. */
  names?: (string | undefined)[];
  go?: { importPath: string; test?: string };
  rust?: { binary: string; test: string };
  /** A stack trace, or other text that mentions files. */
  trace?: string;
  /** The package that the tool ran in, where a task runner says so. */
  folder?: string;
}

/** A test case, or a finding of a linter or compiler. */
export interface Result {
  kind: Kind;
  status: Status;
  clues: Clues;
  name?: string;
  message?: string;
  line?: number;
  /** It stands for its file, which did not load or was left out. It keeps its name only if the file is not found. */
  wholeFile?: boolean;
  /** Results that share this are attempts at one test, and the last one counts. */
  attemptOf?: string;
  /** It took down the other tests in its folder, so their absence proves nothing. */
  crashed?: boolean;
  /** It both failed and passed in this run. `message` is that of a failed attempt, where the report has one. */
  retried?: boolean;
  /** It was printed beside a report, which may list it too. */
  besideReport?: boolean;
}

/** Where a format puts what it reads. */
export interface Sink {
  /** False when the names of passing tests are not needed. */
  readonly listsCases: boolean;
  /** The tool is known to have exited with 0. */
  readonly succeeded: boolean;
  /** Whether a path means a file of the repository. */
  isTracked(path: string, folder?: string): boolean;
  add(result: Result): void;
  /** Counts a warning, which matters only to a command that allows no more than so many. */
  warned(): void;
  /** With these exit codes the tool says that it broke down, not that it found something. */
  crashesWith(...exitCodes: number[]): void;
  /** The tool did not check everything. */
  stoppedEarly(reason: string): void;
  /** The report says that the run failed. That matters when it lists no failure. */
  saysFailed(): void;
  /** The run failed in a way that no listed failure accounts for, so old debt beside it is no excuse. */
  failedUnlisted(reason: string): void;
}

/** `Sample` is what a format recognises itself by, and `Reader` takes in the report piece by piece. */
export interface Format<Sample, Reader> {
  name: string;
  /** A test report with no test in it proves nothing, whereas a linter's may well be empty. */
  listsTests: boolean;
  claims(sample: Sample): boolean;
  open(sink: Sink): Reader;
}

/** A report that cannot be trusted. The message continues a sentence that starts with its name. */
export class Damaged extends Error {}

/** Joins a test's name to those of the groups around it. */
export const nested = (...names: (string | undefined)[]): string => names.filter(Boolean).join(' › ');

/** Joins the errors of one test. After a stack trace, only a line that starts with "Also:" is compared. */
export const allErrors = (errors: string[]): string =>
  errors
    .map((error, index) => (/^[ \t]+(?:at|❯) /m.test(errors[index - 1] ?? '') ? `Also: ${error}` : error))
    .join('\n');

export function lineNumber(value: unknown): number | undefined {
  const line = Number(value);
  return Number.isSafeInteger(line) && line > 0 ? line : undefined;
}
