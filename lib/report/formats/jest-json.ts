import { allErrors, lineNumber, nested, type Sink, type Status } from '../format.ts';
import { type Fields, fields, items, records, text } from '../syntax/fields.ts';
import type { JsonFormat } from '../syntax/json.ts';

const statusOf = (status: unknown): Status => (status === 'passed' || status === 'failed' ? status : 'skipped');

/** Vitest writes the same shape, but for this count. */
const isJest = (document: Fields): boolean => document.numRuntimeErrorTestSuites !== undefined;

function readFile(suite: Fields, start: Fields, sink: Sink): void {
  const clues = { paths: [text(suite.name) ?? text(suite.testFilePath)] };
  const tests = records(suite.assertionResults ?? suite.testResults);
  for (const test of tests) {
    const status = statusOf(test.status);
    // Jest counts the attempts, and Vitest keeps the errors of the earlier ones.
    const retried = status === 'passed' && (Number(test.invocations) > 1 || items(test.failureMessages).some(Boolean));
    if (status === 'passed' && !retried && !sink.listsCases) {
      sink.add({ kind: 'test', status, clues });
      continue;
    }
    const errors = items(test.failureMessages);
    const message = allErrors((errors.length ? errors : items(test.retryReasons)).map((error) => text(error) ?? ''));
    const name = nested(...items(test.ancestorTitles).map(text), text(test.title)) || text(test.fullName);
    const line = lineNumber(fields(test.location).line);
    sink.add({ kind: 'test', status, clues: { ...clues, trace: message }, name, message, line, retried });
  }
  if (suite.status !== 'failed' && !suite.testExecError) return;
  // Jest's message for a file repeats those of its tests, whereas Vitest's is the file's own error.
  const message = text(suite.message) ?? text(suite.failureMessage) ?? '';
  const repeats =
    isJest(start) || message.includes('●') || tests.some((test) => items(test.failureMessages).includes(message));
  const [, ownError = repeats ? '' : message] = message.split(/Test suite failed to run.*/, 2);
  if (ownError || !tests.some((test) => test.status === 'failed'))
    sink.add({ kind: 'test', status: 'failed', clues, message: ownError || message, wholeFile: true });
}

export const jestJson: JsonFormat = {
  name: 'jest-json',
  listsTests: true,
  entries: ['$.testResults.*'],
  claims: (document) => Array.isArray(fields(document).testResults),
  open(sink) {
    let files = 0;
    return {
      entry(suite, start) {
        files++;
        readFile(suite, start, sink);
      },
      end(rest) {
        if (rest.success === false && files) sink.saysFailed();
        // Only Jest means files by "suites".
        const bailed = isJest(rest) && Number(rest.numTotalTestSuites) > files;
        if (rest.wasInterrupted || bailed) sink.stoppedEarly('the run stopped before its last file');
      },
    };
  },
};
