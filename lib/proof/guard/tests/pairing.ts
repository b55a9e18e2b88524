import { tally } from '../../../util/lists.ts';
import { countUpTo, Matching } from '../bag.ts';
import type { CodeFile } from '../code-file.ts';
import { standing } from '../languages/index.ts';
import { isLiteral } from '../syntax/source.ts';
import { valuesIn } from '../syntax/values.ts';
import type { Assertion, Piece, Test } from './inventory.ts';
import { alike, claimsOf, contentOf, renameScore, rewriteScore } from './resemblance.ts';
import { isWeaker } from './weaker.ts';

/** What leads up to a message for people, which no test depends on. */
const PROSE = /\b(?:reason|(?:Error|Fatal|Log|Print|Skip|print)\w*|fail|log|skip|assert|DisplayName|expect|panic)\b/;

const closest = (a: Piece, b: Piece, choices: number) => (choices > 1 ? 1 + alike(a, b) : 1);
const stillRuns = (old: Piece, now: Piece) => Number(old.file === now.file || standing(now.file) >= standing(old.file));

/** Follows each test through moves and renames. */
export function pairTests(before: CodeFile[], after: CodeFile[]): Matching<Test> {
  const testsOf = (files: CodeFile[]) => files.flatMap(({ testCode }) => testCode?.tests ?? []);
  const claims = (test: Test) => [...claimsOf(test)].join('\n');
  const renamed = (old: Test, now: Test) => stillRuns(old, now) && renameScore(old, now);
  return new Matching(testsOf(before), testsOf(after))
    .by((test) => `${test.file}\n${test.name}\n${claims(test)}`)
    .by((test) => `${test.name}\n${claims(test)}`, stillRuns)
    .by((test) => `${test.file}\n${test.name}`, closest)
    .by((test) => test.name, stillRuns)
    .by((test) => claims(test) || test.name, renamed)
    .by((test) => test.file, renamed)
    .by(() => '', renamed)
    .by((test) => test.file, rewriteScore);
}

/** The tests that a change adds, but for those that take over an assertion from a test that existed. */
export function freshTests({ pairs, lost, gained }: Matching<Test>): Set<Test> {
  if (gained.size === 0) return gained;
  const claims = (tests: Test[]) => tally(tests.flatMap(({ assertions }) => assertions.map(({ key }) => key)));
  const [had, kept] = [claims([...lost, ...pairs.map(([old]) => old)]), claims(pairs.map(([, now]) => now))];
  const isInherited = ({ key }: Assertion) => (had.get(key) ?? 0) > (kept.get(key) ?? 0);
  return new Set([...gained].filter(({ assertions }) => !assertions.some(isInherited)));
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
  for (const [old, now] of successors) numbers.set(old, numbers.get(now) ?? 0);
  const place = ({ test, file, helper }: Assertion) => (test ? `${numbers.get(test)}` : `${file}\n${helper}`);
  const about = (assertion: Assertion) =>
    `${place(assertion)}\n${assertion.operands.find((operand) => !isLiteral(operand))}`;
  const [olds, nows] = [assertionsOf(before), assertionsOf(after)];
  const unchanged = new Set(olds.map((old) => `${place(old)}\n${old.key}`));
  // Saying another assertion twice does not stand in for this one.
  const edited = (old: Assertion, now: Assertion, choices: number) =>
    unchanged.has(`${place(now)}\n${now.key}`)
      ? 0
      : closest(old, now, choices) + (choices > 1 && isWeaker(old, now) ? 0 : 0.3);
  return new Matching(olds, nows)
    .by((assertion) => `${place(assertion)}\n${assertion.key}\n${assertion.hazards.length}`)
    .by((assertion) => `${place(assertion)}\n${assertion.key}`)
    .by(about, (old, now, choices) => (isWeaker(old, now) ? 0 : edited(old, now, choices)))
    .by(
      ({ key }) => key,
      (old, now) => (old.test ? Number(runs(now)) : 1) * (now.test ? stillRuns(old, now) : 1),
    )
    .by(about, edited)
    .by(place, edited);
}

/** Follows the values outside assertions and tables: the inputs of each test, and what its helpers and constants hold. */
export function pairValues(before: CodeFile[], after: CodeFile[], tests: Matching<Test>): Matching<Piece> {
  const numbers = new Map(tests.pairs.flatMap((pair, index) => pair.map((test) => [test, index])));
  const valuesOf = ({ file, source, testCode }: CodeFile) => {
    if (!testCode) return [];
    const isIn = (pieces: Piece[], at: number) =>
      at < (pieces[countUpTo(pieces, at, ({ start }) => start) - 1]?.end ?? 0);
    return valuesIn(source).flatMap((node) => {
      const [{ start, end }, test] = [node, testCode.testAround(node)];
      if (!testCode.isTestCode(node) || isIn(testCode.assertions, start) || isIn(testCode.rows, start)) return [];
      if (node.role === 'string' && PROSE.test(source.codeOf({ start: source.lineAround(start).start, end: start })))
        return [];
      const place = test ? numbers.get(test) : `${file} ${testCode.helperAround(node)}`;
      return place === undefined ? [] : { file, source, start, end, place: `${place}` };
    });
  };
  return new Matching(before.flatMap(valuesOf), after.flatMap(valuesOf))
    .by((value) => `${value.place}\n${contentOf(value)}`)
    .by(contentOf)
    .by(({ place }) => place);
}

export function pairRows(before: CodeFile[], after: CodeFile[]): Matching<Piece> {
  const rowsOf = (files: CodeFile[]) => files.flatMap(({ testCode }) => testCode?.rows ?? []);
  return new Matching(rowsOf(before), rowsOf(after)).by(contentOf).by(({ file }) => file, closest);
}
