import { posix } from 'node:path';
import type { Failure } from '../protocol/failure.ts';
import { mayHoldTests } from '../util/test-files.ts';
import type { Clues, Result, Sink, Status } from './format.ts';
import type { Locator } from './locate/locator.ts';
import { lineIn } from './locate/traces.ts';
import { copyOf } from './syntax/text.ts';
import type { Tidier } from './tidy.ts';

/** A failure as a report has it: its file may be unknown. One with no name is a failure of the whole file. */
export type Finding = Omit<Failure, 'file'> & { file: string | null };

export interface TestCase {
  file: string | null;
  name?: string;
  status: Status;
}

export interface Reading {
  format: string;
  failures: Finding[];
  skipped: Omit<TestCase, 'status'>[];
  /** Files in which something passed and nothing failed. */
  passed: string[];
  /** Tests that both failed and passed, each as it failed. */
  passedOnRetry: Finding[];
  /** The test files that it shows to have run. */
  testFiles: string[];
  warnings: number;
  /** Why a file's absence from this report proves nothing. */
  incomplete?: string;
  /** The run failed in a way that is not among `failures`. `incomplete` says how. */
  hidesFailures: boolean;
  cases?: TestCase[];
  /** With `cases`: each failure's stack trace, whole and not redacted. */
  traces?: Map<Finding, string>;
}

export const NO_TEST_RAN = 'no test ran';

/** Finds each result's file as it arrives, and drops the passes, so that memory grows only with the failures. */
export class Collector {
  readonly sink: Sink;
  readonly #locator: Locator;
  readonly #tidy: Tidier;
  readonly #kept = new Map<string | number, { status: Status; finding: Finding; besideReport?: boolean }>();
  readonly #retried = new Map<string, Finding>();
  readonly #passedFiles = new Set<string>();
  readonly #crashedFolders = new Set<string | null>();
  readonly #traces = new Map<Finding, string>();
  #lastPassed: Clues | undefined;
  #count = 0;
  #warnings = 0;
  #anyRan = false;
  #unplacedPass = false;
  #saysFailed = false;
  #unlisted: string | undefined;
  #stoppedEarly: string | undefined;

  constructor(locator: Locator, tidy: Tidier, { cases = false, exitCode }: { cases?: boolean; exitCode?: number }) {
    this.#locator = locator;
    this.#tidy = tidy;
    this.sink = {
      listsCases: cases,
      succeeded: exitCode === 0,
      isTracked: (path, folder) => locator.locate({ paths: [path], folder }) !== null,
      add: (result) => this.#add(result),
      warned: () => this.#warnings++,
      crashesWith: (...codes) => {
        if (codes.includes(exitCode ?? 0)) this.#unlisted ??= `the tool broke down (exit code ${exitCode})`;
      },
      stoppedEarly: (reason) => (this.#stoppedEarly ??= reason),
      saysFailed: () => (this.#saysFailed = true),
      failedUnlisted: (reason) => (this.#unlisted ??= reason),
    };
  }

  finish(format: { name: string; listsTests: boolean }): Reading {
    const kept = withoutEchoes([...this.#kept.values()]);
    const having = (status: Status) => kept.filter((entry) => entry.status === status).map(({ finding }) => finding);
    const failures = having('failed');
    const failing = new Set(failures.map(({ file }) => file));
    const crashed = this.#crashedFolders;
    if (this.#saysFailed && !failures.length)
      this.sink.failedUnlisted(this.#stoppedEarly ?? 'a report says that the run failed, but lists no failure');
    const hidesFailures = this.#unlisted !== undefined;
    if (format.listsTests && !this.#anyRan) this.sink.stoppedEarly(NO_TEST_RAN);
    const trusted = hidesFailures || crashed.has(null) ? [] : [...this.#passedFiles];
    return {
      format: format.name,
      failures,
      skipped: having('skipped').map(({ file, name }) => ({ file, name })),
      passed: trusted.filter((file) => !failing.has(file) && !crashed.has(posix.dirname(file))),
      passedOnRetry: [...this.#retried.values()],
      testFiles: format.listsTests ? this.#testFiles(kept.map(({ finding }) => finding)) : [],
      warnings: this.#warnings,
      incomplete: this.#unlisted ?? this.#stoppedEarly,
      hidesFailures,
      traces: this.#traces,
      cases: this.sink.listsCases
        ? kept
            .filter(({ finding }) => finding.kind === 'test')
            .map(({ status, finding: { file, name } }) => ({ file, name, status }))
        : undefined,
    };
  }

  /** Some reports name a test's file only when it fails. Once repaired it would seem not to run, so it is not listed. */
  #testFiles(others: Finding[]): string[] {
    const placed = this.#unplacedPass ? [] : others.flatMap(({ kind, file }) => (kind === 'test' && file) || []);
    return [...new Set([...this.#passedFiles, ...placed])].filter(mayHoldTests);
  }

  #add(result: Result): void {
    const { status, clues, attemptOf } = result;
    if (status !== 'skipped' && !result.wholeFile && !result.besideReport) this.#anyRan = true;
    if (status === 'passed' && clues !== this.#lastPassed) {
      this.#lastPassed = clues;
      const file = this.#locator.locate(clues);
      if (file) this.#passedFiles.add(file);
      else this.#unplacedPass = true;
    }
    const earlier = attemptOf && this.#kept.size ? this.#kept.get(attemptOf) : undefined;
    if (earlier?.status === 'failed' && status === 'passed') this.#noteRetry(earlier.finding);
    else if (result.retried) this.#noteRetry(this.#findingOf({ ...result, status: 'failed' }));
    // Of attempts that all failed, the first stands for the rest.
    if (earlier?.status === 'failed' && status === 'failed') return;
    // Two passes are two tests of one name.
    if (earlier?.status === 'passed' && status === 'passed') this.#keep({ ...result, attemptOf: undefined });
    else if (status !== 'passed' || (this.sink.listsCases && result.kind === 'test')) this.#keep(result);
    else if (attemptOf && earlier) this.#kept.delete(attemptOf);
  }

  #noteRetry(finding: Finding): void {
    this.#retried.set(`${finding.file}\n${finding.name}`, finding);
  }

  #findingOf(result: Result): Finding {
    const { kind, status, clues } = result;
    const file = this.#locator.locate(clues, kind === 'test' && status === 'failed' ? result.name : undefined);
    const finding: Finding = { kind, file, name: file && result.wholeFile ? undefined : this.#tidy.name(result.name) };
    if (status === 'failed') {
      // Whoever reads about a failure with no file still needs to know where the tool saw it.
      const stated = file ? undefined : clues.paths?.find(Boolean);
      finding.message = this.#tidy.message(stated ? `${stated}: ${result.message ?? ''}` : result.message);
      finding.line = (file && clues.trace ? lineIn(clues.trace, file) : undefined) ?? result.line;
      if (this.sink.listsCases && clues.trace) this.#traces.set(finding, clues.trace);
    }
    return finding;
  }

  #keep(result: Result): void {
    const { status, attemptOf, besideReport } = result;
    const finding = this.#findingOf(result);
    if (result.crashed) {
      this.#crashedFolders.add(finding.file && posix.dirname(finding.file));
      this.sink.stoppedEarly('a package crashed or did not build');
    }
    this.#kept.set(attemptOf ? copyOf(attemptOf) : this.#count++, { status, finding, besideReport });
  }
}

/** Some tools print each finding twice into one stream: as a line, and in a report. The report's copy is kept. */
function withoutEchoes<T extends { finding: Finding; besideReport?: boolean }>(entries: T[]): T[] {
  if (!entries.some(({ besideReport }) => besideReport)) return entries;
  const placeOf = ({ finding }: T) => `${finding.file}:${finding.line}`;
  const listed = new Set(entries.filter(({ besideReport }) => !besideReport).map(placeOf));
  return entries.filter((entry) => !entry.besideReport || !listed.has(placeOf(entry)));
}
