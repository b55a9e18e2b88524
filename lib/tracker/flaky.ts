import type { Overview } from '../protocol/answers.ts';
import { flakiestFirst } from '../protocol/order.ts';
import { sum, withinBytes } from '../util/lists.ts';
import { count } from '../util/text.ts';
import { block, commandLine, line } from './words.ts';

export interface FlakyTest {
  project: string;
  file: string;
  name: string;
  /** What it said when it last failed. */
  message: string;
  failed: number;
  runs: number;
  /** Has it fixed anyway. */
  command: string;
}

export const FLAKY_TITLE = 'Flaky tests';
export const FLAKY_NOTE =
  'They pass and fail with no change, so no fixer starts on them unless a person asks or they keep failing.';

const MOST_LISTED = 200;

/** Those that fail most often come first. */
export function flakyTestsOf(overviews: Overview[], roomBytes: number): { total: number; tests: FlakyTest[] } {
  const all = overviews.flatMap(({ project, flaky }) => flaky.map((test) => ({ ...test, project })));
  const tests = all
    .sort(flakiestFirst)
    .slice(0, MOST_LISTED)
    .map(({ project, file, name = '', message = '', failed, runs }) => ({
      project,
      file: block(file, 1024),
      name: line(name, 300),
      message: block(message, 1500),
      failed,
      runs,
      command: commandLine(project, 'start', file),
    }));
  return {
    total: all.length + sum(overviews, ({ omitted }) => omitted?.flaky ?? 0),
    tests: withinBytes(tests, roomBytes),
  };
}

export const rateOf = ({ failed, runs }: FlakyTest): string => `Failed ${count(failed)} of ${count(runs)} runs`;
