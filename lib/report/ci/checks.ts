import type { Failure } from '../../protocol/failure.ts';
import type { Report } from '../../protocol/requests.ts';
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
  /** Why it may clear only the files that passed. */
  partial?: string;
  /** Why it is red, where its failures do not account for that. */
  unexplained?: string;
}

export interface CheckOptions {
  check?: string;
  job?: string;
  root: string;
  partial?: boolean;
  exitCode?: number;
}

const MAX_LABEL_LENGTH = 255;

/** What `timeout` exits with, and a shell after SIGINT, SIGABRT, SIGKILL, SIGSEGV or SIGTERM. */
const KILLED = new Set([124, 130, 134, 137, 139, 143]);

export const label = (text: string): string =>
  text.length > MAX_LABEL_LENGTH ? clip(text, MAX_LABEL_LENGTH - 16) + shortHash(text) : text;

const hasFile = (finding: Finding): finding is Failure => finding.file !== null;

export function checksOf(readings: Reading[], options: CheckOptions): CheckReport[] {
  const { job, root, exitCode = 0 } = options;
  const nameOf = ({ format }: Reading) => label(options.check ?? [job, format, root].filter(Boolean).join('/'));
  const silentlyRed = exitCode !== 0 && readings.every(({ failures }) => !failures.length);
  return [...groupBy(readings, nameOf)].map(([check, parts]) => {
    const { failures, skipped, passed, incomplete } = merge(parts);
    const unattributed = failures.filter((finding) => !hasFile(finding));
    const unexplained = [
      silentlyRed && `the tool exited with ${exitCode}, but its report lists no failure`,
      KILLED.has(exitCode) && `the tool was killed (exit code ${exitCode})`,
      parts.find(({ hidesFailures }) => hidesFailures)?.incomplete,
    ].find((reason) => typeof reason === 'string');
    const unplaced = unattributed.length > 0 && `no file was found for ${plural(unattributed.length, 'failure')}`;
    // A failure that lost its file must not be cleared through a neighbour that passed.
    const unproven = [...skipped, ...unattributed.filter(({ kind }) => kind === 'test')];
    const distinct = new Map(unproven.map(({ file, name }) => [`${file}\n${name}`, { file: file ?? undefined, name }]));
    return {
      check,
      failures: failures.filter(hasFile),
      unattributed,
      skipped: [...distinct.values()].filter(({ file, name }) => file ?? name),
      passed,
      partial: unexplained || incomplete || unplaced || (options.partial ? 'only some files ran' : undefined),
      unexplained,
    };
  });
}
