import { likeness, Matching } from '../bag.ts';
import type { CodeFile } from '../code-file.ts';
import { standing } from '../languages/index.ts';
import { isLiteral } from '../syntax/source.ts';
import type { Assertion, Piece, Test } from './inventory.ts';
import { isWeaker } from './strength.ts';

/** Of the words, claims and title of two tests, enough in common to be one test under a new name. */
const SAME_TEST = 0.85;

function remembered<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}

export const contentOf = remembered((piece: Piece) => piece.source.tokens(piece).join(' '));
export const wordsOf = remembered((piece: Piece) => piece.source.words(piece));
const claimsOf = remembered((test: Test) => new Set(test.assertions.map(({ key }) => key)));
const titleOf = remembered(
  (test: Test) => new Set(test.name.match(/[A-Z]?[a-z]+|\d+/g)?.map((word) => word.toLowerCase())),
);
const alike = (a: Piece, b: Piece) => likeness(wordsOf(a), wordsOf(b));
const closest = (a: Piece, b: Piece) => 1 + alike(a, b);
const stillRuns = (old: Piece, now: Piece) => Number(old.file === now.file || standing(now.file) >= standing(old.file));

/** Follows each test through moves and renames. */
export function pairTests(before: CodeFile[], after: CodeFile[]): Matching<Test> {
  const testsOf = (files: CodeFile[]) => files.flatMap(({ testCode }) => testCode?.tests ?? []);
  const claims = (test: Test) => [...claimsOf(test)].join('\n');
  const renamed = (old: Test, now: Test) => {
    const score =
      alike(old, now) + likeness(claimsOf(old), claimsOf(now)) / 2 + likeness(titleOf(old), titleOf(now)) / 4;
    return score > SAME_TEST ? score * stillRuns(old, now) : 0;
  };
  return new Matching(testsOf(before), testsOf(after))
    .by((test) => `${test.file}\n${test.name}\n${claims(test)}`)
    .by((test) => `${test.name}\n${claims(test)}`, stillRuns)
    .by((test) => `${test.file}\n${test.name}`, closest)
    .by((test) => test.name, stillRuns)
    .by((test) => claims(test) || test.name, renamed)
    .by((test) => test.file, renamed)
    .by(() => '', renamed);
}

/** Follows each assertion through edits in its own test, and through a move to another place where it `runs`. */
export function pairAssertions(
  before: CodeFile[],
  after: CodeFile[],
  tests: Matching<Test>,
  runs: (now: Assertion) => boolean,
): Matching<Assertion> {
  const assertionsOf = (files: CodeFile[]) => files.flatMap(({ testCode }) => testCode?.assertions ?? []);
  const successors = new Map(tests.pairs);
  const numbers = new Map([...tests.lost, ...tests.gained, ...successors.values()].map((test, index) => [test, index]));
  const place = ({ test, file, helper }: Assertion) =>
    test ? `${numbers.get(successors.get(test) ?? test)}` : `${file}\n${helper}`;
  const about = (assertion: Assertion) =>
    `${place(assertion)}\n${assertion.operands.find((operand) => !isLiteral(operand))}`;
  const [olds, nows] = [assertionsOf(before), assertionsOf(after)];
  const unchanged = new Set(olds.map((old) => `${place(old)}\n${old.key}`));
  // Saying another assertion twice does not stand in for this one.
  const edited = (old: Assertion, now: Assertion) =>
    unchanged.has(`${place(now)}\n${now.key}`) ? 0 : closest(old, now) + (isWeaker(old, now) ? 0 : 0.3);
  return new Matching(olds, nows)
    .by((assertion) => `${place(assertion)}\n${assertion.key}\n${assertion.hazards.length}`)
    .by((assertion) => `${place(assertion)}\n${assertion.key}`)
    .by(about, (old, now) => (isWeaker(old, now) ? 0 : edited(old, now)))
    .by(
      ({ key }) => key,
      (old, now) => (old.test ? Number(runs(now)) : 1) * (now.test ? stillRuns(old, now) : 1),
    )
    .by(about, edited)
    .by(place, edited);
}

export function pairRows(before: CodeFile[], after: CodeFile[]): Matching<Piece> {
  const rowsOf = (files: CodeFile[]) => files.flatMap(({ testCode }) => testCode?.rows ?? []);
  return new Matching(rowsOf(before), rowsOf(after)).by(contentOf).by(({ file }) => file, closest);
}
