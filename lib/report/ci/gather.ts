import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../../util/errors.ts';
import { NO_TEST_RAN } from '../collector.ts';
import { LOG_FORMATS } from '../formats/index.ts';
import { EmptyReport, type Reading, type ReadOptions, readReport, type Source, UnknownText } from '../read.ts';
import { Tail } from './tail.ts';

const STRUCTURED = /\.(?:xml|trx|jsonl?|sarif|tap)$/i;

/** A report that was never written has no content to tell its format by, and the format is part of a check's name. */
const LIKELY_FORMATS: [RegExp, string][] = [
  [/checkstyle/i, 'checkstyle'],
  [/\.xml$/i, 'junit'],
  [/\.trx$/i, 'trx'],
  [/\.sarif$/i, 'sarif'],
  [/\.tap$/i, 'tap'],
  [/eslint/i, 'eslint-json'],
  [/\.json$/i, 'jest-json'],
];

export const emptyReading = (format: string): Reading => ({
  format,
  failures: [],
  skipped: [],
  passed: [],
  passedOnRetry: [],
  testFiles: [],
  warnings: 0,
  hidesFailures: false,
});

export const brokenReading = (format: string, reason: string): Reading => ({
  ...emptyReading(format),
  incomplete: reason,
  hidesFailures: true,
});

/** Where the tool failed, a glob that matches nothing stands for a missing report. */
async function sourcesOf(patterns: string[], failed: boolean, tail: Tail): Promise<Source[]> {
  const files = new Map<string, Source>();
  for (const pattern of patterns) {
    if (pattern === '-') {
      files.set(pattern, { name: 'standard input', bytes: tail.through(process.stdin) });
      continue;
    }
    const literal = existsSync(pattern) || !/[*?[{]/.test(pattern);
    const found = literal ? [] : await matching(pattern);
    if (!literal && !found.length && !failed) throw new InputError(`No file matches ${pattern}`);
    for (const file of found.length ? found : [pattern]) files.set(path.resolve(file), file);
  }
  return [...files.values()];
}

async function matching(pattern: string): Promise<string[]> {
  const { glob } = await import('tinyglobby');
  const ignore = pattern.includes('node_modules') ? [] : ['**/node_modules/**'];
  // The brackets of "results (1)" are part of its name, unlike those of @(a|b).
  const escaped = pattern.replaceAll(path.sep, '/').replace(/(?<![@!+*?\\])\(([^()|]*)\)/g, '\\($1\\)');
  const files = await glob(escaped, { ignore, absolute: path.isAbsolute(pattern) });
  return files.sort();
}

export interface Gathered {
  readings: Reading[];
  /** The end of what the tool printed, where a report is a log. */
  log: string;
}

/** Reads every report that `patterns` name. One that is damaged stops all, so that no half of a run is sent. */
export async function gather(patterns: string[], options: ReadOptions): Promise<Gathered> {
  const { exitCode } = options;
  const readings: Reading[] = [];
  const [piped, tail] = [new Tail(), new Tail()];
  let silent = false;
  for (const source of await sourcesOf(patterns, Boolean(exitCode), piped)) {
    const name = typeof source === 'string' ? source : source.name;
    const reading = await readReport(source, options).catch((error: Error) => error);
    const isLog = !STRUCTURED.test(name);
    const missing = source === name && !existsSync(name);
    const saysNothing = reading instanceof EmptyReport || reading instanceof UnknownText;
    if (!(reading instanceof Error)) readings.push(reading);
    else if (exitCode && (missing || (saysNothing && (!isLog || reading instanceof UnknownText)))) {
      const format = LIKELY_FORMATS.find(([pattern]) => pattern.test(name))?.[1] ?? 'gcc-style';
      const reason = `the tool exited with ${exitCode}, and ${missing ? 'wrote no' : 'left nothing in its'} report`;
      readings.push(brokenReading(format, reason));
    } else if (!saysNothing || !isLog) throw reading;
    else if (exitCode !== undefined) silent = true;
    else throw new InputError(`${reading.message}. If the tool passed, say so with --exit-code.`);
    if (!exitCode || missing || !(reading instanceof Error || LOG_FORMATS.includes(reading.format))) continue;
    if (source !== name) tail.add(piped.bytes);
    // A named pipe has been read to its end already.
    else if (statSync(name).isFile()) tail.add(Tail.ofFile(name));
  }
  // A log with no finding does not show which tool wrote it, so it counts for every format of log.
  // Where there are other reports, a failing exit code may be theirs, and then such a log proves nothing.
  if (silent && (exitCode === 0 || !readings.length)) readings.push(...LOG_FORMATS.map(emptyReading));
  return { readings, log: tail.text };
}

/** Adds up the reports of one check. */
export function merge(readings: Reading[]): Omit<Reading, 'format' | 'hidesFailures' | 'warnings'> {
  const failures = readings.flatMap((reading) => reading.failures);
  const failing = new Set(failures.map(({ file }) => file));
  const reasons = readings.map(({ incomplete }) => incomplete);
  // Where each class has a report of its own, some have no tests.
  const anyRan = reasons.some((reason) => reason !== NO_TEST_RAN);
  return {
    failures,
    skipped: readings.flatMap((reading) => reading.skipped),
    passed: [...new Set(readings.flatMap((reading) => reading.passed))].filter((file) => !failing.has(file)),
    passedOnRetry: readings.flatMap((reading) => reading.passedOnRetry),
    testFiles: [...new Set(readings.flatMap((reading) => reading.testFiles))],
    incomplete: anyRan ? reasons.find((reason) => reason && reason !== NO_TEST_RAN) : NO_TEST_RAN,
  };
}
