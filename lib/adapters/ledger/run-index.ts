// A run's index says which of its parts speak of which files, so that nobody has to read them all.
import { fileKey } from '../../core/debt/debt.ts';
import type { Part } from '../../core/evidence/run.ts';
import type { Failure } from '../../protocol/failure.ts';
import type { Report } from '../../protocol/requests.ts';
import type { Extra } from '../../service/ledger.ts';
import { sum } from '../../util/lists.ts';

/** What one part speaks of. Files are given by their keys. */
export interface Contents {
  failing: string[];
  /** How much room the failures of each of those take. */
  bytes: number[];
  passed: string[];
  /** Files with skipped tests, and the part's extras. */
  others: string[];
}

/** The cost of an object and its small fields. */
const OVERHEAD = 150;

/** About how much memory a failure or a skipped test takes. */
export const bytesOf = ({ file = '', name = '', message = '', owners = [] }: Partial<Failure>): number =>
  file.length + name.length + message.length + sum(owners, (owner) => owner.length) + OVERHEAD;

/** A skipped test with no file may be in any. */
const topicOf = ({ file }: Report['skipped'][number]): string => (file ? fileKey(file) : ('skips' satisfies Extra));

export function contentsOf({ failures, passedOnRetry = [], passed, skipped, outline, renames }: Report): Contents {
  const failing = new Map<string, number>();
  for (const failure of [...failures, ...passedOnRetry])
    failing.set(failure.file, (failing.get(failure.file) ?? 0) + bytesOf(failure));
  const extras: (Extra | undefined)[] = [outline?.testFiles && 'outline', renames && 'renames'];
  return {
    failing: [...failing.keys()].map(fileKey),
    bytes: [...failing.values()],
    passed: passed.map(fileKey),
    others: [...new Set([...skipped.map(topicOf), ...extras.filter((extra) => extra !== undefined)])],
  };
}

export function failingIn(all: Contents[]): Map<string, number> {
  const failing = new Map<string, number>();
  for (const { failing: keys, bytes } of all)
    for (const [index, key] of keys.entries()) failing.set(key, (failing.get(key) ?? 0) + (bytes[index] ?? 0));
  return failing;
}

export const speaksOf = ({ failing, passed, others }: Contents, topics: Set<string>): boolean =>
  [failing, passed, others].some((keys) => keys.some((key) => topics.has(key)));

/**
 * Returns a function that cuts parts down to some topics. Over all those parts, each file keeps its first `allowance`
 * bytes of failures, and always one.
 */
export function keepingOnly(topics: Set<string>, allowance = Number.POSITIVE_INFINITY): (part: Part) => Part {
  const used = new Map<string, number>();
  const isKept = (failure: Failure) => {
    const key = fileKey(failure.file);
    const before = used.get(key) ?? 0;
    if (!topics.has(key) || before >= allowance) return false;
    used.set(key, before + bytesOf(failure));
    return true;
  };
  const has = (extra: Extra) => topics.has(extra);
  return ({ report, ...arrival }) => ({
    ...arrival,
    report: {
      ...report,
      failures: report.failures.filter(isKept),
      passedOnRetry: report.passedOnRetry?.filter(isKept),
      passed: report.passed.filter((file) => topics.has(fileKey(file))),
      skipped: report.skipped.filter((test) => topics.has(topicOf(test))),
      renames: has('renames') ? report.renames : undefined,
      outline: has('outline') ? report.outline : report.outline && { exitCode: report.outline.exitCode },
    },
  });
}

export const withoutLists = keepingOnly(new Set());
