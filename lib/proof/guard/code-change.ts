import { tally } from '../../util/lists.ts';
import { alike, Matching, mostAlike } from './matching.ts';
import { stillRuns } from './paths.ts';
import { contentOf, isLiteral, type Piece, type Source, wordsOf } from './syntax/source.ts';
import { type Owners, type Test, testCodeOf } from './tests/inventory.ts';
import { memoized } from './util.ts';

const claimsOf = memoized((test: Test) => test.assertions.map(({ key }) => key).join('\n'));

/**
 * Tests of one file share most of their words, so a renamed one must also keep half of what it looked at or expected.
 * One without assertions must keep the names that it used.
 */
function renameScore(old: Test, now: Test): number {
  const score = stillRuns(old, now) ? alike(old, now) : 0;
  if (score < 0.4) return 0;
  const names = [...wordsOf(old)].filter((word) => !isLiteral(word) && word !== old.name);
  const parts = old.assertions.length ? old.assertions.flatMap(({ operands }) => operands) : names;
  const lost = parts.filter((part) => !` ${contentOf(now)} `.includes(` ${part} `)).length / (parts.length || 1);
  return lost <= (old.assertions.length ? 0.5 : 0.1) ? score + 1 - lost : 0;
}

/** The tests that a change adds, but for those that take over an assertion from a test that existed. */
function newTestsOf({ pairs, lost, gained }: Matching<Test>): Set<Test> {
  const claims = (tests: Test[]) => tally(tests.flatMap(({ assertions }) => assertions.map(({ key }) => key)));
  const [had, kept] = [claims([...lost, ...pairs.map(([old]) => old)]), claims(pairs.map(([, now]) => now))];
  const isInherited = ({ key }: { key: string }) => (had.get(key) ?? 0) > (kept.get(key) ?? 0);
  return new Set([...gained].filter(({ assertions }) => !assertions.some(isInherited)));
}

/** The changed files of code on both sides, with each test followed through moves and renames. */
export function codeChange(before: Source[], after: Source[]) {
  /** Starts to pair what `itemsOf` finds on one side with what it finds on the other. */
  const match = <T>(itemsOf: (source: Source) => T[] | undefined) => {
    const itemsIn = (side: Source[]) => side.flatMap((source) => itemsOf(source) ?? []);
    return new Matching(itemsIn(before), itemsIn(after));
  };
  const byName = (files: Source[]) => new Map(files.map((source) => [source.file, source]));
  const tests = match((source) => testCodeOf(source)?.tests)
    .by((test) => `${test.file}\n${test.name}\n${claimsOf(test)}`)
    .by((test) => `${test.name}\n${claimsOf(test)}`, stillRuns)
    .by((test) => `${test.file}\n${test.name}`, mostAlike)
    .by((test) => test.name, stillRuns)
    .by((test) => claimsOf(test) || test.name, renameScore)
    .by((test) => test.file, renameScore)
    .by(() => '', renameScore);
  const sides = [...tests.pairs, ...[...tests.lost, ...tests.gained].map((test) => [test])];
  const numbers = new Map(sides.flatMap((same, index) => same.map((test) => [test, `${index}`])));
  return {
    before: byName(before),
    after: byName(after),
    match,
    tests,
    newTests: newTestsOf(tests),
    /** Whether a test is on both sides. */
    lasts: (test: Test) => !tests.lost.has(test) && !tests.gained.has(test),
    /** Names the test or the helper that something is in. A test has the same name on both sides. */
    placeOf: ({ test, file, helper }: Piece & Owners) => (test && numbers.get(test)) ?? `${file}\n${helper}`,
  };
}

export type CodeChange = ReturnType<typeof codeChange>;
