import { likeness, remembered } from '../bag.ts';
import { isLiteral, isWord } from '../syntax/source.ts';
import type { Assertion, Piece, Test } from './inventory.ts';

/** Of the words, claims and title of two tests, enough in common to be one test under a new name. */
const SAME_TEST = 0.85;
const INNERMOST_CALL = /\b(\w+)\([^()]*\)/g;
const MATCHER = /^(?:(?:to|is|has)[A-Z]|assert|expect|raises|fail|contains|Error|Fatal)|[eE]qual/;

export const contentOf = remembered((piece: Piece) => piece.source.tokens(piece).join(' '));
export const wordsOf = remembered((piece: Piece) => piece.source.words(piece));
export const claimsOf = remembered((test: Test) => new Set(test.assertions.map(({ key }) => key)));
export const alike = (a: Piece, b: Piece) => likeness(wordsOf(a), wordsOf(b));

const titleOf = remembered(({ name }: Test) => {
  const words = name.replace(/^test|\b(?:should|an?|the)\b/gi, '').match(/[A-Z]?[a-z]+|\d+/g);
  return new Set(words?.map((word) => word.toLowerCase()));
});
const valuesOf = remembered(
  (test: Test) => new Set([...wordsOf(test)].filter((word) => isLiteral(word) && word !== `"${test.name}`)),
);

/** What a test feeds to the code: its calls that have a value among their arguments. */
const inputsOf = remembered(({ source, start, end }: Test) => {
  const calls = [...source.codeOf({ start, end }).matchAll(INNERMOST_CALL)];
  return new Set(
    calls
      .filter(({ 0: call, 1: name = '' }) => !MATCHER.test(name) && /["[]|\b\d/.test(call))
      .map(({ 0: call, index }) => source.tokens({ start: start + index, end: start + index + call.length }).join(' ')),
  );
});

/** Whether a test still looks at what an assertion looked at, or still expects what it expected. */
function leavesTrace({ tokens }: Assertion, now: Test): boolean {
  // The keyword of an argument, such as pytest's `match=`, names nothing that is checked.
  const words = tokens.flatMap((operand) => operand.slice(operand[1] === '=' ? 2 : 0)).filter(isWord);
  const [values, names] = [words.filter(isLiteral), words.filter((word) => !isLiteral(word))];
  return [values, names].some((group) => group.length > 0 && group.every((word) => wordsOf(now).has(word)));
}

/** Tests of one file share most of their words, so a new one easily looks like one that was deleted for failing. */
function isOtherTest(old: Test, now: Test): boolean {
  if (old.assertions.length === 0 || likeness(claimsOf(old), claimsOf(now)) > 0) return false;
  const hasOtherInputs =
    inputsOf(old).size > 0 &&
    likeness(inputsOf(old), inputsOf(now)) === 0 &&
    likeness(valuesOf(old), valuesOf(now)) < 0.5;
  return hasOtherInputs || !old.assertions.some((assertion) => leavesTrace(assertion, now));
}

/** Above zero if `now` is `old` under a new name. */
export function renameScore(old: Test, now: Test): number {
  const score = alike(old, now) + likeness(claimsOf(old), claimsOf(now)) / 2 + likeness(titleOf(old), titleOf(now)) / 4;
  return score > SAME_TEST && !isOtherTest(old, now) ? score : 0;
}

/** Above zero if `now` has a new name and new code, but runs all that `old` ran and looks at the same results. */
export function rewriteScore(old: Test, now: Test): number {
  const keepsInputs = inputsOf(old).size > 0 && [...inputsOf(old)].every((input) => inputsOf(now).has(input));
  const keepsChecks =
    keepsInputs && old.assertions.length > 0 && old.assertions.every((assertion) => leavesTrace(assertion, now));
  return keepsChecks ? likeness(titleOf(old), titleOf(now)) : 0;
}
