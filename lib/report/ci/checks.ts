import { testFileHash } from '../../core/evidence/outline.ts';
import { checkPath, type Failure, MAX_TEST_FILES } from '../../protocol/failure.ts';
import type { Outline, Report } from '../../protocol/requests.ts';
import { groupBy } from '../../util/lists.ts';
import { clip, plural, shortHash } from '../../util/text.ts';
import type { Finding, Reading } from '../read.ts';
import { merge } from './gather.ts';

/** All that this job has to say about one check. */
export interface CheckReport {
  check: string;
  failures: Failure[];
  unattributed: Finding[];
  skipped: Report['skipped'];
  passed: string[];
  passedOnRetry: Failure[];
  outline?: Outline;
  /** Why it may clear only the files that passed. */
  partial?: string;
  /** Why it is red, where its failures do not account for that. */
  unexplained?: string;
  /** The debt of the check itself, where it is red with no file to blame. */
  redCheck?: Failure;
}

export interface CheckOptions {
  check?: string;
  job?: string;
  root: string;
  partial?: boolean;
  exitCode?: number;
  sharded?: boolean;
  /** The end of the tool's log, fit to be sent. */
  log?: string;
}

const MAX_LABEL_LENGTH = 255;
const MAX_RED_CHECK_LENGTH = 1500;

/** `timeout` exits with 124, a shell with 126 or 127 for a program that cannot run, and with 128 and up after a signal. */
const wasKilled = (exitCode: number): boolean => (exitCode >= 124 && exitCode < 160) || exitCode > 255 || exitCode < 0;

export const label = (text: string): string =>
  text.length > MAX_LABEL_LENGTH ? clip(text, MAX_LABEL_LENGTH - 16) + shortHash(text) : text;

const hasFile = (finding: Finding): finding is Failure => finding.file !== null;

export function checksOf(readings: Reading[], options: CheckOptions): CheckReport[] {
  const { job, root, exitCode = 0 } = options;
  const nameOf = ({ format }: Reading) => label(options.check ?? [job, format, root].filter(Boolean).join('/'));
  const silentlyRed = exitCode !== 0 && readings.every(({ failures }) => !failures.length);
  return [...groupBy(readings, nameOf)].map(([check, parts]) => {
    const { failures, skipped, passed, passedOnRetry, testFiles, incomplete } = merge(parts);
    const unattributed = failures.filter((finding) => !hasFile(finding));
    const unexplained = [
      parts.find(({ hidesFailures }) => hidesFailures)?.incomplete,
      silentlyRed && `the tool exited with ${exitCode}, but its report lists no failure`,
      // Mocha exits with the number of its failures.
      wasKilled(exitCode) && exitCode !== failures.length && `the tool was killed (exit code ${exitCode})`,
    ].find((reason) => typeof reason === 'string');
    const unplaced = unattributed.length > 0 && `no file was found for ${plural(unattributed.length, 'failure')}`;
    // A failure with no file counts as skipped, or a passing test of the same file would clear its debt.
    const unproven = [...skipped, ...unattributed.filter(({ kind }) => kind === 'test')];
    const distinct = new Map(unproven.map(({ file, name }) => [`${file}\n${name}`, { file: file ?? undefined, name }]));
    const placed = failures.filter(hasFile);
    const partial = unexplained || incomplete || unplaced || (options.partial ? 'only some files ran' : undefined);
    const whole = !partial && !options.sharded && testFiles.length > 0 && testFiles.length <= MAX_TEST_FILES;
    const whyNoFile = exitCode !== 0 && (unexplained || (!placed.length && unplaced));
    return {
      check,
      failures: placed,
      unattributed,
      skipped: [...distinct.values()].filter(({ file, name }) => file ?? name),
      passed,
      passedOnRetry: passedOnRetry.filter(hasFile),
      outline: {
        // Branches are compared with this code, so it is kept only where the listed failures explain it.
        exitCode: failures.length && !unexplained ? options.exitCode : undefined,
        testFiles: whole ? testFiles.map(testFileHash) : undefined,
      },
      partial,
      unexplained,
      redCheck: whyNoFile ? redCheckOf(check, whyNoFile, unattributed, options) : undefined,
    };
  });
}

function redCheckOf(check: string, reason: string, unattributed: Finding[], { exitCode, log }: CheckOptions): Failure {
  const described = unattributed.slice(0, 5).map(({ name, message }) => [name, message].filter(Boolean).join(': '));
  // The first line is the failure's identity, so it leaves the log out.
  const message = `The check ended with exit code ${exitCode} and no file to blame\n(${reason})\n\n${log || described.join('\n')}`;
  return { kind: 'build', file: checkPath(check), message: clip(message.trim(), MAX_RED_CHECK_LENGTH) };
}
