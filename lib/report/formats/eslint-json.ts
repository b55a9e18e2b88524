import { lineNumber } from '../format.ts';
import { type Fields, fields, items, records, text } from '../syntax/fields.ts';
import type { JsonFormat } from '../syntax/json.ts';

const ERROR = 2;

export const eslintJson: JsonFormat = {
  name: 'eslint-json',
  listsTests: false,
  entries: ['$.*', '$.results.*'],
  claims(document) {
    const results = Array.isArray(document) ? document : fields(document).results;
    const isResult = ({ filePath, messages }: Fields) => filePath && Array.isArray(messages);
    // Many tools have an empty list of results.
    if (results !== document && !fields(document).metadata && !items(results).length) return false;
    return Array.isArray(results) && records(results).every(isResult);
  },
  open: (sink) => ({
    entry({ filePath, messages }) {
      const clues = { paths: [text(filePath)] };
      const findings = records(messages);
      if (findings.some(({ ruleId, message }) => !ruleId && text(message)?.startsWith('File ignored'))) return;
      sink.add({ kind: 'lint', status: 'passed', clues });
      for (const { severity, ruleId, message, line } of findings) {
        const name = text(ruleId);
        if (Number(severity ?? ERROR) < ERROR) sink.warned();
        else sink.add({ kind: 'lint', status: 'failed', clues, name, message: text(message), line: lineNumber(line) });
      }
    },
  }),
};
