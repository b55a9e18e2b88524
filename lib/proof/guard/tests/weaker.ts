import { addedRounding, isBroaderClass, isShortened } from './blurred.ts';
import type { Assertion } from './inventory.ts';
import { wordsOf } from './resemblance.ts';
import { BOUND, Strength } from './strength.ts';

/** An exact comparison may gain this much tolerance, which is the usual cure for rounding. */
const ROUNDING = 0.01;
const SOME_FIELDS = /\b(?:match object|subset|partial)\b/;

const expectedBy = ({ operands }: Assertion) => operands.slice(1).join(' ');

/** Whether `whole` has all the tokens of `part`, in order, and more. */
function extendsTokens(whole: string, part: string): boolean {
  const tokens = part.split(' ');
  const found = whole.split(' ').reduce((count, token) => count + Number(token === tokens[count]), 0);
  return whole !== part && found === tokens.length;
}

const MILLISECONDS: Record<string, number> = { Microsecond: 0.001, Millisecond: 1, Second: 1000, Minute: 60_000 };

/** The value of a number, or of a product such as `5 * time.Second`. */
const amountOf = (operand = '') =>
  operand
    .replace(/time \. |_|(?<=^-) |(?<=\d)[Lf]\b/g, '')
    .split(' * ')
    .reduce((product, factor) => product * (MILLISECONDS[factor] ?? Number(factor)), 1);

/** An exact size that became a bound, or a bound that moved outward. */
function isLooserBound(old: Assertion, now: Assertion): boolean {
  const bound = BOUND.exec(now.verb);
  if (!bound || now.strength > Strength.part) return false;
  if (!BOUND.test(old.verb)) return old.strength >= Strength.part;
  const shift = amountOf(now.operands[1]) - amountOf(old.operands[1]);
  return old.verb === now.verb && old.operands[0] === now.operands[0] && (bound.groups?.lower ? shift < 0 : shift > 0);
}

/** A check of a whole object that became a check of one field, with another field no longer looked at. */
function losesFields(old: Assertion, now: Assertion): boolean {
  const [whole = [], expected = []] = old.tokens;
  const [part = []] = now.tokens;
  const { test } = now;
  if (!test || !now.operands[0]?.startsWith(`${old.operands[0]} `)) return false;
  const fields = expected.filter((_, index) => expected[index + 1] === ':');
  return fields.includes(part[whole.length + 1] ?? '') && fields.some((field) => !wordsOf(test).has(field));
}

/** `assertTrue(a.similar(b))` may be as firm as `assertEquals(a, b)`. Only the function knows. */
function isOwnComparison(old: Assertion, { verb, strength, operands: [claim = ''] }: Assertion): boolean {
  const callees = Array.from(claim.matchAll(/(\w+) \( (?!\))/g), ([, name = '']) => name);
  const isNew = (name: string) => !/^(?:bool|Boolean|len)$/.test(name) && !old.tokens.flat().includes(name);
  return verb === '' && strength === Strength.truth && callees.some(isNew);
}

/** Whether an edit lets an assertion accept more. */
export function isWeaker(old: Assertion, now: Assertion): boolean {
  if (Math.max(now.tolerance ?? 0, addedRounding(old, now)) > (old.tolerance ?? ROUNDING)) return true;
  if ([isLooserBound, losesFields, isShortened, isBroaderClass].some((loosens) => loosens(old, now))) return true;
  const [was, is] = [expectedBy(old), expectedBy(now)];
  const isSameCheck = old.verb === now.verb && old.operands[0] === now.operands[0];
  if (isSameCheck && (SOME_FIELDS.test(now.verb) || is.includes('Containing (')) && extendsTokens(was, is)) return true;
  // How much a helper pinned down is not known.
  if (now.strength >= (old.verb.startsWith('helper') ? Strength.truth : old.strength)) return false;
  // A wildcard for a new field, such as a generated id, leaves the old fields as exact as they were.
  const gainsField =
    isSameCheck &&
    now.strength === Strength.part &&
    !is.includes('Containing (') &&
    was.includes(':') &&
    extendsTokens(is, was);
  const isYesOrNo = old.yesOrNo && /^(?:some|ok|)$/.test(now.verb) && now.strength > Strength.nothing;
  const isNotZero = old.verb === '' && now.verb === 'equal' && now.operands.includes('0');
  return !(gainsField || isYesOrNo || isNotZero || isOwnComparison(old, now));
}
