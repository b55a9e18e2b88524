import { headlineOf } from '../../../protocol/headline.ts';
import { groupBy } from '../../../util/lists.ts';
import { clip, firstLine } from '../../../util/text.ts';
import { type CheckRun, failedBlindly, ownFaults, realTests } from '../../checks/check-run.ts';
import type { Debt } from '../../reproduce.ts';

/** What each test said, by its name. One that passed said nothing. */
export type Outcomes = Map<string, string>;

/** The lines in which test runners show the values that differ. */
const SHOWS_VALUES = /^\s*(?:E\s|[-+] |(?:actual|received|got|left)\b)/i;

/** What languages say where code meets an input that it was never written for. */
const CRASH =
  /\b(?:(?:Type|Key|Index|Attribute|Name|Reference|ZeroDivision|Recursion|Overflow|FileNotFound)Error|NullPointer\w+|\w*OutOfBounds\w+|NaN|ENOENT)\b|runtime error|Cannot (?:read|set|destructure) |is not (?:a function|iterable|defined)|invalid literal|could not convert|values to unpack|Invalid (?:time value|array length)|call stack size/;

/** The lines are sorted, since some runners list the differences in the order of a set. */
const saidIn = (message: string): string =>
  [
    headlineOf(message),
    ...message
      .split('\n')
      .filter((line) => SHOWS_VALUES.test(line))
      .sort(),
  ]
    .join('\n')
    .replace(/0x[\da-f]{6,}/gi, '');

/** The name under which a run that reports no test says how it ended. */
export const WHOLE_FILE = '';

/** Undefined where the run was stopped. */
export function outcomesOf(run: CheckRun, debt: Debt): Outcomes | undefined {
  if (run.stopped) return undefined;
  if (failedBlindly(run) || !realTests(run).length)
    return new Map([[WHOLE_FILE, saidIn(run.faults[0]?.message ?? run.failed ?? '')]]);
  // An error is put down to the file that threw it, which may be a helper.
  const faults = run.target.file ? run.faults : ownFaults(run, debt);
  const results = [
    ...faults
      .filter(({ wholeFile }) => !wholeFile)
      .map(({ name, message }) => ({ name, said: saidIn(message) || 'fails' })),
    ...run.passed.filter(({ file }) => run.target.file || file === debt.file).map(({ name }) => ({ name, said: '' })),
  ];
  // The rows of a table may share a name.
  return new Map(
    [...groupBy(results, ({ name }) => name)].flatMap(([name, same]) =>
      same.map(({ said }, index): [string, string] => [index ? `${name} (${index + 1})` : name, said]),
    ),
  );
}

/** What a test said, or else the file that did not get as far as running it. */
export const saidBy = (name: string, outcomes?: Outcomes): string | undefined =>
  outcomes?.get(name) ?? outcomes?.get(WHOLE_FILE);

/** The names of the tests that fail. */
export const failuresIn = (outcomes?: Outcomes): string[] =>
  [...(outcomes ?? [])].flatMap(([name, said]) => (said ? [name] : []));

export const isCrash = (said = ''): boolean => CRASH.test(said);

const gistOf = (said: string): string => firstLine(said).replace(/^(?:Assertion)?Error\b.*?: */, '');

/** The sort of a failure, whatever its values: "expected", "assert", "TypeError". */
export const sortOf = (said = ''): string | undefined => /[a-z]+/i.exec(gistOf(said))?.[0];

/** Where two failures start alike, it shows the first line that `other` lacks. */
export function outcomeInWords(said = '', other = ''): string {
  const own = said.split('\n').find((line) => !other.split('\n').includes(line)) ?? said;
  return said ? `fails (${clip(gistOf(own.trim()), 120)})` : 'passes';
}
