import { testLikeness } from '../../../util/test-files.ts';
import { firstLine, withoutColour } from '../../../util/text.ts';
import { allErrors, nested } from '../../format.ts';
import { attribute } from '../../syntax/xml.ts';
import { type Case, type Fault, JEST_LOAD_FAILURE, type Suite } from './case.ts';

/** Enough to tell the test from every other in its file, and nothing that changes between runs. */
export function nameOf({ attributes, suite }: Case): string {
  const name = attribute(attributes, 'name')?.trim() ?? '';
  const classname = attribute(attributes, 'classname')?.trim() ?? '';
  if (!classname || classname === 'test') {
    const groups: string[] = [];
    for (let around: Suite | undefined = suite; around; around = around.parent)
      if (around.name && !around.pytest && !testLikeness(around.name)) groups.unshift(around.name);
    return nested(...groups, name);
  }
  if (/\.[cm]?[jt]sx?$/.test(classname) && classname === suite.name) {
    // Playwright, whose root alone has an id, puts the browser where others put the machine's name.
    const browser = suite.parent?.attributes.id !== undefined && attribute(suite.attributes, 'hostname');
    return browser && !name.startsWith(`[${browser}]`) ? `[${browser}] ${name}` : name;
  }
  if (name.includes(classname) || classname === JEST_LOAD_FAILURE) return name;
  if (/^(?:\/|[A-Za-z]:\\).*\.\w+$/.test(classname)) return name;
  if (/[\s/]/.test(classname)) return /^\S+\.\w+$/.test(classname) ? name : nested(classname, name);
  // Of a qualified name, only the classes add to what the file says.
  const words = classname.split(/[.\\]/);
  const classes = words.slice(words.findLastIndex((word) => !/^\p{Lu}/u.test(word)) + 1);
  return nested(words.length === 1 && !suite.pytest ? classname : classes.join('.'), name);
}

/** What some writers say of every failure alike. */
const STOCK_SUMMARY = /^(?:(?:test|assertion) )?(?:fail(?:ed|ure)?|error)\.?$/i;

/** Puts the error itself on the first line, where writers put all sorts of things. */
export function messageOf(test: Case): string {
  const faults = test.faults.filter((fault) => fault.message || fault.text.trim());
  // GoogleTest goes on after a failed expectation, so a test that already fails can gain another.
  return faults.length ? allErrors(faults.map((fault) => faultText(test, fault))) : faultText(test, { text: '' });
}

const MAX_OUTPUT_KEPT = 800;

/** CTest gives all that the test program printed, of which the failures may be a small part at the end. */
function withoutPreamble(output: string): string {
  const [start, failure] = [output.indexOf('\n'), output.search(/^\S.{0,500}: Failure$/m)];
  const from = failure < 0 ? output.indexOf('\n', output.length - MAX_OUTPUT_KEPT) + 1 : failure;
  return from > start && (failure >= 0 || output.length > MAX_OUTPUT_KEPT)
    ? output.slice(0, start + 1) + output.slice(from)
    : output;
}

function faultText({ attributes, output: printed }: Case, { message = '', type = '', text }: Fault): string {
  const output = attributes.status === 'fail' ? withoutPreamble(printed) : printed;
  const body = withoutColour(text).trim();
  const summary = withoutColour(message).trim();
  const pytestError = /^[ \t]{0,20}E {1,8}(\S.*)/m.exec(body)?.[1];
  if (pytestError && /^(?:collection failure|self = |def |@|test \w+ failure)/.test(summary))
    return `${pytestError}\n${body}`;
  // Playwright, Jest and PHPUnit start with the test's title.
  const titled =
    (type === 'FAILURE' && body.includes(' › ')) ||
    body.startsWith('● ') ||
    (!summary && firstLine(body).includes(`::${attribute(attributes, 'name')}`));
  if (titled) return body.slice(body.indexOf('\n') + 1);
  // node:test wraps the error, and drops the line breaks from its summary.
  const cause = /^ {2}cause: (\S[\s\S]*)/m.exec(body)?.[1];
  if (body.includes('ERR_TEST_FAILURE')) return cause && !cause.startsWith("'") ? cause : summary;
  if (!summary || firstLine(body).includes(firstLine(summary))) return body || output;
  if (body && STOCK_SUMMARY.test(summary)) return body;
  const thrown = /(?:Error|Exception)$/.test(type) && !summary.includes(type) ? `${type}: ` : '';
  return `${thrown}${summary}\n${body || output}`;
}
