import { withoutColour } from '../../../util/text.ts';
import { type Clues, lineNumber, type Result, type Status } from '../../format.ts';
import { isTestFileName } from '../../locate/paths.ts';
import { attribute } from '../../syntax/xml.ts';
import { goBuildErrors, goBuildFailed, goCrashed, goMessage } from '../go-output.ts';
import { type Case, JEST_LOAD_FAILURE, type Suite } from './case.ts';
import { messageOf, nameOf } from './wording.ts';

const FAILED = new Set(['fail', 'failed', 'failure', 'error']);
const NOT_RUN = new Set(['notrun', 'disabled', 'skipped', 'suppressed']);
/** A suite called "unit" or "api" says nothing of api.py. */
const LABEL = /^[a-z]+$/;
const ESLINT_WARNING = /^line \d+, col \d+, Warning - /;
const PYTEST_TEARDOWN = /^(?:failed on teardown with|test teardown failure)/;
const GO_TEST = /^(?:Test|Example|Fuzz|Benchmark)(?![a-z])/;
const GO_PACKAGE_FAULT = /^(?:\[(?:build|setup) failed\]|TestMain|Failure)$/;
const IMPORT_PATH = /^[\w.~-]+(?:\/[\w.~-]+)*\/[\w~-]+(?:\.v\d+)?$/;

export function statusOf({ attributes: { status = '', result = '' }, faults, skip }: Case, succeeded: boolean): Status {
  // node:test writes a failure inside a test that is marked as still to do.
  if (skip?.type === 'todo') return 'skipped';
  // Linters write warnings as failures.
  if (faults.length && faults.every(({ type, text }) => ESLINT_WARNING.test(text) || (succeeded && type === 'warning')))
    return 'passed';
  if (faults.length || FAILED.has(status)) return 'failed';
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
  return isTestFileName(name === classname && name === suite.attributes.name ? name.replaceAll(' ', '_') : name);
}

export function cluesOf(test: Case): Clues {
  const { attributes, suite, faults } = test;
  const classname = attribute(attributes, 'classname') ?? attribute(attributes, 'class');
  const names = [classname];
  if (standsForFile(test)) {
    const name = attribute(attributes, 'name');
    names.unshift(classname && `${classname}.${name}`, name);
  }
  for (let around: Suite | undefined = suite; around; around = around.parent)
    if (!LABEL.test(around.name ?? '')) names.push(around.name);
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
    rust: suite.nextest && classname ? { binary: classname, test: attribute(attributes, 'name') ?? '' } : undefined,
    trace: faults.length ? withoutColour([test.output, ...frames].join('\n')) : undefined,
  };
}

export function resultOf(test: Case, status: Status, clues: Clues, named: boolean): Result {
  const { attributes, faults } = test;
  const result: Result = { kind: 'test', status, clues };
  if (!named) return result;
  if (clues.go) {
    result.name = clues.go.test ? attribute(attributes, 'name') : clues.go.importPath;
    result.wholeFile = !clues.go.test;
    if (status !== 'failed') return result;
    const output = faults[0]?.text ?? '';
    const unbuilt = goBuildFailed(attributes.name + output);
    const message = goMessage(output) || faults[0]?.message;
    return { ...result, kind: unbuilt ? 'build' : 'test', message, crashed: result.wholeFile || goCrashed(output) };
  }
  result.name = nameOf(test);
  result.wholeFile = standsForFile(test);
  if (status === 'failed') {
    result.message = messageOf(test);
    result.line = lineNumber(attributes.line);
  }
  return result;
}

/** Whether a second case by the same name in one suite is the same test again, and not another test of that name. */
export function repeatsAreRetries({ attributes, suite, faults }: Case, clues: Clues, succeeded: boolean): boolean {
  // pytest follows a failure with a second case for an error in its teardown, which is another failure.
  if (PYTEST_TEARDOWN.test(faults[0]?.message ?? '')) return false;
  // gotestsum repeats a test that it ran again. go-junit-report, which names the host, repeats only under -count.
  if (clues.go) return !suite.attributes.hostname;
  // Gradle writes each attempt, and a JUnit 5 method with no parameters has no namesake.
  return succeeded || suite.pytest === true || /^\w+\(\)$/.test(attributes.name ?? '');
}

/** A Go package that did not build is one case, however many errors it has. */
export function buildErrorsOf({ faults }: Case, result: Result): Result[] {
  const errors = goBuildErrors(faults[0]?.text ?? '');
  const clues = (trace: string) => ({ go: result.clues.go, trace });
  return errors.length
    ? errors.map((error) => ({ ...result, clues: clues(error), message: goMessage(error), attemptOf: undefined }))
    : [result];
}
