import { type Clues, lineNumber, type Sink } from '../../format.ts';
import { type Attributes, attribute, type XmlFormat, type XmlReader } from '../../syntax/xml.ts';
import type { Case, Fault, Suite } from './case.ts';
import { checkOf, cluesOf, statusOf } from './dialects.ts';

const FILE_PROPERTIES = new Set(['file', 'featureFile']);

class JUnitReader implements XmlReader {
  readonly #sink: Sink;
  #suite: Suite = { index: 0, attributes: {}, cases: 0 };
  #suites = 0;
  #case: Case | undefined;
  #fault: Attributes = {};
  /** Cypress states the file only on an empty suite that comes before the others. */
  #announcedFile: string | undefined;
  #lastPassed: { of: Case; clues: Clues } | undefined;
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
        this.#fault = attributes;
        this.#showsFailures = true;
        return true;
      case 'flakyFailure':
      case 'flakyError':
        this.#showsFailures = true;
        return false;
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
    else if (name === 'failure' || name === 'error') {
      const fault: Fault = {
        message: attribute(this.#fault, 'message'),
        type: attribute(this.#fault, 'type'),
        file: attribute(this.#fault, 'file'),
        line: lineNumber(this.#fault.line),
        text,
      };
      if (this.#case) this.#case.faults.push(fault);
      else this.#failSuite(fault);
    } else if (text && this.#case) this.#case.output ||= text.trim();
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
      index: ++this.#suites,
      attributes,
      parent,
      name: element === 'testsuite' ? name : undefined,
      file: file ?? parent.file,
      announcedFile: this.#announcedFile,
      pytest: parent.pytest || name === 'pytest' || name === 'pytest tests',
      cases: 0,
    };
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
    this.#sink.add({ ...checkOf(failed, 'failed', cluesOf(failed), true), name: suite.name, wholeFile: true });
  }

  #endCase(): void {
    const ended = this.#case;
    if (!ended) return;
    this.#case = undefined;
    const status = statusOf(ended);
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
    this.#sink.add(checkOf(ended, status, clues, status !== 'passed' || this.#sink.listsCases));
  }
}

const countsFailures = ({ failures, errors }: Attributes): boolean => Number(failures) > 0 || Number(errors) > 0;

export const junit: XmlFormat = {
  name: 'junit',
  listsTests: true,
  claims: (root) => root === 'testsuites' || root === 'testsuite',
  open: (sink) => new JUnitReader(sink),
};
