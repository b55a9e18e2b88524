import { isLiteral } from '../syntax/source.ts';
import type { Assertion } from './inventory.ts';
import { Strength } from './strength.ts';

const SEARCHES =
  /\b(?:contains?|containing|includes?|in|match(?:es)?|regexp?|throw(?: error)?|raises|warns|(?:starts|ends) ?with)$/;
const SEARCHING_CALL = /(?:contain\w*|includes|match\w*|(?:starts|ends)_?with) [(=]$/i;
const REGEX = /^\/(.*)\/[a-z]*$/s;
/** From narrow to broad. Any other class is narrower than these. */
const BROAD_CLASSES = ['RuntimeException', 'Error', 'Exception', 'BaseException', 'Throwable', 'Object', 'object'];
const ROUNDED = [
  /^(?:\w+ \. )?(?:round|floor|ceil|trunc) \( (?<value>.+?)(?: (?<digits>\d))? \)$/i,
  /^(?:Number \( )?(?<value>.+) \. (?:toFixed|round|floor|ceil|trunc) \((?: (?<digits>\d))? \)(?: \))?$/,
];

/** The tokens that an edit swaps, where the assertion keeps its shape. `lead` is what precedes one in its operand. */
function swaps(old: Assertion, now: Assertion) {
  const shape = ({ verb, tokens }: Assertion) => [verb, ...tokens.map(({ length }) => length)].join();
  if (shape(old) !== shape(now)) return [];
  return now.tokens.flatMap((tokens, operand) =>
    tokens.flatMap((is, index) => {
      const was = old.tokens[operand]?.[index] ?? is;
      return was === is ? [] : { was, is, lead: tokens.slice(Math.max(0, index - 2), index).join(' ') };
    }),
  );
}

/** A text or pattern that is searched for, cut down to a part of itself. */
export function isShortened(old: Assertion, now: Assertion): boolean {
  const [swap, other] = swaps(old, now);
  if (!swap || other || old.strength < Strength.part || swap.was[0] !== '"' || swap.is[0] !== '"') return false;
  const isSearch = swap.lead ? SEARCHING_CALL.test(swap.lead) : SEARCHES.test(now.verb);
  if (!isSearch && !(now.verb === 'throws' && REGEX.test(swap.is.slice(1)))) return false;
  const [whole = '', part = ''] = [swap.was, swap.is].map((token) => token.slice(1).replace(REGEX, '$1'));
  const dropped = whole.replace(part, '');
  // Fewer alternatives match less, and punctuation alone is a reworded message.
  return dropped !== whole && !dropped.includes('|') && /[\p{L}\p{N}^$]/u.test(dropped);
}

export function isBroaderClass(old: Assertion, now: Assertion): boolean {
  return (
    !now.negated &&
    /instance/.test(now.verb) &&
    swaps(old, now).some(({ was, is }) => BROAD_CLASSES.indexOf(is) > BROAD_CLASSES.indexOf(was))
  );
}

function subjectOf({ operands, tokens }: Assertion) {
  const subject = operands.find((_, index) => !tokens[index]?.every((token) => isLiteral(token) || token === '-'));
  const groups = ROUNDED.map((pattern) => pattern.exec(subject ?? '')).find(Boolean)?.groups;
  return { value: groups?.value ?? subject, error: groups ? 10 ** -Number(groups.digits ?? 0) / 2 : 0 };
}

/** How far off the result may be, if the edit rounds it more coarsely than before. */
export function addedRounding(old: Assertion, now: Assertion): number {
  const [was, is] = [subjectOf(old), subjectOf(now)];
  return was.value === is.value && is.error > was.error ? is.error : 0;
}
