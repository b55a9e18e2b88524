import { posix } from 'node:path';
import { lineNumber, nested, type Sink, type Status } from '../format.ts';
import { type Fields, fields, records, text } from '../syntax/fields.ts';
import type { JsonFormat } from '../syntax/json.ts';

const STATUSES = new Map<unknown, Status>([
  ['expected', 'passed'],
  ['flaky', 'passed'],
  ['unexpected', 'failed'],
]);

const messageOf = (error: Fields): string | undefined => text(error.stack) ?? text(error.message);

function readSuite(suite: Fields, titles: (string | undefined)[], paths: string[], sink: Sink): void {
  for (const { title, line, tests } of records(suite.specs)) {
    for (const { status, projectName, results } of records(tests)) {
      const failed = records(results).findLast(({ error }) => error);
      sink.add({
        kind: 'test',
        status: STATUSES.get(status) ?? 'skipped',
        clues: { paths },
        name: [projectName && `[${projectName}]`, nested(...titles, text(title))].filter(Boolean).join(' '),
        message: messageOf(fields(failed?.error)),
        line: lineNumber(line),
        retried: status === 'flaky',
      });
      if (records(results).some((result) => result.status === 'interrupted'))
        sink.stoppedEarly('the run was interrupted');
    }
  }
  for (const inner of records(suite.suites)) readSuite(inner, [...titles, text(inner.title)], paths, sink);
}

export const playwrightJson: JsonFormat = {
  name: 'playwright-json',
  listsTests: true,
  entries: ['$.suites.*'],
  claims: (document) =>
    Array.isArray(fields(document).suites) &&
    records(fields(document).suites).every(({ specs }) => Array.isArray(specs)),
  open: (sink) => ({
    entry(suite, { config }) {
      const file = text(suite.file) ?? '';
      readSuite(suite, [], [posix.join(text(fields(config).rootDir) ?? '', file), file], sink);
    },
    end({ errors }) {
      for (const error of records(errors)) {
        const [file, message] = [text(fields(error.location).file), messageOf(error)];
        if (file) sink.add({ kind: 'test', status: 'failed', clues: { paths: [file] }, message, wholeFile: true });
        else sink.failedUnlisted('an error was thrown outside any test');
      }
    },
  }),
};
