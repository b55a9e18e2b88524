import { lineNumber } from '../format.ts';
import { records, text } from '../syntax/fields.ts';
import type { JsonFormat } from '../syntax/json.ts';

export const stylelintJson: JsonFormat = {
  name: 'stylelint-json',
  listsTests: false,
  entries: ['$.*'],
  claims: (document) =>
    Array.isArray(document) && records(document).every(({ source, warnings }) => source && Array.isArray(warnings)),
  open: (sink) => ({
    entry({ source, warnings, parseErrors, invalidOptionWarnings, ignored }) {
      if (ignored) return;
      if (records(invalidOptionWarnings).length) sink.failedUnlisted('a rule has an option that is not valid');
      const clues = { paths: [text(source)] };
      sink.add({ kind: 'lint', status: 'passed', clues });
      for (const { severity, rule, text: message, line } of [...records(warnings), ...records(parseErrors)]) {
        if (severity === 'warning') sink.warned();
        else
          sink.add({
            kind: 'lint',
            status: 'failed',
            clues,
            name: text(rule),
            message: text(message),
            line: lineNumber(line),
          });
      }
    },
  }),
};
