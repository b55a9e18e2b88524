import { lineNumber, nested } from '../format.ts';
import { fields, items, type JsonFormat, records, text } from '../syntax/json.ts';

export const ctrf: JsonFormat = {
  name: 'ctrf',
  listsTests: true,
  claims: (document) => Array.isArray(fields(fields(document).results).tests),
  open: (sink) => (document) => {
    const { tests, summary } = fields(fields(document).results);
    for (const test of records(tests)) {
      const status = test.status === 'passed' || test.status === 'failed' ? test.status : 'skipped';
      const suites = text(test.suite)?.split(' > ') ?? items(test.suite).map(text);
      const [title = '', message, trace] = [text(test.name), text(test.message), text(test.trace)];
      const groups = suites.filter((suite) => suite && !/\.\w{1,4}$/.test(suite) && !title.includes(suite));
      sink.add({
        kind: 'test',
        status,
        clues: { paths: [text(test.filePath) ?? text(test.filepath)], names: [...suites, title], trace },
        name: nested(text(test.browser), ...groups, title),
        message: [message, trace].join('\n'),
        line: lineNumber(test.line),
      });
    }
    if (Number(fields(summary).failed) > 0) sink.saysFailed();
  },
};
