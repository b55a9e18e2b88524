import { maskedMessage, nameOf } from '../../core/evidence/identity.ts';
import {
  type CheckRun,
  type Fault,
  failedBlindly,
  inWords,
  ownFaults,
  realTests,
  type Subject,
  type Test,
  testsOf,
} from './check-run.ts';
import { labelOf } from './targets.ts';

/** What is left of `items` once each of `others` has cancelled one that is like it. */
function surplus<T>(items: T[], others: T[], keyOf: (item: T) => string): T[] {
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
export const faultKey = ({ kind, file, name, message }: Fault): string =>
  JSON.stringify([file, name, kind !== 'test' && maskedMessage(message)]);

const withFrames = (fault: Fault): string => [inWords(fault), ...(fault.frames ?? [])].join('\n    ');

/** The failures of `after` that `before` lacks, in words, by a key that is the same in another run. */
export function regressions(before: CheckRun | undefined, after: CheckRun): Map<string, string> {
  const label = labelOf(after.target);
  if (after.stopped) return new Map(before?.stopped ? [] : [[label, `${label} ${after.failed}.`]]);
  // With no run to compare with, the check may simply not apply to this file.
  if (failedBlindly(after))
    return new Map(before && !failedBlindly(before) ? [[label, `${label} ${after.failed}.\n${after.output}`]] : []);
  const added = surplus(after.faults, before?.faults ?? [], faultKey);
  const found = new Map(added.map((fault) => [faultKey(fault), `Newly fails: ${withFrames(fault)}`]));
  if (after.unlisted && before && !before.unlisted && !failedBlindly(before))
    found.set(label, `In ${label}, ${after.unlisted}.\n${after.output}`);
  return found;
}

/** What is left of one file's debt. */
export function leftovers(after: CheckRun, subject: Subject): string[] {
  if (after.stopped || failedBlindly(after))
    return [`${labelOf(after.target)} still fails: it ${after.failed}.\n${after.output}`];
  return ownFaults(after, subject).map((fault) => `Still fails: ${withFrames(fault)}`);
}

/** Stands between a group's name and its test's. */
export const GROUP_SEPARATOR = / [›>] /;

const isInGroup = (name: string, group: string): boolean =>
  name.startsWith(group) && name.slice(group.length).search(GROUP_SEPARATOR) === 0;

/** The tests that failed in CI and that the run skipped, alone or with their group. */
export function skippedOf(run: CheckRun, subject: Subject): string[] {
  const skips = run.skipped.filter(({ file }) => file === null || file === subject.file);
  const ran = new Set(realTests(run).map(({ name }) => name));
  const hides = (name: string) => (skip: Test) => skip.wholeFile || skip.name === name || isInGroup(name, skip.name);
  return subject.failures.map(nameOf).filter((name) => name && !ran.has(name) && skips.some(hides(name)));
}

/** What Mocha, JUnit and Go call a failure around the tests. */
const HOOK = /"(before|after) (all|each)" hook|(^|\W)(initializationError|classMethod|TestMain)$/;

const goneFrom = (before: CheckRun, after: CheckRun): Test[] =>
  surplus(realTests(before), realTests(after), ({ name }) => name);

/** The names of the tests that ran in `before` and not in `after`: skipped, renamed, deleted or never reached. */
export function missingTests(before: CheckRun, after: CheckRun): string[] {
  if (after.stopped || failedBlindly(after)) return [];
  const ran = realTests(after);
  // A failed hook is reported as a test, or under the name of its group, and is gone once it is mended.
  const isHook = (test: Test) =>
    'kind' in test && (HOOK.test(test.name) || ran.some(({ name }) => isInGroup(name, test.name)));
  return goneFrom(before, after).flatMap((test) => (isHook(test) ? [] : test.name));
}

/** Where a crash or a hook hid a file's tests, all that can be asked is that some run now. */
export function stillHidesTests(before: CheckRun, after: CheckRun, subject: Subject, declaresTests: boolean): boolean {
  const crashed = failedBlindly(before) && after.reported && declaresTests;
  const unloaded = ownFaults(before, subject).some(({ kind, wholeFile }) => kind === 'test' && wholeFile);
  const hidden = crashed || unloaded || goneFrom(before, after).length > 0;
  return hidden && !(declaresTests ? realTests(after) : testsOf(after)).length;
}
