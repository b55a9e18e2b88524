import { existsSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../../util/errors.ts';
import { NO_TEST_RAN } from '../collector.ts';
import { SILENT_FORMATS } from '../formats/index.ts';
import { EmptyReport, type Reading, type ReadOptions, readReport, type Source } from '../read.ts';

const STRUCTURED = /\.(?:xml|trx|jsonl?|sarif|tap)$/i;

async function sourcesOf(patterns: string[]): Promise<Source[]> {
  const files = new Map<string, Source>();
  for (const pattern of patterns) {
    if (pattern === '-') {
      files.set(pattern, { name: 'standard input', bytes: process.stdin });
      continue;
    }
    const literal = existsSync(pattern) || !/[*?[{]/.test(pattern);
    for (const file of literal ? [pattern] : await matching(pattern)) files.set(path.resolve(file), file);
  }
  return [...files.values()];
}

async function matching(pattern: string): Promise<string[]> {
  const { glob } = await import('tinyglobby');
  const ignore = pattern.includes('node_modules') ? [] : ['**/node_modules/**'];
  // The brackets of "results (1)" are part of its name, unlike those of @(a|b).
  const escaped = pattern.replaceAll(path.sep, '/').replace(/(?<![@!+*?\\])\(([^()|]*)\)/g, '\\($1\\)');
  const files = await glob(escaped, { ignore, absolute: path.isAbsolute(pattern) });
  if (!files.length) throw new InputError(`No file matches ${pattern}`);
  return files.sort();
}

/** Reads every report that `patterns` name. One that cannot be read stops all, so that no half of a run is sent. */
export async function gather(patterns: string[], options: ReadOptions, exitCode?: number): Promise<Reading[]> {
  const readings: Reading[] = [];
  let silent = false;
  for (const source of await sourcesOf(patterns)) {
    try {
      readings.push(await readReport(source, options));
    } catch (error) {
      if (!(error instanceof EmptyReport) || (typeof source === 'string' && STRUCTURED.test(source))) throw error;
      if (exitCode === undefined)
        throw new InputError(`${error.message}. If the tool prints nothing when it passes, give its --exit-code.`);
      silent = true;
    }
  }
  // Silence does not say which tool it came from, so it speaks for each kind that can be silent.
  const nothing = { failures: [], skipped: [], passed: [], hidesFailures: false };
  // Beside other reports, a red exit code may be theirs, and then the silence proves nothing.
  if (silent && (exitCode === 0 || !readings.length))
    readings.push(...SILENT_FORMATS.map(({ name }) => ({ ...nothing, format: name })));
  return readings;
}

/** Adds up the reports of one check. */
export function merge(readings: Reading[]): Omit<Reading, 'format' | 'hidesFailures'> {
  const failures = readings.flatMap((reading) => reading.failures);
  const failing = new Set(failures.map(({ file }) => file));
  const reasons = readings.map(({ incomplete }) => incomplete);
  // Where each class has a report of its own, some have no tests.
  const anyRan = reasons.some((reason) => reason !== NO_TEST_RAN);
  return {
    failures,
    skipped: readings.flatMap((reading) => reading.skipped),
    passed: [...new Set(readings.flatMap((reading) => reading.passed))].filter((file) => !failing.has(file)),
    incomplete: anyRan ? reasons.find((reason) => reason && reason !== NO_TEST_RAN) : NO_TEST_RAN,
  };
}
