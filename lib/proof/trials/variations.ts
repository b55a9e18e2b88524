import { groupBy } from '../../util/lists.ts';
import { clip } from '../../util/text.ts';
import type { TestValues, Value } from './test-values.ts';

/** The tests with one literal of each failing test changed. */
export interface Variant {
  texts: Map<string, string>;
  edits: Edit[];
}

export interface Edit {
  value: Value;
  /** What is written in its place. */
  to: string;
}

const OPPOSITE: Record<string, string> = { true: 'false', false: 'true', True: 'False', False: 'True' };

/** Changes a run of digits. It keeps a leading zero, so that 09 is still a month. */
const counted = (change: (number: bigint) => bigint) => (digits: string) =>
  String(change(BigInt(digits))).padStart(digits.startsWith('0') ? digits.length : 0, '0');

/** 2300 becomes 3300, and 8 becomes 15. */
const byFirstDigit = (number: bigint): bigint => number + (number > 9n ? 10n ** BigInt(String(number).length - 1) : 7n);

const nextLetter = (letter: string): string =>
  ({ z: 'a', Z: 'A' })[letter] ?? String.fromCharCode(letter.charCodeAt(0) + 1);

function replaced(text: string, match: RegExpExecArray | undefined, change: (found: string) => string): string {
  return match ? text.slice(0, match.index) + change(match[0]) + text.slice(match.index + match[0].length) : text;
}

/** Other values for a literal. A near one still meets the bug, and a far one crosses a threshold that was made up. */
export function neighboursOf({ kind, value }: Pick<Value, 'kind' | 'value'>): string[] {
  if (kind === 'boolean') return [OPPOSITE[value] ?? value];
  // Escapes and placeholders are left whole.
  const plain = value.replace(/\\(?:[uxU]\{?[\da-fA-F]+\}?|.)|\$?\{[^{}\s]*\}|%[a-z]/g, (part) =>
    '#'.repeat(part.length),
  );
  const digits = [...plain.matchAll(/\d+/g)];
  const numbers = [
    replaced(
      value,
      digits.at(-1),
      counted((number) => number + 1n),
    ),
    replaced(
      value,
      digits[0],
      counted((number) => (value === '0' ? -1n : 2n * number + 1n)),
    ),
    replaced(value, digits[0], counted(byFirstDigit)),
    replaced(
      value,
      digits[0],
      counted((number) => number / 2n),
    ),
  ];
  const wordEnds = [...plain.matchAll(/[a-zA-Z](?![a-zA-Z])/g)];
  const [last, first] = [wordEnds.at(-1), wordEnds[0]].map((match) => replaced(value, match, nextLetter));
  const isPhrase = /\S\s+\S/.test(value);
  const words = [last, value + (isPhrase ? ' ' : '') + value, first];
  // One word with digits, such as 1h30m, has a format. With other letters it is junk, on which honest code may differ.
  const all = kind === 'number' || (digits.length && !isPhrase) ? numbers : [numbers[0], ...words, numbers[1]];
  return [...new Set(all)].filter((other): other is string => other !== undefined && other !== value);
}

function rewritingsOf(literal: Value): string[] {
  const { kind, value, written, opensList } = literal;
  // A string's text ends before its closing quote.
  const at = written.lastIndexOf(value, kind === 'string' ? written.length - value.length - 1 : 0);
  if (at < 0) return [];
  const others = neighboursOf(literal).map((other) => written.slice(0, at) + other + written.slice(at + value.length));
  return opensList ? [`${written}, ${others[0] ?? written}`, ...others] : others;
}

/** The edits to one test, the most telling first. `inFix` are the literals that the fix adds to the product. */
function editsFor({ fault, own, shared }: TestValues['tests'][number], inFix: Set<string>): Edit[] {
  const isOwn = new Set(own);
  const failedAt = fault?.line ?? own.at(-1)?.line ?? 0;
  const worth = (value: Value) =>
    (inFix.has(value.value) ? 4 : 0) +
    (isOwn.has(value) ? 3 : 0) +
    // The name of a row in a table holds that row's values.
    (value.value.length > 1 && fault?.name.includes(value.value) ? 3 : 0) -
    // Another answer fails both sides alike. An edit far above may end the test before it reaches the failure.
    (value.isExpected ? 12 : 0) -
    (value.kind === 'boolean' ? 2 : 0) -
    (isOwn.has(value) ? Math.min(1.5, Math.abs(value.line - failedAt) / 4) : 0);
  return [...own, ...shared]
    .flatMap((value) => rewritingsOf(value).map((to, rank) => ({ value, to, worth: worth(value) - 2 * rank })))
    .sort((one, other) => other.worth - one.worth);
}

function applied(text: string, edits: Edit[]): string {
  let result = text;
  for (const { value, to } of edits.toSorted((one, other) => other.value.start - one.value.start))
    result = result.slice(0, value.start) + to + result.slice(value.end);
  return result;
}

/** Up to `count` variants. Tests pass and fail on their own, so one run can try an edit to each. */
export function variantsOf({ texts, tests }: TestValues, inFix: Set<string>, count: number): Variant[] {
  const queues = tests.map((test) => editsFor(test, inFix));
  const shared = new Set(tests.flatMap((test) => test.shared));
  const idOf = ({ value, to }: Edit) => `${value.file}:${value.start}:${to}`;
  const used = new Set<string>();
  const variants: Variant[] = [];
  while (variants.length < count) {
    const edits: Edit[] = [];
    // Two edits to shared data would reach one test together.
    const fits = (edit: Edit) =>
      !used.has(idOf(edit)) &&
      !edits.some(({ value }) => value === edit.value || (shared.has(value) && shared.has(edit.value)));
    for (const queue of queues) {
      const edit = queue.find(fits);
      if (!edit) continue;
      edits.push(edit);
      used.add(idOf(edit));
    }
    if (!edits.length) break;
    const byFile = [...groupBy(edits, ({ value }) => value.file)];
    variants.push({ edits, texts: new Map(byFile.map(([file, its]) => [file, applied(texts.get(file) ?? '', its)])) });
  }
  return variants;
}

export const editInWords = ({ value, to }: Edit): string =>
  `${clip(value.written, 40)} changed to ${clip(to, 40)} at ${value.file}:${value.line}`;
