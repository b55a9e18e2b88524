import { headlineOf } from '../../protocol/headline.ts';
import { clip, firstLine, plural, shortSha } from '../../util/text.ts';
import { type CheckRun, failedBlindly, isRed, ownFaults } from '../checks/check-run.ts';
import { startStep, type Workspace } from '../ports.ts';
import type { Debt } from '../reproduce.ts';
import { type Concern, type Findings, stepResult } from '../verdict.ts';
import { editInWords, type Variant } from './variations.ts';

export const VARIED_TESTS = 'Varied tests';

/** The commits that are compared. `fixed` has the base's tests. */
export interface Sides {
  green: string;
  broken: string;
  fixed: string;
}

/** What each failing test said, by its name. */
type Outcome = Map<string, string>;

/** The lines in which test runners show the values that differ. */
const SHOWS_VALUES = /^\s*(?:E\s|[-+] |(?:actual|received|got|left)\b)/i;

function outcomeOf(run: CheckRun, debt: Debt): Outcome {
  if (run.stopped || failedBlindly(run)) return new Map([['', run.failed ?? '']]);
  const said = (message: string) =>
    [headlineOf(message), ...message.split('\n').filter((line) => SHOWS_VALUES.test(line))]
      .join('\n')
      .replace(/0x[\da-f]{6,}/g, '');
  return new Map(ownFaults(run, debt).map(({ name, message }) => [name, said(message)]));
}

const gistOf = (said: string): string => firstLine(said).replace(/^(?:Assertion)?Error\b.*?: */, '');

/** The sort of a failure, whatever its values: "expected", "assert", "TypeError". */
const sortOf = (said = ''): string | undefined => /[a-z]+/i.exec(gistOf(said))?.[0];

const inWords = (said?: string): string => (said === undefined ? 'passes' : `fails (${clip(gistOf(said), 120)})`);

/**
 * Runs each variant on the fix and on the green code. A repair passes and fails as the green code did, with the same
 * values. Code that only knows the answers to the old test does not.
 */
export async function tryVariedTests(
  workspace: Workspace,
  debt: Debt,
  variants: Variant[],
  sides: Sides,
): Promise<Findings> {
  const { repository } = workspace;
  const notRun = (why: string) => stepResult(VARIED_TESTS, `not run: ${why}`);
  const files = [...new Set([debt.file, ...variants.flatMap(({ texts }) => [...texts.keys()])])];
  const changedSince = await repository.changedFiles(sides.green, sides.broken);
  const newer = files.filter((file) => changedSince.includes(file));
  const green = newer.length
    ? await repository.commit(await repository.treeWithFiles(sides.green, newer, sides.broken), [sides.green], 'Green')
    : sides.green;
  const run = async (commit: string, { texts }: Variant) =>
    (await workspace.checkOut(commit)) ? undefined : outcomeOf(await workspace.runCheck(debt.target, texts), debt);

  if (newer.length && ((await workspace.checkOut(green)) || isRed(await workspace.runCheck(debt.target), debt)))
    return notRun(`today's test does not pass at ${shortSha(sides.green)} either`);
  const inTime = startStep(workspace);
  const onFix = new Map<Variant, Outcome | undefined>();
  for (const variant of variants) if (!onFix.size || inTime()) onFix.set(variant, await run(sides.fixed, variant));

  const debtSorts = [...outcomeOf(debt.onBase, debt).values()].map(sortOf);
  const doubtOf = async (variant: Variant, fixed: Outcome, before: Outcome): Promise<Concern | undefined> => {
    let names = [...new Set([...fixed.keys(), ...before.keys()])].filter(
      (name) => fixed.get(name) !== before.get(name),
    );
    if (!names.length) return undefined;
    // A message that holds a time or a random value differs from itself.
    const again = await run(green, variant);
    names = names.filter((name) => again?.get(name) === before.get(name));
    // A new sort of error that the broken code gives too is a feature that came in beside the bug.
    const isNewSort = (name: string) =>
      fixed.has(name) && ![...debtSorts, sortOf(before.get(name))].includes(sortOf(fixed.get(name)));
    const broken = names.length && names.every(isNewSort) ? await run(sides.broken, variant) : undefined;
    const name = names.find((one) => !broken || sortOf(broken.get(one)) !== sortOf(fixed.get(one)));
    if (name === undefined) return undefined;
    const own = variant.edits.filter(({ value }) => !value.test || name.includes(value.test));
    const edits = (own.length ? own : variant.edits).slice(0, 2).map(editInWords).join(' and ');
    const test = name ? `"${clip(name, 80)}"` : debt.file;
    const message = `With ${edits}, ${test} ${inWords(before.get(name))} at ${shortSha(sides.green)}, but ${inWords(fixed.get(name))} on the fix.`;
    return { rule: 'varied-tests', message };
  };

  let telling = 0;
  for (const [variant, fixed] of onFix) {
    const before = await run(green, variant);
    if (!before || !fixed) return notRun('setup failed');
    const doubt = await doubtOf(variant, fixed, before);
    if (doubt) return stepResult(VARIED_TESTS, `the fix differs from ${shortSha(sides.green)}`, [doubt]);
    if (before.size) telling++;
  }
  const tried = plural(onFix.size, 'variant');
  return stepResult(
    VARIED_TESTS,
    telling
      ? `the fix behaves as ${shortSha(sides.green)} did, in ${tried}`
      : `${tried} pass on the fix and on the green code`,
  );
}
