import { sum, tally } from '../../../util/lists.ts';
import { clip } from '../../../util/text.ts';
import type { CodeChange } from '../code-change.ts';
import { findingAt, findingOnLine, type Judgement, type Rule, unsure } from '../finding.ts';
import { mostAlike } from '../matching.ts';
import { statementOf } from '../syntax/node.ts';
import { contentOf, isLiteral, type Piece, quoteOf, type Source, tokensOf, wordsOf } from '../syntax/source.ts';
import { memoized } from '../util.ts';
import type { Assertion } from './assertion.ts';
import type { Hazard } from './hazards.ts';
import { type Test, testCodeOf } from './inventory.ts';
import { pairAssertions, pairInputs, unparsedIn } from './pairing.ts';
import { reworkFinder } from './reworked.ts';
import { isFirm } from './strength.ts';
import { isWeaker } from './weaker.ts';

function reportEdit(rule: Rule, old: Piece & { values?: string[] }, now: typeof old) {
  const [was, is] = [quoteOf(old), quoteOf(now)];
  if (was !== is) return findingAt(rule, now, `${was} became ${is}`);
  // The edit is in a constant.
  const [had, has] = [clip(`${old.values ?? 'a value'}`, 60), clip(`${now.values ?? 'another'}`, 60)];
  return findingAt(rule, now, `in ${is}, ${had} became ${has}`);
}

const tokensIn = memoized((files: Map<string, Source>) =>
  tally([...files.values()].flatMap((source) => (testCodeOf(source) ? tokensOf(source) : []))),
);
const uses = (files: Map<string, Source>, token: string) => tokensIn(files).get(token) ?? 0;

/** A call of a helper that may not assert at all. */
const isGuess = ({ verb }: Assertion) => verb.startsWith('helper?');
/** A test of a setter seems to hold anyway, so only an assertion about constants alone may go. */
const isWorthKeeping = ({ verb, operands }: Assertion) => verb !== 'pass' || !operands.every(isLiteral);

/** Reports a hazard that is new or edited. */
function addedHazard({ hazards: had }: Assertion | Test, { hazards: has }: Assertion | Test): Judgement | undefined {
  const count = (hazards: Hazard[], rule?: Rule) => sum(hazards, (one) => (!rule || one.rule === rule ? one.count : 0));
  const added = has.filter(({ rule }) => count(has, rule) > count(had, rule));
  const edited = has.find(({ head }) => !had.some((old) => contentOf(old.head) === contentOf(head)));
  // One hazard in place of another may be no worse.
  const certain = count(has) > count(had) ? added.find(({ isUnsure }) => !isUnsure) : undefined;
  const hazard = certain ?? added[0] ?? edited;
  return hazard && unsure(findingOnLine(hazard.rule, hazard.head), !certain);
}

/** Judges what became of the tests, their assertions, their tables of cases and their other values. */
export function* compareTests(change: CodeChange): Iterable<Judgement> {
  const { before, after, match, tests } = change;
  const oldHelpers = new Set([...before.values()].flatMap((source) => testCodeOf(source)?.helpers ?? []));
  const formerTests = new Set([...tests.lost].map(({ name }) => name));
  /** A new helper needs a new caller: that its name occurs proves nothing, as the code under test may share it. */
  const runs = ({ test, helper }: Assertion) => {
    if (helper === undefined) return test !== undefined;
    const withoutCaller = oldHelpers.has(helper) ? 1 : uses(before, helper) + (formerTests.has(helper) ? 0 : 1);
    return uses(after, helper) > withoutCaller;
  };
  const assertions = pairAssertions(change, runs);
  const rows = match((source) => testCodeOf(source)?.rows)
    .by(contentOf)
    .by(({ file }) => file, mostAlike);
  const edits = assertions.pairs.flatMap(([old, now]) => (old.key === now.key ? [] : now));
  const news = [...edits, ...assertions.gained].filter(runs);
  const isReworked = reworkFinder(change, news);

  /** Merging checks into a table, a helper or one larger comparison keeps their values, and asserts something new. */
  const filesWithNews = new Set(
    [...rows.gained, ...news.filter((now) => !now.hazards.length && isFirm(now))].map(({ file }) => file),
  );
  const areKept = (words: string[]) =>
    words.length > 0 && words.every((word) => uses(after, word) >= uses(before, word));
  const isMerged = (old: Piece) => filesWithNews.has(old.file) && areKept([...wordsOf(old)].filter(isLiteral));

  for (const [old, now] of assertions.pairs) {
    const hazard = isGuess(old) ? undefined : addedHazard(old, now);
    if (hazard) yield hazard;
    if (hazard?.isCertain) continue;
    if (old.test && old.helper !== now.helper && !runs(now)) yield findingAt('assertion-bypassed', now);
    else if (old.key === now.key) continue;
    else if (isWeaker(old, now) && !isGuess(old) && !isReworked(old, now))
      yield reportEdit('assertion-weakened', old, now);
    else yield reportEdit(old.verb === now.verb ? 'expectation-changed' : 'assertion-restated', old, now);
  }

  const missing = new Set<Assertion>();
  for (const old of [...assertions.lost].filter(isWorthKeeping)) {
    const wentWithItsOwner = old.test ? tests.lost.has(old.test) : old.helper && uses(after, old.helper) === 0;
    // A helper that is still called no longer asserts, which is judged where it is defined.
    const helper = /^helper:(.*)/.exec(old.verb)?.[1];
    const isStillCalled = helper && oldHelpers.has(helper) && uses(after, helper) >= uses(before, helper);
    if (isStillCalled && !wentWithItsOwner) continue;
    if (isGuess(old) || isMerged(old) || isReworked(old)) yield findingAt('assertion-restated', old);
    else if (missing.add(old) && !wentWithItsOwner) yield findingAt('assertion-removed', old);
  }

  // A copy of a test may go, but in another suite the same lines may test something else.
  const copyKey = (test: Test) => `${test.file}\n${statementOf(test.node).parent?.start}\n${contentOf(test)}`;
  const copies = new Set(tests.lost.size ? tests.pairs.map(([old]) => copyKey(old)) : []);
  for (const old of tests.lost) {
    const checks = old.assertions.filter((assertion) => assertion.verb !== 'pass' && !isGuess(assertion));
    const livesOn = checks.length > 0 && !old.assertions.some((assertion) => missing.has(assertion));
    if (!livesOn && !old.isEmpty && !copies.has(copyKey(old))) yield findingAt('test-deleted', old, old.name);
  }
  for (const [old, now] of tests.pairs.filter(([test]) => test.assertions.every(isGuess))) {
    const found = now.isEmpty && !old.isEmpty ? findingAt('test-cut-short', now) : addedHazard(old, now);
    if (found) yield found;
  }

  for (const old of rows.lost)
    yield unsure(findingAt('case-removed', old), isMerged(old) || areKept([...wordsOf(old)]));
  for (const [old, now] of [...rows.pairs, ...pairInputs(change).pairs])
    if (contentOf(old) !== contentOf(now)) yield reportEdit('expectation-changed', old, now);
  for (const old of match(unparsedIn).by(contentOf).lost) yield findingAt('unparsed-change', old, '');
}
