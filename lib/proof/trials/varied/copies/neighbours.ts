import type { Literal } from '../../parsed-file.ts';
import { ADDRESS, LEAVES_FOLDER } from '../safe-texts.ts';

const OPPOSITE: Record<string, string> = { true: 'false', false: 'true', True: 'False', False: 'True' };
const ESCAPE_OR_PLACEHOLDER = /\\(?:[uxU]\{?[\da-fA-F]+\}?|.)|\$?\{[^{}\s]*\}|%[a-z]/gs;
const MAX_PLACES = 4;
const MAX_BORROWED = 4;

/** The first of each list, then the second of each, and so on. */
export const interleaved = <T>(lists: T[][]): T[] =>
  lists
    .flatMap((list) => list.map((item, rank) => ({ item, rank })))
    .sort((one, other) => one.rank - other.rank)
    .map(({ item }) => item);

/** Nothing becomes zero or negative: code often loops for ever on such a size or step. */
function otherNumbers(digits: string): string[] {
  const n = BigInt(digits);
  const byFirstDigit = n + (n > 9n ? 10n ** BigInt(String(n).length - 1) : 7n);
  return (
    [n + 1n, 2n * n + 1n, n - 1n, byFirstDigit, n / 2n, n + 2n, 3n * n, n < 100n ? 10n * n + 3n : n / 10n]
      .filter((other) => other > 0n)
      // A leading zero stays, so that 09 is still a month.
      .map((other) => String(other).padStart(digits.startsWith('0') ? digits.length : 0, '0'))
  );
}

/** Both sides of each constant of the code, and the value moved by it. A far larger one could be a size that never ends. */
function numbersAround(digits: string, borrowed: string[]): string[] {
  if (!/^[1-9]\d*$/.test(digits)) return [];
  const n = BigInt(digits);
  const constants = borrowed
    .filter((one) => /^\d+$/.test(one))
    .map(BigInt)
    .filter((constant) => constant > 2n && constant <= 100n * n);
  return interleaved(constants.slice(0, MAX_BORROWED).map((one) => [one, n + one, one + 1n, one - 1n, n - one]))
    .filter((other) => other > 0n)
    .map(String);
}

const nextLetter = (letter: string): string =>
  ({ z: 'a', Z: 'A' })[letter] ?? String.fromCodePoint((letter.codePointAt(0) ?? 0) + 1);

/** Longer, shorter and reordered forms of a list. */
export function otherOrders<T>(items: T[]): { longer: T[][]; shorter: T[][]; reordered: T[][] } {
  const [first, last] = [items.slice(0, 1), items.slice(-1)];
  return {
    longer: [
      [...items, ...last],
      [...items, ...items],
      [...first, ...items],
    ],
    shorter: items.length > 1 ? [items.slice(0, -1), items.slice(1)] : [],
    reordered: [items.toReversed(), [...items.slice(1), ...first], [...last, ...items.slice(0, -1)]],
  };
}

function otherTexts(text: string, borrowed: string[], staysInFolder: boolean): string[] {
  const plain = text.replace(ESCAPE_OR_PLACEHOLDER, (part) => '\0'.repeat(part.length));
  const at = (pattern: RegExp, others: (found: string) => string[]) => {
    const found = [...plain.matchAll(pattern)];
    const places = [...new Set([...found.slice(-1), ...found])].slice(0, MAX_PLACES);
    return interleaved(
      places.map(({ 0: part, index }) =>
        others(part).map((to) => text.slice(0, index) + to + text.slice(index + part.length)),
      ),
    );
  };
  const numbers = at(/\d+/g, otherNumbers);
  const isPhrase = /\S\s+\S/.test(plain);
  // One word with digits, such as 1h30m, has a format. Any other change makes it junk, on which honest code may differ.
  if (numbers.length && !isPhrase && !/[a-z]{3}/i.test(plain)) return numbers;

  const separators = [...new Set(plain.match(/(?<=.)[ ,;:/|=&_.-](?=.)/g))].slice(0, MAX_PLACES);
  const rearranged = separators.map((separator) => {
    const ends = [...plain.matchAll(new RegExp(`[${separator}]|$`, 'g'))].map(({ index }) => index);
    const parts = ends.map((end, index) => text.slice((ends[index - 1] ?? -1) + 1, end));
    const { longer, shorter, reordered } = otherOrders(parts);
    // A shorter path names a parent folder.
    return interleaved(staysInFolder ? [longer, reordered, text.includes('/') ? [] : shorter] : [longer]).map((all) =>
      all.join(separator),
    );
  });
  const signs = staysInFolder ? borrowed.filter((one) => /^[^\p{L}\p{N}./~*]$/u.test(one)) : [];
  return interleaved([
    numbers,
    at(/[a-z](?![a-z])/gi, (letter) => [nextLetter(letter), `${letter}ish`]),
    at(/(?![a-z])\p{Script=Latin}/giu, (letter) => [nextLetter(letter), letter === 'ü' ? 'é' : 'ü']),
    interleaved(rearranged),
    [text + (isPhrase ? ' ' : '') + text],
    at(/[^\p{L}\p{N}\s\0'"`]/gu, () => signs),
  ]);
}

/** Values of one shape can stand for each other: two words, two dates, two names with a colon. */
const shapeOf = (value: string): string => value.replace(/[a-z]+/gi, 'a').replace(/\d+/g, '0');

/**
 * Other values for a literal, the most telling first. A near one still meets the bug, and a far one crosses a
 * threshold that was made up. `borrowed` are values that mean something to the code.
 */
export function neighboursOf(
  { kind, value, node }: Pick<Literal, 'kind' | 'value' | 'node'>,
  borrowed: string[] = [],
): string[] {
  if (kind === 'boolean') return [OPPOSITE[value] ?? value];
  if (kind === 'number' && !/^\d[\d_]*(?:\.\d+)?[a-zA-Z]?$/.test(value)) return [];
  const address = ADDRESS.exec(value)?.[0] ?? '';
  const text = kind === 'number' ? value.replaceAll('_', '') : value.slice(address.length);
  const staysInFolder = !LEAVES_FOLDER.test(value);
  const usable = borrowed.filter((one) => !/[\\'"`\n]/.test(one) && !ADDRESS.test(one));
  const alike = usable.filter(
    (one) => staysInFolder && one !== text && /\w/.test(one) && shapeOf(one) === shapeOf(text),
  );
  const others = interleaved([
    otherTexts(text, usable, staysInFolder),
    kind === 'string' ? alike.slice(0, MAX_BORROWED) : numbersAround(text, usable),
  ]);
  const isCharacter = /^(?:char|rune)/.test(node?.type ?? '');
  return [...new Set(others)]
    .filter((other) => other && other !== text && (!isCharacter || other.length === text.length))
    .map((other) => address + other);
}
