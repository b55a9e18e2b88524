import type { Status } from '../format.ts';
import { copyOf } from '../syntax/text.ts';
import { attribute, type XmlFormat } from '../syntax/xml.ts';

interface TestResult {
  id: string;
  name: string;
  status: Status;
  message?: string;
  trace?: string;
  /** A data-driven test, whose rows are results of their own. */
  hasRows?: boolean;
}

const PASSED = new Set(['Passed', 'PassedButRunAborted', 'Warning', 'Completed']);
const FAILED = new Set(['Failed', 'Error', 'Timeout', 'Aborted']);
const ABORTED = 'the test run was aborted';
const isResult = (element: string): boolean => element.endsWith('TestResult');

export const trx: XmlFormat = {
  name: 'trx',
  listsTests: true,
  claims: (root) => root === 'TestRun',
  open(sink) {
    // Classes are given apart from the results, and usually after them.
    const results: TestResult[] = [];
    const classes = new Map<string, string>();
    const opened: TestResult[] = [];
    let definition = '';
    return {
      open(element, attributes) {
        const { outcome = '' } = attributes;
        const parent = opened.at(-1);
        if (isResult(element)) {
          if (parent) parent.hasRows = true;
          const status = PASSED.has(outcome) ? 'passed' : FAILED.has(outcome) ? 'failed' : 'skipped';
          opened.push({
            id: copyOf(attributes.testId ?? parent?.id ?? ''),
            name: copyOf(attribute(attributes, 'testName') ?? ''),
            status,
          });
        } else if (element === 'UnitTest') definition = copyOf(attributes.id ?? '');
        else if (element === 'TestMethod')
          classes.set(definition, copyOf(attribute(attributes, 'className')?.split(',')[0] ?? ''));
        else if (element === 'ResultSummary' && FAILED.has(outcome)) {
          sink.saysFailed();
          if (outcome === 'Aborted') sink.failedUnlisted(ABORTED);
          else if (outcome !== 'Failed') sink.stoppedEarly(ABORTED);
        }
        return (
          element === 'Text' || (parent?.status === 'failed' && (element === 'Message' || element === 'StackTrace'))
        );
      },
      close(element, text) {
        const result = opened.at(-1);
        if (element === 'Text' && /test run was aborted/i.test(text)) sink.failedUnlisted(ABORTED);
        if (!result) return;
        if (element === 'Message') result.message ??= copyOf(text);
        else if (element === 'StackTrace') result.trace ??= copyOf(text);
        else if (isResult(element)) {
          opened.pop();
          if (!result.hasRows) results.push(result);
        }
      },
      end() {
        for (const { id, name, status, message = '', trace = '' } of results) {
          const className = classes.get(id);
          const shortClass = className?.slice(className.lastIndexOf('.') + 1);
          sink.add({
            kind: 'test',
            status,
            clues: { names: [className, name], trace },
            name: !shortClass || name.includes(shortClass) ? name : `${shortClass}.${name}`,
            message: `${message}\n${trace}`,
            attemptOf: sink.succeeded ? `${className} ${name}` : undefined,
          });
        }
      },
    };
  },
};
