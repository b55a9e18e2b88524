import { LOOKAHEAD } from '../bag.ts';
import type { Assertion, Test } from './inventory.ts';
import { claimsOf, wordsOf } from './resemblance.ts';
import { Strength, THROWS } from './strength.ts';
import { expectedBy, SOME_FIELDS } from './weaker.ts';

const textOf = ({ tokens }: Assertion) =>
  tokens
    .at(-1)
    ?.findLast((token) => /^"./.test(token))
    ?.slice(1);

/** A check of `order.total` that is now a field in a check of `order`. */
function isFieldOf(old: Assertion, now: Assertion): boolean {
  const [subject = '', whole = ''] = [old.operands[0], now.operands[0]];
  if (!SOME_FIELDS.test(now.verb) || !subject.startsWith(`${whole} . `)) return false;
  return ` ${expectedBy(now)} `.includes(` ${subject.slice(whole.length + 3)} : ${expectedBy(old)} `);
}

/** An error's message may be given to the assertion that it is thrown, or be checked on the error that was caught. */
function checksSameError(old: Assertion, now: Assertion): boolean {
  if (THROWS.test(old.verb) === THROWS.test(now.verb)) return false;
  const message = textOf(old);
  // `expect.assertions` only made sure that a `catch` was reached.
  if (message === undefined) return /\bassertions$/.test(old.verb);
  return (
    (THROWS.test(old.verb) || /\bmessage\b|^str \(/i.test(old.operands[0] ?? '')) &&
    now.operands.some((operand) => operand.includes(message))
  );
}

/** Whether `successor`, the test that an assertion was in, now makes its claim in another form. */
export function isRestated(old: Assertion, successor: Test | undefined): boolean {
  const { test } = old;
  if (!test || !successor) return false;
  // `await` throws the error that a callback had to check.
  const [had, has] = [wordsOf(test), wordsOf(successor)];
  if (old.operands.join() === 'err' && /^(?:null|undefined|truthy|if error)$/.test(old.verb) && !has.has('err'))
    return has.has('await') && !had.has('await');
  return successor.assertions
    .slice(0, LOOKAHEAD)
    .filter(
      (now) =>
        now.strength >= Strength.part && now.hazards.length <= old.hazards.length && !claimsOf(test).has(now.key),
    )
    .some((now) => isFieldOf(old, now) || checksSameError(old, now));
}
