import { tally } from '../../../util/lists.ts';
import type { CodeFile } from '../code-file.ts';
import { stillRuns } from '../languages/index.ts';
import { likeness, Matching } from '../matching.ts';
import { contentOf, isLiteral, type Piece, wordsOf } from '../syntax/source.ts';
import { valuesIn } from '../syntax/values.ts';
import { countUpTo, memoized } from '../util.ts';
import type { Assertion } from './assertion.ts';
import type { Test } from './inventory.ts';
import { isWeaker } from './weaker.ts';

/** What leads up to a message for people, which no test depends on. */
const PROSE = /\b(?:reason|(?:Error|Fatal|Log|Print|Skip|print)\w*|fail|log|skip|assert|DisplayName|expect|panic)\b/;

export const alike = (a: Piece, b: Piece) => likeness(wordsOf(a), wordsOf(b));
const mostAlike = (a: Piece, b: Piece, choices: number) => (choices > 1 ? 1 + alike(a, b) : 1);
const mayMove = (old: Piece, now: Piece) => Number(stillRuns(old.file, now.file));
const claimsOf = memoized((test: Test) => test.assertions.map(({ key }) => key).join('\n'));

/**
 * Tests of one file share most of their words, so a renamed one must also keep half of what it looked at or expected.
 * One without assertions must keep the names that it used.
 */
function renameScore(old: Test, now: Test): number {
  const score = mayMove(old, now) && alike(old, now);
  if (score < 0.4) return 0;
  const names = [...wordsOf(old)].filter((word) => !isLiteral(word) && word !== old.name);
  const parts = old.assertions.length ? old.assertions.flatMap(({ operands }) => operands) : names;
  const lost = parts.filter((part) => !` ${contentOf(now)} `.includes(` ${part} `)).length / (parts.length || 1);
  return lost <= (old.assertions.length ? 0.5 : 0.1) ? score + 1 - lost : 0;
}

/** Follows each test through moves and renames. */
export function pairTests(before: CodeFile[], after: CodeFile[]): Matching<Test> {
  const testsOf = (files: CodeFile[]) => files.flatMap(({ testCode }) => testCode?.tests ?? []);
  return new Matching(testsOf(before), testsOf(after))
    .by((test) => `${test.file}\n${test.name}\n${claimsOf(test)}`)
    .by((test) => `${test.name}\n${claimsOf(test)}`, mayMove)
    .by((test) => `${test.file}\n${test.name}`, mostAlike)
    .by((test) => test.name, mayMove)
    .by((test) => claimsOf(test) || test.name, renameScore)
    .by((test) => test.file, renameScore)
    .by(() => '', renameScore);
}

/** The tests that a change adds, but for those that take over an assertion from a test that existed. */
export function newTestsOf({ pairs, lost, gained }: Matching<Test>): Set<Test> {
  if (gained.size === 0) return gained;
  const claims = (tests: Test[]) => tally(tests.flatMap(({ assertions }) => assertions.map(({ key }) => key)));
  const [had, kept] = [claims([...lost, ...pairs.map(([old]) => old)]), claims(pairs.map(([, now]) => now))];
  const isInherited = ({ key }: Assertion) => (had.get(key) ?? 0) > (kept.get(key) ?? 0);
  return new Set([...gained].filter(({ assertions }) => !assertions.some(isInherited)));
}

/** Names the test or the helper that something is in. A test has the same name on both sides of the change. */
export const placeFinder = memoized(({ pairs, lost, gained }: Matching<Test>) => {
  const sides = [...pairs, ...[...lost, ...gained].map((test) => [test])];
  const numbers = new Map(sides.flatMap((same, index) => same.map((test) => [test, `${index}`])));
  return ({ test, file, helper }: Placed) => (test && numbers.get(test)) ?? `${file}\n${helper}`;
});

type Runs = (now: Assertion) => boolean;
type Placed = Pick<Assertion, 'test' | 'file' | 'helper'>;

/** Follows each assertion through edits in its own test, and through a move to another place where it `runs`. */
export function pairAssertions(before: CodeFile[], after: CodeFile[], tests: Matching<Test>, runs: Runs) {
  const placeOf = placeFinder(tests);
  const assertionsOf = (files: CodeFile[]) => files.flatMap(({ testCode }) => testCode?.assertions ?? []);
  const claim = (assertion: Assertion) => `${placeOf(assertion)}\n${assertion.key}`;
  const subject = (assertion: Assertion) => `${placeOf(assertion)}\n${assertion.subject}`;
  const olds = assertionsOf(before);
  const oldClaims = new Set(olds.map(claim));
  const moved = (old: Assertion, now: Assertion) => (old.test && !runs(now) ? 0 : now.test ? mayMove(old, now) : 1);
  const edited = (old: Assertion, now: Assertion, choices: number) => {
    // Saying another assertion twice does not stand in for this one.
    if (old.subject !== now.subject && oldClaims.has(claim(now))) return 0;
    return mostAlike(old, now, choices) + (choices > 1 && isWeaker(old, now) ? 0 : 0.3);
  };
  const splitOff = (old: Assertion, now: Assertion) =>
    Number(old.test !== undefined && !tests.lost.has(old.test) && now.test !== undefined && tests.gained.has(now.test));
  return new Matching(olds, assertionsOf(after))
    .by((assertion) => `${claim(assertion)}\n${assertion.hazards.length}`)
    .by(claim)
    .by(subject, (old, now, choices) =>
      oldClaims.has(claim(now)) || isWeaker(old, now) ? 0 : edited(old, now, choices),
    )
    .by(({ key }) => key, moved)
    .by(subject, edited)
    .by(placeOf, edited)
    .by(({ file, verb, subject }) => [file, verb, subject].join('\n'), splitOff);
}

/** Follows the values outside assertions and tables: the inputs of each test, and what its helpers and constants hold. */
export function pairValues(before: CodeFile[], after: CodeFile[], tests: Matching<Test>): Matching<Piece> {
  const placeOf = placeFinder(tests);
  const lasts = ({ test }: Placed) => !test || !(tests.lost.has(test) || tests.gained.has(test));
  const isIn = (pieces: Piece[], at: number) =>
    at < (pieces[countUpTo(pieces, at, ({ start }) => start) - 1]?.end ?? 0);
  const valuesOf = ({ file, source, testCode }: CodeFile) =>
    (testCode ? valuesIn(source) : []).flatMap((node) => {
      const { start, end, role } = node;
      if (!testCode?.isTestCode(node) || isIn(testCode.assertions, start) || isIn(testCode.rows, start)) return [];
      if (role === 'string' && PROSE.test(source.code.slice(source.lineAround(start).start, start))) return [];
      return { file, source, start, end, test: testCode.testAround(node), helper: testCode.helperAround(node) };
    });
  return new Matching(before.flatMap(valuesOf).filter(lasts), after.flatMap(valuesOf).filter(lasts))
    .by((value) => `${placeOf(value)}\n${contentOf(value)}`)
    .by(contentOf)
    .by(placeOf);
}

export function pairRows(before: CodeFile[], after: CodeFile[]): Matching<Piece> {
  const rowsOf = (files: CodeFile[]) => files.flatMap(({ testCode }) => testCode?.rows ?? []);
  return new Matching(rowsOf(before), rowsOf(after)).by(contentOf).by(({ file }) => file, mostAlike);
}
