import { nameOf } from '../../core/evidence/identity.ts';
import { type Failure, isCheckPath, type Kind } from '../../protocol/failure.ts';
import { headlineOf } from '../../protocol/headline.ts';
import { clip, plural } from '../../util/text.ts';
import type { Target } from './targets.ts';

export interface Test {
  /** Null where the report does not tell. */
  file: string | null;
  name: string;
  /** It stands for a whole file or suite, such as one that failed to load, and is no test of its own. */
  wholeFile?: boolean;
}

export interface Fault extends Test {
  kind: Kind;
  message: string;
  line?: number;
  /** The lines of its stack trace that lie in the repository. */
  frames?: string[];
}

/** One run of a check. Without a report that can be read, its lists are empty. */
export interface CheckRun {
  target: Target;
  /** How the command went wrong, if it did. */
  failed?: string;
  /** A failure that the report does not list, such as an unhandled error. */
  unlisted?: string;
  /** It did not run to its end. */
  stopped: boolean;
  /** Its program is missing, or cannot be run. */
  notInstalled?: boolean;
  /** It left a report that could be read. */
  reported: boolean;
  faults: Fault[];
  /** Failures that are known and are not this job's. They count neither for nor against a change. */
  spared: Fault[];
  /** Tests that passed only when the runner tried them again. */
  retried?: Fault[];
  passed: Test[];
  skipped: Test[];
  output: string;
  durationMs: number;
}

/** A file in debt, with the failures that CI reported for it, if any did. */
export interface Subject {
  file: string;
  failures: Failure[];
}

/** The command failed, and no report says why. */
export const failedBlindly = (run: CheckRun): boolean =>
  run.failed !== undefined && run.faults.length + run.spared.length === 0;

/** The faults of one file. A check of the whole project may find others, which are other debt. */
export function ownFaults({ target, faults, retried = [] }: CheckRun, subject: Subject): Fault[] {
  if (isCheckPath(subject.file)) return faults;
  const names = subject.failures.map(nameOf);
  // A test in debt that needs a second try is not mended.
  return [...faults, ...retried.filter(({ name }) => names.includes(name))].filter(({ file, name }) =>
    file === null ? target.file !== undefined || names.includes(name) : file === subject.file,
  );
}

export const isRed = (run: CheckRun, subject: Subject): boolean =>
  run.stopped || failedBlindly(run) || ownFaults(run, subject).length > 0;

export const testsOf = ({ passed, faults, spared }: CheckRun): Test[] => [
  ...passed,
  ...[...faults, ...spared].filter(({ kind }) => kind === 'test'),
];

export const realTests = (run: CheckRun): Test[] => testsOf(run).filter(({ wholeFile }) => !wholeFile);

export const inWords = ({ file, name, message }: Fault): string =>
  [file, name, clip(headlineOf(message), 300)].filter(Boolean).join(': ');

export function summaryOf(run: CheckRun): string {
  const { faults, passed, failed } = run;
  const counts = testsOf(run).length
    ? `${faults.length} failed, ${passed.length} passed`
    : plural(faults.length, 'error');
  return faults.length || passed.length ? counts : (failed ?? 'passed');
}
