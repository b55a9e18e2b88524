import { lineNumber } from '../format.ts';
import { fields, type JsonFormat, records, text } from '../syntax/json.ts';

const ERROR = 2;

export const eslintJson: JsonFormat = {
  name: 'eslint-json',
  listsTests: false,
  claims(document) {
    const results = Array.isArray(document) ? document : fields(document).results;
    return (
      Array.isArray(results) && records(results).every(({ filePath, messages }) => filePath && Array.isArray(messages))
    );
  },
  open: (sink) => (document) => {
    for (const { filePath, messages } of records(fields(document).results ?? document)) {
      const clues = { paths: [text(filePath)] };
      const findings = records(messages);
      if (findings.some(({ ruleId, message }) => !ruleId && text(message)?.startsWith('File ignored'))) continue;
      sink.add({ kind: 'lint', status: 'passed', clues });
      for (const { severity, ruleId, message, line } of findings) {
        if (severity !== ERROR) continue;
        const name = text(ruleId);
        sink.add({ kind: 'lint', status: 'failed', clues, name, message: text(message), line: lineNumber(line) });
      }
    }
  },
};
