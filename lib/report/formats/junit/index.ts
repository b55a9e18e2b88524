import { type Clues, lineNumber, type Sink, type Status } from '../../format.ts';
import { type Attributes, attribute, type XmlFormat, type XmlReader } from '../../syntax/xml.ts';
import type { Case, Fault, Suite } from './case.ts';
import { buildErrorsOf, cluesOf, repeatsAreRetries, resultOf, statusOf } from './dialects.ts';

const FAULTS = new Set(['failure', 'error', 'flakyFailure', 'flakyError']);
const FILE_PROPERTIES = new Set(['file', 'featureFile']);
/** Its internal error, and a wrong command line. */
const PYTEST_CRASHES = [3, 4];

const PLACE = '(?: (?:classname|file)="[^"]*")*';
const PASSES = String.raw`(?: time="[^"]*")? ?(?:/>|>\s*</testcase>)\s*`;
/** Cases that passed, each followed by another that passed in the same class. They are most of a large report. */
const LOOKALIKES = new RegExp(
  `(?=<testcase[^>]*? classname="[^"])(?=<testcase(${PLACE}) name="[^"]*"(${PLACE}))` +
    String.raw`(?:<testcase\1 name="[^"]*"\2${PASSES}){1,200}(?=<testcase\1 name="[^"]*"\2${PASSES})`,
  'y',
);

let suitesRead = 0;

class JUnitReader implements XmlReader {
  readonly #sink: Sink;
  #suite: Suite = { index: 0, attributes: {}, cases: 0 };
  #case: Case | undefined;
  #fault: Attributes = {};
  /** Cypress states the file only on an empty suite that comes before the others. */
  #announcedFile: string | undefined;
  #lastPassed: { of: Case; clues: Clues } | undefined;
  #previous: Case | undefined;
  #countsFailures = false;
  #showsFailures = false;

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  open(name: string, attributes: Attributes): boolean {
    switch (name) {
      case 'testcase':
        this.#endCase();
        this.#suite.cases++;
        this.#case = { attributes, suite: this.#suite, faults: [], skip: undefined, output: '' };
        return false;
      case 'testsuites':
      case 'testsuite':
        this.#openSuite(name, attributes);
        return false;
      case 'failure':
      case 'error':
      case 'flakyFailure':
      case 'flakyError':
        this.#fault = attributes;
        this.#showsFailures = true;
        return true;
      case 'skipped':
        if (this.#case) this.#case.skip = attributes;
        return false;
      case 'property':
        if (this.#case) return false;
        if (attributes.name === 'go.version') this.#suite.go = true;
        if (FILE_PROPERTIES.has(attributes.name ?? '')) this.#suite.file ??= attribute(attributes, 'value');
        return false;
      default:
        return (name === 'system-err' || name === 'system-out') && Boolean(this.#case?.faults.length);
    }
  }

  close(name: string, text: string): void {
    if (name === 'testcase') this.#endCase();
    else if (name === 'testsuite' || name === 'testsuites') this.#closeSuite(name);
    else if (FAULTS.has(name)) {
      const fault: Fault = {
        message: attribute(this.#fault, 'message'),
        type: attribute(this.#fault, 'type'),
        file: attribute(this.#fault, 'file'),
        line: lineNumber(this.#fault.line),
        text,
      };
      if (!this.#case) this.#failSuite(fault);
      else if (name.startsWith('flaky'))
        this.#case.flakes ??= [{ ...fault, text: text.replace(/<\/?stackTrace>/g, '') }];
      else this.#case.faults.push(fault);
    } else if (text && this.#case) this.#case.output ||= text.trim();
  }

  skippable(): RegExp | undefined {
    const [suite, last] = [this.#suite, this.#lastPassed];
    const namesMatter = this.#sink.listsCases || suite.pytest || suite.mayRetry || last?.clues.go;
    return !this.#case && last?.of.suite === suite && !namesMatter ? LOOKALIKES : undefined;
  }

  end(): void {
    if (this.#countsFailures && !this.#showsFailures) this.#sink.saysFailed();
  }

  #openSuite(element: string, attributes: Attributes): void {
    const parent = this.#suite;
    const name = attribute(attributes, 'name');
    const file = attribute(attributes, 'file') ?? attribute(attributes, 'filepath');
    if (name === 'Root Suite' || (file && attributes.tests === '0')) this.#announcedFile = file;
    parent.cases++;
    this.#countsFailures ||= countsFailures(attributes);
    this.#suite = {
      index: ++suitesRead,
      attributes,
      parent,
      name: element === 'testsuite' ? name : undefined,
      file: file ?? parent.file,
      announcedFile: this.#announcedFile,
      pytest: parent.pytest || name === 'pytest' || name === 'pytest tests',
      nextest: parent.nextest || name === 'nextest-run',
      cases: 0,
    };
    if (this.#suite.pytest) this.#sink.crashesWith(...PYTEST_CRASHES);
  }

  #closeSuite(element: string): void {
    const { attributes, cases, parent } = this.#suite;
    if (element === 'testsuite' && !cases && countsFailures(attributes)) {
      if (Number(attributes.tests)) this.#sink.failedUnlisted('a suite counts failures, but lists no test');
      else this.#failSuite({ message: 'The suite failed before it ran a test', text: '' });
    }
    this.#suite = parent ?? this.#suite;
  }

  #failSuite(fault: Fault): void {
    const suite = this.#suite;
    suite.cases++;
    const failed: Case = { attributes: {}, suite, faults: [fault], skip: undefined, output: '' };
    this.#sink.add({ ...resultOf(failed, 'failed', cluesOf(failed), true), name: suite.name, wholeFile: true });
  }

  #endCase(): void {
    const ended = this.#case;
    if (!ended) return;
    this.#case = undefined;
    const [status, previous] = [statusOf(ended, this.#sink.succeeded), this.#previous];
    this.#previous = ended;
    // pytest-rerunfailures writes each failed attempt as a case with nothing in it.
    const rerun =
      ended.suite.pytest && previous?.attributes.name === ended.attributes.name && isSameTest(previous, ended);
    if (ended.suite.pytest && !ended.attributes.name && status === 'passed')
      this.#sink.failedUnlisted('the run was interrupted');
    else if (status === 'passed' && (ended.flakes || (rerun && !previous?.faults.length))) {
      const attempt = { ...ended, faults: ended.flakes ?? [] };
      this.#sink.add({ ...resultOf(attempt, 'failed', cluesOf(attempt), true), status, retried: true });
    } else this.#addCase(ended, status);
  }

  #addCase(ended: Case, status: Status): void {
    const last = this.#lastPassed;
    const alike =
      status === 'passed' &&
      last?.of.suite === ended.suite &&
      last.of.attributes.classname === ended.attributes.classname &&
      last.of.attributes.file === ended.attributes.file &&
      ended.attributes.classname &&
      !last.clues.go;
    const clues = alike ? last.clues : cluesOf(ended);
    if (status === 'passed' && !alike) this.#lastPassed = { of: ended, clues };
    const result = resultOf(ended, status, clues, status !== 'passed' || this.#sink.listsCases);
    const { suite } = ended;
    if (
      (suite.mayRetry || this.#sink.listsCases || status !== 'passed') &&
      repeatsAreRetries(ended, clues, this.#sink.succeeded)
    ) {
      suite.mayRetry = true;
      result.attemptOf = `${suite.index} ${ended.attributes.classname} ${ended.attributes.name}`;
    }
    for (const each of result.kind === 'build' ? buildErrorsOf(ended, result) : [result]) this.#sink.add(each);
  }
}

const isSameTest = (a: Case | undefined, b: Case): boolean =>
  a?.suite === b.suite && a.attributes.classname === b.attributes.classname;

const countsFailures = ({ failures, errors }: Attributes): boolean => Number(failures) > 0 || Number(errors) > 0;

export const junit: XmlFormat = {
  name: 'junit',
  listsTests: true,
  claims: (root) => root === 'testsuites' || root === 'testsuite',
  open: (sink) => new JUnitReader(sink),
};
