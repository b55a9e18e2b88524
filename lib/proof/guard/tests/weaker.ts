import type { Assertion } from './assertion.ts';
import { BOUND, isFirm, Strength, strengthOf, toleranceOf } from './strength.ts';

/** An exact comparison may gain this much tolerance, which is the usual cure for rounding. */
const ROUNDING = 0.01;
const MILLISECONDS: Record<string, number> = { Microsecond: 0.001, Millisecond: 1, Second: 1000, Minute: 60_000 };
const SEARCHES = /\b(?:contain\w*|includes?|in|match(?:es)?|regexp?|throws?|raises|warns|(?:starts|ends) ?with)\b/;
const BROAD_CLASS = /(?<![\w"])(?:(?:Runtime|Base)?Exception|Error|Throwable|[oO]bject)(?: \. class)?$/m;
/** A list, or one place in a list. */
const ORDERED = /^(?:[[(]|\w+ \. (?:of|asList) \()|\[ \d+ \]$/;
const YES_OR_NO = /\n(?:true|false|None|\[ \])$|\n.*\b(?:empty|null|none|nil)\n|\b(?:len|length|size)\b.*\n0$/im;

/** The value of a number, or of a product such as `5 * time.Second`. */
const amountOf = (operand = '') =>
  operand
    .replace(/time \. |_|(?<=^-) |(?<=\d)[Lf]\b/g, '')
    .split(' * ')
    .reduce((product, factor) => product * (MILLISECONDS[factor] ?? Number(factor)), 1);

const keepsValues = (old: Assertion, now: Assertion) => old.values.every((value) => now.values.includes(value));
const isSameCheck = (old: Assertion, now: Assertion) => old.verb === now.verb && old.negated === now.negated;

/** A firm check that became a bound, or a bound that moved outward. */
function isLooserBound(old: Assertion, now: Assertion): boolean {
  const bound = BOUND.exec(now.verb);
  if (!bound || strengthOf(now) > Strength.part) return false;
  if (!BOUND.test(old.verb)) return strengthOf(old) >= Strength.part;
  const shift = amountOf(now.operands[1]) - amountOf(old.operands[1]);
  return old.verb === now.verb && old.subject === now.subject && (bound.groups?.lower ? shift < 0 : shift > 0);
}

/** A partial match with fewer fields, or a check of one field in place of the whole. */
function hasFewerFields(old: Assertion, now: Assertion): boolean {
  const isPartial = now.subject === old.subject && strengthOf(now) === Strength.part && !now.negated;
  const isOneField = old.operands.some((operand) => operand[0] === '{') && now.subject.startsWith(`${old.subject} `);
  return (isPartial || isOneField) && now.values.length > 0 && keepsValues(now, old) && !keepsValues(old, now);
}

/** A text or a pattern that is searched for, cut down to a part of itself. */
function isShortened(old: Assertion, now: Assertion): boolean {
  const at = old.values.findIndex((value, index) => value !== now.values[index]);
  const [was = '', is = ''] = [old.values[at], now.values[at]];
  const isOnlyEdit = was[0] === '"' && old.key.replace(was, () => is) === now.key;
  if (!isOnlyEdit || now.negated || !SEARCHES.test(now.verb)) return false;
  const [whole = '', part = ''] = [was, is].map((text) => text.slice(1).replace(/^\/(.*)\/[a-z]*$/s, '$1'));
  const dropped = whole.replace(part, '');
  // Fewer alternatives match less, and punctuation alone is a reworded message.
  return dropped !== whole && !dropped.includes('|') && /[\p{L}\p{N}^$]/u.test(dropped);
}

const isBroaderClass = (old: Assertion, now: Assertion) =>
  isSameCheck(old, now) && !now.negated && BROAD_CLASS.test(now.key) && !BROAD_CLASS.test(old.key);

/** Whether an assertion of a weaker sort may still say all that the old one said. */
function isOtherWording(old: Assertion, now: Assertion): boolean {
  // Linters ask for `assert done` in place of `assert done == True`, and for `is_empty()` in place of a length of 0.
  if (YES_OR_NO.test(old.key) && /^(?:(?:is )?(?:some|ok))?$/.test(now.verb)) return true;
  if (old.verb === '' && now.verb === 'equal' && now.operands.includes('0')) return true;
  // `assertTrue(a.equals(b))` made `assertFalse` expects another answer, and no less.
  if (old.verb === now.verb && old.negated !== now.negated && old.operands.length === 1) return true;
  if (!isFirm(now)) return false;
  // `assertTrue(a.similar(b))` may be as firm as `assertEquals(a, b)`. Only the function knows.
  if (now.verb === '') return !old.operands.includes(now.subject);
  if (old.subject ? !now.subject.includes(old.subject) : old.verb !== now.verb) return true;
  if (toleranceOf(old) !== undefined && /between|within|range/.test(now.verb)) return true;
  const isUnordered = old.operands.some((operand) => ORDERED.test(operand));
  // A wildcard for a new field, such as a generated id, leaves the old fields as exact as they were.
  const gainsField = isSameCheck(old, now) && old.key.includes(':') && !now.key.includes('Containing (');
  return (isUnordered || gainsField) && old.values.length > 0 && keepsValues(old, now);
}

/** Whether an edit certainly lets an assertion accept more. */
export function isWeaker(old: Assertion, now: Assertion): boolean {
  if ((toleranceOf(now) ?? 0) > (toleranceOf(old) ?? ROUNDING)) return true;
  if ([isLooserBound, hasFewerFields, isShortened, isBroaderClass].some((loosens) => loosens(old, now))) return true;
  // How much a helper pinned down is not known.
  const had = old.verb.startsWith('helper') ? Strength.truth : strengthOf(old);
  return strengthOf(now) < had && !isOtherWording(old, now);
}
