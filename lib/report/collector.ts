import { posix } from 'node:path';
import type { Failure } from '../protocol/failure.ts';
import type { Check, Clues, Sink, Status } from './format.ts';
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
  /** Why a file's absence from this report proves nothing. */
  incomplete?: string;
  /** The run failed in a way that is not among `failures`. `incomplete` says how. */
  hidesFailures: boolean;
  cases?: TestCase[];
  /** With `cases`: each failure's stack trace, whole and not redacted. */
  traces?: Map<Finding, string>;
}

export const NO_TEST_RAN = 'no test ran';

/** Places each check as it arrives and keeps little of it, so that memory follows the failures, not the report. */
export class Collector implements Sink {
  readonly listsCases: boolean;
  readonly #locator: Locator;
  readonly #tidy: Tidier;
  readonly #kept = new Map<string | number, { status: Status; finding: Finding }>();
  readonly #passedFiles = new Set<string>();
  readonly #crashedFolders = new Set<string | null>();
  readonly #traces = new Map<Finding, string>();
  #lastPassed: Clues | undefined;
  #count = 0;
  #anyRan = false;
  #saysFailed = false;
  #unlisted: string | undefined;
  #stoppedEarly: string | undefined;

  constructor(locator: Locator, tidy: Tidier, listsCases: boolean) {
    this.#locator = locator;
    this.#tidy = tidy;
    this.listsCases = listsCases;
  }

  add(check: Check): void {
    const { status, clues, attemptOf } = check;
    if (status !== 'skipped' && !check.wholeFile) this.#anyRan = true;
    if (status === 'passed' && clues !== this.#lastPassed) {
      this.#lastPassed = clues;
      const file = this.#locator.locate(clues);
      if (file) this.#passedFiles.add(file);
    }
    if (status !== 'passed' || (this.listsCases && check.kind === 'test')) this.#keep(check);
    else if (attemptOf && this.#kept.size) this.#kept.delete(attemptOf);
  }

  stoppedEarly(reason: string): void {
    this.#stoppedEarly ??= reason;
  }

  saysFailed(): void {
    this.#saysFailed = true;
  }

  failedUnlisted(reason: string): void {
    this.#unlisted ??= reason;
  }

  finish(format: { name: string; listsTests: boolean }): Reading {
    const kept = [...this.#kept.values()];
    const having = (status: Status) => kept.filter((entry) => entry.status === status).map(({ finding }) => finding);
    const failures = having('failed');
    const failing = new Set(failures.map(({ file }) => file));
    const crashed = this.#crashedFolders;
    if (this.#saysFailed && !failures.length)
      this.failedUnlisted(this.#stoppedEarly ?? 'a report says that the run failed, but lists no failure');
    const hidesFailures = this.#unlisted !== undefined;
    if (format.listsTests && !this.#anyRan) this.stoppedEarly(NO_TEST_RAN);
    const trusted = hidesFailures || crashed.has(null) ? [] : [...this.#passedFiles];
    return {
      format: format.name,
      failures,
      skipped: having('skipped').map(({ file, name }) => ({ file, name })),
      passed: trusted.filter((file) => !failing.has(file) && !crashed.has(posix.dirname(file))),
      incomplete: this.#unlisted ?? this.#stoppedEarly,
      hidesFailures,
      traces: this.#traces,
      cases: this.listsCases
        ? kept
            .filter(({ finding }) => finding.kind === 'test')
            .map(({ status, finding: { file, name } }) => ({ file, name, status }))
        : undefined,
    };
  }

  #keep({ kind, status, clues, attemptOf, ...check }: Check): void {
    // pytest follows a failure with a second case for an error in its teardown.
    if (attemptOf && status === 'failed' && this.#kept.get(attemptOf)?.status === 'failed') return;
    const file = this.#locator.locate(clues, kind === 'test' && status === 'failed' ? check.name : undefined);
    const finding: Finding = { kind, file, name: file && check.wholeFile ? undefined : this.#tidy.name(check.name) };
    if (status === 'failed') {
      // Whoever reads about a failure with no file still needs to know where the tool saw it.
      const stated = file ? undefined : clues.paths?.find(Boolean);
      finding.message = this.#tidy.message(stated ? `${stated}: ${check.message ?? ''}` : check.message);
      finding.line = (file && clues.trace ? lineIn(clues.trace, file) : undefined) ?? check.line;
      if (this.listsCases && clues.trace) this.#traces.set(finding, clues.trace);
    }
    if (check.crashed) {
      this.#crashedFolders.add(file && posix.dirname(file));
      this.stoppedEarly('a package crashed or did not build');
    }
    this.#kept.set(attemptOf ? copyOf(attemptOf) : this.#count++, { status, finding });
  }
}
