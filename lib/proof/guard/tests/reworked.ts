import { groupBy } from '../../../util/lists.ts';
import type { CodeChange } from '../code-change.ts';
import { alike, LOOKAHEAD } from '../matching.ts';
import { wordsOf } from '../syntax/source.ts';
import type { Assertion } from './assertion.ts';
import type { Test } from './inventory.ts';
import { BOUND, isFirm, Strength, strengthOf, THROWS, toleranceOf } from './strength.ts';

/** Whether what else a test now has makes an assertion needless. */
function isRedundant(old: Assertion, successor: Test): boolean {
  // It made sure that a callback got no error, and `await` now does.
  if (old.subject === 'err') return !wordsOf(successor).has('err') && wordsOf(successor).has('await');
  // It said that some code does not throw, which running that code says too.
  if (old.negated && THROWS.test(old.verb))
    return wordsOf(successor).has(old.subject.match(/\w+(?= \()|\w+$/)?.[0] ?? '');
  // It said that a value is there, and another says what it is.
  const pinsDown = (now: Assertion) =>
    now.subject === old.subject && strengthOf(now) === Strength.value && now.hazards.length <= old.hazards.length;
  return strengthOf(old) <= Strength.truth && successor.assertions.slice(0, LOOKAHEAD).some(pinsDown);
}

/**
 * Tells whether an assertion was lost or weakened in a test that is reworked, so that reading cannot tell if it checks less.
 * `news` are the assertions that the change newly makes, and `edited` is the one that took this one's place.
 */
export function reworkFinder({ tests, placeOf }: CodeChange, news: Assertion[]) {
  const successors = new Map(tests.pairs);
  const newsIn = groupBy(news, placeOf);
  const renamed = tests.pairs.flatMap(([old, now]) => (old.name === now.name ? [] : now));
  const newTestsIn = groupBy([...renamed, ...tests.gained], ({ file }) => file);
  const isSplit = (old: Test) => {
    const others = successors.get(old)?.name === old.name ? [] : (newTestsIn.get(old.file) ?? []).slice(0, LOOKAHEAD);
    return others.filter((now) => now.assertions.some(isFirm) && alike(old, now) > 0.4).length > 1;
  };

  return (old: Assertion, edited?: Assertion): boolean => {
    const counts = (now: Assertion) => now !== edited && isFirm(now) && now.hazards.every(({ isUnsure }) => isUnsure);
    const others = (newsIn.get(placeOf(old)) ?? []).slice(0, LOOKAHEAD).filter(counts);
    const isNew = (now: Assertion) => !old.test?.assertions.some(({ subject }) => subject && subject === now.subject);
    const texts = old.values.flatMap((value) => (/^"./s.test(value) ? value.slice(1) : []));
    // An error may be checked where it is caught, under any name.
    const isRelated = (now: Assertion) =>
      now.subject.includes(old.subject) ||
      texts.some((text) => now.key.includes(text)) ||
      (THROWS.test(old.verb) && isNew(now));
    // One that is weakened where it stands is made up for only by another about the same thing.
    const isAsExact = (now: Assertion) => !BOUND.test(now.verb) || toleranceOf(old) !== undefined;
    if (edited?.subject === old.subject) return others.some((now) => isRelated(now) && isAsExact(now));

    if (others.some((now) => isRelated(now) || isNew(now))) return true;
    const successor = old.test && successors.get(old.test);
    return Boolean((old.test && isSplit(old.test)) || (successor && !edited && isRedundant(old, successor)));
  };
}
