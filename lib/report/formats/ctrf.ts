import { lineNumber, nested } from '../format.ts';
import { fields, items, records, text } from '../syntax/fields.ts';
import type { JsonFormat } from '../syntax/json.ts';

export const ctrf: JsonFormat = {
  name: 'ctrf',
  listsTests: true,
  entries: ['$.results.tests.*'],
  claims: (document) => Array.isArray(fields(fields(document).results).tests),
  open: (sink) => ({
    entry(test) {
      const status = test.status === 'passed' || test.status === 'failed' ? test.status : 'skipped';
      const suites = text(test.suite)?.split(' > ') ?? items(test.suite).map(text);
      const attempt = [test, ...records(test.retryAttempts)].find(({ message }) => message) ?? test;
      const [title = '', message, trace] = [text(test.name), text(attempt.message), text(attempt.trace)];
      const groups = suites.filter((suite) => suite && !/\.\w{1,4}$/.test(suite) && !title.includes(suite));
      sink.add({
        kind: 'test',
        status,
        clues: { paths: [text(test.filePath) ?? text(test.filepath)], names: [...suites, title], trace },
        name: nested(text(test.browser), ...groups, title),
        message: [message, trace].join('\n'),
        line: lineNumber(test.line),
        retried: status === 'passed' && (test.flaky === true || Number(test.retries) > 0),
      });
    },
    end({ results }) {
      if (Number(fields(fields(results).summary).failed) > 0) sink.saysFailed();
    },
  }),
};
