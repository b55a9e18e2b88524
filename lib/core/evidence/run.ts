import type { Failure } from '../../protocol/failure.ts';
import type { Commit, Rename, Report } from '../../protocol/requests.ts';
import { groupBy, tally } from '../../util/lists.ts';
import type { Onset } from './evidence.ts';
import { storedName } from './failure-set.ts';
import { canFlake, hidesTests } from './flake.ts';
import { byReport, type Place, placeOf, withAllParts } from './receipts.ts';
import { hashOf } from './whose-fault.ts';

/** A place in the default branch's history: its commit's `time` (see ancestry.ts), then arrival in milliseconds. */
export interface Order {
  run: string;
  time: number;
  at: number;
}

export const compareOrder = (a: Order, b: Order): number =>
  a.time - b.time || a.at - b.at || Number(a.run > b.run) - Number(a.run < b.run);

/** One request, as it arrived. A report that names no commit takes the `time` of the newest one. */
export interface Part extends Order {
  report: Report;
  owner?: string;
}

/** What all the parts of one run and check add up to. */
export interface JudgedRun extends Order {
  /** Grows with every part, so that a judgement made from fewer parts never replaces one made from more. */
  version: number;
  commit?: Commit;
  branch?: string;
  owner?: string;
  /** From the complete run before this one, where the caller knows of one. */
  onset?: Onset;
  /** Which of the check's complete runs it is, where the caller knows. */
  nth?: number;
  /** No report has all its shards and pages in yet. */
  silent: boolean;
  /** Set while some shard or page is still expected: when the wait ends. */
  overdueAt?: number;
  /** A file that it does not list has passed. */
  complete: boolean;
  /** It is complete, or may have been before more parts came. */
  sweeps: boolean;
  failures: Map<string, Failure[]>;
  /** Failures that passed on a retry, or in a later attempt. */
  retried: Map<string, Failure[]>;
  passed: Set<string>;
  renames: Rename[];
  /** Names by file. An undefined name stands for the whole file, and an undefined file for any. */
  skipped: Map<string | undefined, Set<string | undefined>>;
  /** Every file that any part names, replaced ones included: their votes may have to be taken back. */
  mentioned: Set<string>;
}

const split = <T>(items: T[], keyOf: (item: T) => unknown): T[][] => [...groupBy(items, keyOf).values()];

type PlacedPart = Part & Place;

/** A later attempt replaces only the shards that it ran again: CI can re-run just the failed ones. */
function latestAttempts(parts: PlacedPart[]): PlacedPart[] {
  const latest = (group: PlacedPart[]) => {
    const attempt = Math.max(...group.map((part) => part.attempt));
    return group.filter((part) => part.attempt === attempt);
  };
  const layouts = new Set(latest(parts).map(({ shards }) => shards));
  const current = parts.filter(({ shards }) => layouts.has(shards));
  return split(current, ({ shard, shards }) => `${shard}/${shards}`).flatMap(latest);
}

/** Two jobs that report the same failure report one failure, so copies are counted within a list and not across. */
function union(lists: Failure[][]): Failure[] {
  const [merged = [], ...rest] = lists.filter((list) => list.length > 0).map((list) => [...list]);
  if (rest.length === 0) return merged;
  const most = tally(merged.map(hashOf));
  for (const list of rest) {
    for (const [hash, copies] of groupBy(list, hashOf)) {
      for (const surplus of copies.slice(most.get(hash) ?? 0)) merged.push(surplus);
      most.set(hash, Math.max(copies.length, most.get(hash) ?? 0));
    }
  }
  return merged;
}

const failuresOf = (parts: PlacedPart[]): Failure[] =>
  union(
    byReport(parts).map((pages) =>
      split(pages, ({ page }) => page).flatMap((page) => union(page.map((part) => part.report.failures))),
    ),
  );

/** Shards and pages are judged once all are in. After `patienceMs` what did arrive counts, as a partial report. */
export function judgeRun(parts: Part[], now: number, patienceMs: number): JudgedRun | undefined {
  const placed = parts.map((part) => ({ ...part, ...placeOf(part.report) }));
  const current = latestAttempts(placed).sort((a, b) => b.attempt - a.attempt || a.at - b.at);
  const [first] = current;
  if (!first) return undefined;

  const allIn = withAllParts(current);
  const missing = allIn.length < current.length;
  const lastArrival = Math.max(...parts.map((part) => part.at));
  const overdue = missing && now >= lastArrival + patienceMs;
  const judged = overdue ? current : allIn;
  const skipped = groupBy(
    judged.flatMap((part) => part.report.skipped),
    (test) => test.file,
  );

  const run = {
    run: first.run,
    time: first.time,
    at: first.at,
    version: lastArrival + 2 * parts.length + Number(overdue),
    commit: first.report.commit,
    branch: first.report.branch,
    owner: current.find((part) => part.owner)?.owner,
    silent: judged.length === 0,
    overdueAt: missing && !overdue ? lastArrival + patienceMs : undefined,
    complete: !missing && current.every((part) => !part.report.partial),
    sweeps: parts.some((part) => !part.report.partial),
    failures: groupBy(failuresOf(judged), (failure) => failure.file),
    passed: new Set(judged.flatMap((part) => part.report.passed)),
    skipped: new Map([...skipped].map(([file, tests]) => [file, new Set(tests.map((test) => storedName(test)))])),
    renames: [...new Map(judged.flatMap(({ report }) => report.renames ?? []).map((one) => [one.from, one])).values()],
    mentioned: new Set(parts.flatMap(({ report }) => [...filesFailingIn(report), ...report.passed])),
  };
  const isCurrent = new Set(current);
  const replaced = placed.filter((part) => !isCurrent.has(part)).flatMap(({ report }) => report.failures);
  const retried = union([
    ...judged.map(({ report }) => report.passedOnRetry ?? []),
    replaced.filter((failure) => canFlake(failure) && hasPassed(run, failure)),
  ]);
  return { ...run, retried: groupBy(retried, (failure) => failure.file) };
}

const filesFailingIn = ({ failures, passedOnRetry = [] }: Report): string[] =>
  [...failures, ...passedOnRetry].map(({ file }) => file);

function hasPassed(run: Omit<JudgedRun, 'retried'>, failure: Failure): boolean {
  const { file } = failure;
  const name = storedName(failure);
  const isSkipped =
    run.skipped.get(file)?.has(undefined) || [file, undefined].some((key) => run.skipped.get(key)?.has(name));
  const stillFails = run.failures.get(file)?.some((other) => hidesTests(other) || storedName(other) === name);
  return ranWhole(run, file) && !isSkipped && !stillFails;
}

export const ranWhole = (run: Pick<JudgedRun, 'complete' | 'passed'>, file: string): boolean =>
  run.complete || run.passed.has(file);

/** The failures that a run shows in a file: none where it passed, undefined where the run cannot tell. */
export const sightingOf = (run: JudgedRun, file: string): Failure[] | undefined =>
  run.failures.get(file) ?? (ranWhole(run, file) ? [] : undefined);
