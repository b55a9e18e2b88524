import { maskedMessage } from '../core/evidence/identity.ts';
import type { Kind } from '../protocol/failure.ts';
import { clip, firstLine, plural } from '../util/text.ts';
import { labelOf, type Target, takesFile } from './targets.ts';

export interface Test {
  /** Null where the report does not tell. */
  file: string | null;
  name: string;
  /** It stands for a whole file or suite, such as one that failed to load, and is no test of its own. */
  wholeFile?: boolean;
}

export interface Fault extends Test {
  kind: Kind;
  message: string;
}

/** One run of a check. Without a report that can be read, `faults` and `passed` are empty. */
export interface CheckRun {
  target: Target;
  /** How the command went wrong, if it did. */
  failed?: string;
  /** It did not run to its end. */
  stopped: boolean;
  /** It left a report that could be read. */
  reported: boolean;
  faults: Fault[];
  passed: Test[];
  skipped: Test[];
  output: string;
}

/** The command failed, and no report says why. */
export const failedBlindly = (run: CheckRun): boolean => run.failed !== undefined && run.faults.length === 0;

/** The faults in the target's own file. A check of the whole project may find others, which are other debt. */
export const ownFaults = ({ target, faults }: CheckRun, knownNames: string[] = []): Fault[] =>
  faults.filter(({ file, name }) =>
    file === null ? takesFile(target) || knownNames.includes(name) : file === target.file,
  );

/** What is left of `items` once each of `others` has cancelled one that is like it. */
function surplus<T, U>(items: T[], others: U[], keyOf: (item: T | U) => string): T[] {
  const counts = new Map<string, number>();
  for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = keyOf(item);
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    return left <= 0;
  });
}

/** A test that failed before is no news, whatever it says now. */
const faultKey = ({ kind, file, name, message }: Fault): string =>
  JSON.stringify([file, name, kind !== 'test' && maskedMessage(message)]);

export const inWords = ({ file, name, message }: Fault): string =>
  [file, name, clip(firstLine(message), 300)].filter(Boolean).join(': ');

/** The failures of `after` that `before` lacks. */
export function regressions(before: CheckRun | undefined, after: CheckRun): string[] {
  const label = labelOf(after.target);
  if (after.stopped) return [`${label} ${after.failed}.`];
  // With no run to compare with, the check may simply not apply to this file.
  if (failedBlindly(after))
    return before && !failedBlindly(before) ? [`${label} ${after.failed}.\n${after.output}`] : [];
  return surplus(after.faults, before?.faults ?? [], faultKey).map((fault) => `Newly fails: ${inWords(fault)}`);
}

/** What is left of the debt. */
export function leftovers(after: CheckRun, knownNames: string[]): string[] {
  if (failedBlindly(after)) return [`${labelOf(after.target)} still fails: it ${after.failed}.\n${after.output}`];
  return ownFaults(after, knownNames).map((fault) => `Still fails: ${inWords(fault)}`);
}

const testsOf = ({ passed, faults }: CheckRun): Test[] => [...passed, ...faults.filter(({ kind }) => kind === 'test')];

export const runsTests = (run: CheckRun): boolean => testsOf(run).length > 0;

export const realTests = (run: CheckRun): Test[] => testsOf(run).filter(({ wholeFile }) => !wholeFile);

/** Stands between a group's name and its test's. */
export const GROUP_SEPARATOR = / [›>] /;

const isInGroup = (name: string, group: string): boolean =>
  name.startsWith(group) && name.slice(group.length).search(GROUP_SEPARATOR) === 0;

/** Those of `names` that the run skipped, alone or with their group. */
export function skippedOf(run: CheckRun, names: string[]): string[] {
  const skips = run.skipped.filter(({ file }) => file === null || file === run.target.file);
  const ran = new Set(realTests(run).map(({ name }) => name));
  const hides = (name: string) => (skip: Test) => skip.wholeFile || skip.name === name || isInGroup(name, skip.name);
  return names.filter((name) => name && !ran.has(name) && skips.some(hides(name)));
}

/** What Mocha, JUnit and Go call a failure around the tests. */
const HOOK = /"(before|after) (all|each)" hook|(^|\W)(initializationError|classMethod|TestMain)$/;

/** The tests that ran in `before` and not in `after`: skipped, renamed, deleted or never reached. */
export function missingTests(before: CheckRun, after: CheckRun, declaresTests: boolean): string[] {
  if (after.stopped || failedBlindly(after)) return [];
  const ran = realTests(after);
  // A failed hook is reported as a test, or under the name of its group, and is gone once it is mended.
  const isHook = (test: Test) =>
    'kind' in test && (HOOK.test(test.name) || ran.some(({ name }) => isInGroup(name, test.name)));
  const gone = surplus(realTests(before), ran, ({ name }) => name);
  const missing = gone.filter((test) => !isHook(test));
  if (missing.length) return missing.map(({ name }) => `The test "${name}" no longer runs.`);

  // Where a crash or a hook hid the tests, all that can be asked is that some run now.
  const crashed = failedBlindly(before) && after.reported && declaresTests;
  const hidden =
    crashed || gone.length > 0 || ownFaults(before).some(({ kind, wholeFile }) => kind === 'test' && wholeFile);
  return hidden && !(declaresTests ? ran : testsOf(after)).length ? [`No test of ${after.target.file} ran.`] : [];
}

export function summaryOf(run: CheckRun): string {
  const { faults, passed, failed } = run;
  const counts = runsTests(run) ? `${faults.length} failed, ${passed.length} passed` : plural(faults.length, 'error');
  return faults.length || passed.length ? counts : (failed ?? 'passed');
}
