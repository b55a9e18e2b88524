import { lineNumber, nested, type Status } from '../format.ts';
import { fields, items, type JsonFormat, records, text } from '../syntax/json.ts';

const statusOf = (status: unknown): Status => (status === 'passed' || status === 'failed' ? status : 'skipped');

/** Vitest writes the same shape. */
export const jestJson: JsonFormat = {
  name: 'jest-json',
  listsTests: true,
  claims: (document) => Array.isArray(fields(document).testResults),
  open: (sink) => (document) => {
    const { testResults, success, wasInterrupted, numTotalTestSuites, numRuntimeErrorTestSuites } = fields(document);
    const suites = records(testResults);
    const isJest = numRuntimeErrorTestSuites !== undefined;
    for (const suite of suites) {
      const clues = { paths: [text(suite.name) ?? text(suite.testFilePath)] };
      const tests = records(suite.assertionResults ?? suite.testResults);
      for (const test of tests) {
        const status = statusOf(test.status);
        if (status === 'passed' && !sink.listsCases) {
          sink.add({ kind: 'test', status, clues });
          continue;
        }
        const message = items(test.failureMessages).map(text).join('\n');
        const name = nested(...items(test.ancestorTitles).map(text), text(test.title)) || text(test.fullName);
        const line = lineNumber(fields(test.location).line);
        sink.add({ kind: 'test', status, clues: { ...clues, trace: message }, name, message, line });
      }
      // Jest's message for a file repeats those of its tests, whereas Vitest's is the file's own error.
      const message = text(suite.message) ?? text(suite.failureMessage) ?? '';
      const repeatsTest = tests.some((test) => items(test.failureMessages).includes(message));
      const [, ownError = isJest || message.includes('●') || repeatsTest ? '' : message] = message.split(
        /Test suite failed to run.*/,
        2,
      );
      const failed = suite.status === 'failed' || suite.testExecError;
      if (failed && (ownError || !tests.some((test) => test.status === 'failed')))
        sink.add({ kind: 'test', status: 'failed', clues, message: ownError || message, wholeFile: true });
    }
    if (success === false && suites.length) sink.saysFailed();
    // Only Jest means files by "suites".
    const bailed = isJest && Number(numTotalTestSuites) > suites.length;
    if (wasInterrupted || bailed) sink.stoppedEarly('the run stopped before its last file');
  },
};
