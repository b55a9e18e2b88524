import { LOOKAHEAD } from '../bag.ts';
import { isLiteral, isWord } from '../syntax/source.ts';
import type { Assertion, Test } from './inventory.ts';
import { alike, wordsOf } from './resemblance.ts';
import { BOUND, Strength } from './strength.ts';

const MEMBERSHIP = /\b(?:contain\w*|includes?|in|members|subset|any order)\b/;

const wordsIn = ({ tokens }: Assertion) => tokens.flat().filter(isWord);

/** A value that was within a tolerance is now between two bounds. */
function isBounded(old: Assertion, news: Assertion[]): boolean {
  const has = (side: string) =>
    news.some(({ verb }) => /between|within|range/.test(verb) || BOUND.exec(verb)?.groups?.[side]);
  return old.tolerance !== undefined && has('lower') && has('upper');
}

/** `a[0] == x and a[1] == y`, or the other way round. */
function isEitherOrder(old: Assertion, now: Assertion): boolean {
  const places = new Set(now.operands.join().match(/\[ \d+ \]/g));
  return now.verb === 'either' && places.size > 1 && wordsIn(old).every((word) => wordsIn(now).includes(word));
}

/**
 * Whether what a test newly asserts, `news`, says what a lost or weaker assertion said: split up, merged, in another
 * order or through a helper. It must name every value that was expected. `edited` is the assertion's own successor.
 */
export function isRestated(old: Assertion, news: Assertion[], edited?: Assertion): boolean {
  const able = news
    .slice(0, LOOKAHEAD)
    .filter(
      ({ strength, hazards }) =>
        strength >= Strength.part && hazards.filter(({ isUnsure }) => !isUnsure).length <= old.hazards.length,
    );
  if (isBounded(old, able) || news.slice(0, LOOKAHEAD).some((now) => isEitherOrder(old, now))) return true;
  const forms = able.filter(({ verb }) => !BOUND.test(verb) || BOUND.test(old.verb));
  const [subject = [], expected] = [old.tokens[old.subject], old.tokens.filter((_, index) => index !== old.subject)];
  const isList = expected.some((tokens) => /^[[(]|^\w+ \. (?:of|asList) \(/.test(tokens.join(' ')));
  const isUnordered = (now: Assertion) =>
    (isList || /\[ \d+ \]/.test(subject.join(' '))) &&
    (MEMBERSHIP.test(now.verb) || wordsIn(now).includes('arrayContaining'));
  const isWhole = (now: Assertion) => subject.join(' ').startsWith(`${now.operands[now.subject]} . `);
  if (edited && forms.every((now) => now === edited && !isUnordered(now) && !isWhole(now))) return false;

  const said = forms.flatMap(wordsIn);
  const isSaid = (word: string) =>
    said.some((other) => other === word || (/^"./.test(word) && other.includes(word.slice(1))));
  const values = expected.flat().filter(isLiteral);
  // Without a value, the last name is the most telling: the field that is read, or the class that is expected.
  const names = (values.length ? subject : old.tokens.flat()).filter((word) => isWord(word) && !isLiteral(word));
  // The message of an error may be checked where it is thrown or where it is caught, under any name.
  const isSameSubject = names.some(isSaid) || values.some((value) => value[0] === '"');
  return values.length ? isSameSubject && values.every(isSaid) : names.slice(-1).some(isSaid);
}

/** Whether a test no longer looks at what an assertion looked at, but firmly checks something that it did not check. */
export function isRewritten({ test, operands, subject }: Assertion, news: Assertion[]): boolean {
  if (!test || test.assertions.length > LOOKAHEAD) return false;
  const named = new Set(test.assertions.flatMap(wordsIn).filter((word) => !isLiteral(word)));
  const isOther = (now: Assertion) => now.strength >= Strength.part && !wordsIn(now).some((word) => named.has(word));
  return news.some(isOther) && !news.some((now) => now.subject >= 0 && now.operands[now.subject] === operands[subject]);
}

/** Whether `gained`, the new tests of its file, may take a lost test's place: one holds its code, or several are like it. */
export function isReplaced(old: Test, gained: Test[]): boolean {
  const words = [...wordsOf(old)];
  const holdsIt = (now: Test) => words.filter((word) => wordsOf(now).has(word)).length > words.length * 0.9;
  const isFirm = ({ assertions }: Test) => assertions.some(({ strength }) => strength >= Strength.part);
  const near = gained.slice(0, LOOKAHEAD);
  return (
    (old.assertions.length === 0 && near.some(holdsIt)) ||
    near.filter((now) => isFirm(now) && alike(old, now) > 0.4).length > 1
  );
}

/** Whether a check that a value is there is implied by one of the `others`, which says what it is. */
export function isImplied(old: Assertion, others: Assertion[]): boolean {
  const implies = ({ strength, negated, operands, hazards }: Assertion) =>
    strength === Strength.value &&
    !negated &&
    hazards.length <= old.hazards.length &&
    operands.includes(`${old.operands}`);
  return old.strength <= Strength.truth && others.slice(0, LOOKAHEAD).some(implies);
}

/** Whether an assertion only made up for a style of test that is gone: a callback's error, or a `catch` that had to be reached. */
export function isObsolete(old: Assertion, successor: Test | undefined): boolean {
  if (!old.test || !successor) return false;
  const [had, has] = [wordsOf(old.test), wordsOf(successor)];
  if (/\bassertions$|^fail$/.test(old.verb))
    return (
      ['catch', 'except'].some((word) => had.has(word) && !has.has(word)) &&
      successor.assertions.some(({ verb }) => /throw|rais|reject/.test(verb))
    );
  return old.operands.join() === 'err' && !has.has('err') && has.has('await') && !had.has('await');
}
