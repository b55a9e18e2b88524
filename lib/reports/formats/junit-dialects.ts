import { firstLine, withoutColour } from '../../core/text.ts';
import { type Check, type Clues, lineNumber, nested, type Status } from '../format.ts';
import { testLikeness } from '../locate/paths.ts';
import { type Attributes, attribute } from '../syntax/xml.ts';
import { goCrashed, goMessage } from './go-output.ts';

export interface Suite {
  attributes: Attributes;
  parent?: Suite;
  name?: string;
  file?: string;
  announcedFile?: string;
  pytest?: boolean;
  go?: boolean;
  cases: number;
}

export interface Fault {
  message?: string;
  type?: string;
  file?: string;
  line?: number;
  text: string;
}

export interface Case {
  attributes: Attributes;
  suite: Suite;
  faults: Fault[];
  skip: Attributes | undefined;
  output: string;
}

const NOT_RUN = new Set(['notrun', 'disabled', 'skipped', 'suppressed']);
const GO_TEST = /^(?:Test|Example|Fuzz|Benchmark)(?![a-z])/;
const GO_PACKAGE_FAULT = /^(?:\[(?:build|setup) failed\]|TestMain|Failure)$/;
const IMPORT_PATH = /^[\w.~-]+(?:\/[\w.~-]+)*\/[\w~-]+(?:\.v\d+)?$/;
const JEST_LOAD_FAILURE = 'Test suite failed to run';
/** A test is taken for its file only where its name cannot be a sentence that ends in a file's name. */
const ONE_PATH = /^(?:\S+|(?:\/|[A-Za-z]:\\).*)$/;

export function statusOf({ attributes: { status = '', result = '' }, faults, skip }: Case): Status {
  // node:test writes a failure inside a test that is marked as still to do.
  if (skip?.type === 'todo') return 'skipped';
  if (faults.length || status === 'fail' || status === 'failed') return 'failed';
  return skip || NOT_RUN.has(status) || NOT_RUN.has(result) ? 'skipped' : 'passed';
}

function goPackageOf({ attributes: { classname = '', name = '' }, suite }: Case): string | undefined {
  const named = GO_TEST.test(name) || name.endsWith(' failed]');
  if (!suite.go && !(named && IMPORT_PATH.test(classname || (suite.name ?? '')))) return undefined;
  // Some writers shorten the class name to the package's last step.
  return !classname || suite.name?.endsWith(classname) ? suite.name : classname;
}

/** The case is a file that did not load, or was skipped whole. */
function standsForFile({ attributes: { classname, name = '' }, suite, faults, skip }: Case): boolean {
  if (classname === JEST_LOAD_FAILURE) return true;
  if (/^collection (?:failure|skipped)$/.test(faults[0]?.message ?? skip?.message ?? '')) return true;
  if (!name.includes('.') || name.length > 500) return false;
  const sameAsClass = name === classname && name === suite.attributes.name;
  return (
    (sameAsClass || ONE_PATH.test(name)) && testLikeness(name.replaceAll('\\', '/')) > 0 && /\.\w{1,4}$/.test(name)
  );
}

export function cluesOf(test: Case): Clues {
  const { attributes, suite, faults } = test;
  const classname = attribute(attributes, 'classname') ?? attribute(attributes, 'class');
  const names = [classname];
  if (standsForFile(test)) {
    const name = attribute(attributes, 'name');
    names.unshift(classname && `${classname}.${name}`, name);
  }
  for (let around: Suite | undefined = suite; around; around = around.parent) names.push(around.name);
  names.push(suite.announcedFile);
  if (!classname && /\.|::/.test(attributes.name ?? '')) names.push(attribute(attributes, 'name'));
  const importPath = goPackageOf(test);
  const goTest = GO_PACKAGE_FAULT.test(attributes.name ?? '') ? undefined : attributes.name;
  // A failure's own file may be a helper's, so it counts as one more frame.
  const frames = faults.flatMap(({ file, line, message, text }) => [file && `${file}:${line ?? 0}`, message, text]);
  return {
    paths: [attribute(attributes, 'file'), suite.file],
    names: importPath ? undefined : names,
    go: importPath ? { importPath, test: goTest } : undefined,
    trace: faults.length ? withoutColour([test.output, ...frames].join('\n')) : undefined,
  };
}

/** Enough to tell the test from every other in its file, and nothing that changes between runs. */
function nameOf({ attributes, suite }: Case): string {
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
  if (/\s/.test(classname)) return nested(classname, name);
  if (/\/|^[A-Za-z]:\\/.test(classname)) return name;
  // Of a qualified name, only the classes add to what the file says.
  const words = classname.split(/[.\\]/);
  const classes = words.slice(words.findLastIndex((word) => !/^\p{Lu}/u.test(word)) + 1);
  return nested(words.length === 1 && !suite.pytest ? classname : classes.join('.'), name);
}

/** Puts the error itself on the first line, where writers put all sorts of things. */
function messageOf({ attributes, faults, output }: Case): string {
  const { message = '', type = '', text = '' } = faults.find((fault) => fault.message || fault.text.trim()) ?? {};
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
  const cause = body.includes('ERR_TEST_FAILURE') && /^ *cause: (\S[\s\S]*)/m.exec(body)?.[1];
  if (cause) return cause;
  if (!summary || firstLine(body).includes(firstLine(summary))) return body || output;
  return `${summary}\n${body || output}`;
}

export function checkOf(test: Case, status: Status, clues: Clues, named: boolean): Check {
  const { attributes, suite, faults } = test;
  const check: Check = { kind: 'test', status, clues };
  // gotestsum repeats a test that it ran again. go-junit-report, which names the host, repeats only under -count.
  if (suite.pytest || (clues.go && !suite.attributes.hostname))
    check.attemptOf = `${attributes.classname || suite.name} ${attributes.name}`;
  if (!named) return check;
  if (clues.go) {
    check.name = clues.go.test ? attribute(attributes, 'name') : clues.go.importPath;
    check.wholeFile = !clues.go.test;
    if (status !== 'failed') return check;
    const output = faults[0]?.text ?? '';
    const unbuilt = /\[(?:build|setup) failed\]/.test(attributes.name + output);
    const message = goMessage(output) || faults[0]?.message;
    return { ...check, kind: unbuilt ? 'build' : 'test', message, crashed: check.wholeFile || goCrashed(output) };
  }
  check.name = nameOf(test);
  check.wholeFile = standsForFile(test);
  if (status === 'failed') {
    check.message = messageOf(test);
    check.line = lineNumber(attributes.line);
  }
  return check;
}
