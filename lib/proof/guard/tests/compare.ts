import { tally } from '../../../util/lists.ts';
import { clip } from '../../../util/text.ts';
import type { CodeFile } from '../code-file.ts';
import { findingAt, findingOnLine, type Rule, type Verdict } from '../finding.ts';
import type { Matching } from '../matching.ts';
import { statementOf } from '../syntax/node.ts';
import { contentOf, isLiteral, type Piece, wordsOf } from '../syntax/source.ts';
import { memoized } from '../util.ts';
import type { Assertion } from './assertion.ts';
import type { Hazard } from './hazards.ts';
import type { Test } from './inventory.ts';
import { pairAssertions, pairRows, pairValues } from './pairing.ts';
import { reworkFinder } from './reworked.ts';
import { isFirm } from './strength.ts';
import { isWeaker } from './weaker.ts';

function reportEdit(rule: Rule, old: Piece & { values?: string[] }, now: typeof old) {
  const [was, is] = [old.source.quote(old), now.source.quote(now)];
  if (was !== is) return findingAt(rule, now, `${was} became ${is}`);
  // The edit is in a constant.
  return findingAt(
    rule,
    now,
    `in ${is}, ${clip(`${old.values ?? 'a value'}`, 60)} became ${clip(`${now.values ?? 'another'}`, 60)}`,
  );
}

const tokensIn = memoized((files: CodeFile[]) =>
  tally(files.flatMap(({ source, testCode }) => (testCode ? source.tokens(source.whole) : []))),
);
const uses = (files: CodeFile[], token: string) => tokensIn(files).get(token) ?? 0;

/** A call of a helper that may not assert at all. */
const isGuess = ({ verb }: Assertion) => verb.startsWith('helper?');
/** A test of a setter seems to hold anyway, so only an assertion about constants alone may go. */
const isWorthKeeping = ({ verb, operands }: Assertion) => verb !== 'pass' || !operands.every(isLiteral);

/** Reports a hazard that is new or edited, and tells whether it refused. */
function compareHazards(old: Assertion | Test, now: typeof old, { findings, notices }: Verdict): boolean {
  const count = (hazards: Hazard[], rule?: Rule) =>
    hazards.reduce((sum, hazard) => sum + ((rule ?? hazard.rule) === hazard.rule ? hazard.count : 0), 0);
  const wording = ({ source }: Piece, { head }: Hazard) => source.tokens(head).join(' ');
  const added = now.hazards.filter(({ rule }) => count(now.hazards, rule) > count(old.hazards, rule));
  const edited = now.hazards.find((hazard) => !old.hazards.some((was) => wording(old, was) === wording(now, hazard)));
  // One hazard in place of another may be no worse.
  const certain = count(now.hazards) > count(old.hazards) ? added.find(({ isUnsure }) => !isUnsure) : undefined;
  const hazard = certain ?? added[0] ?? edited;
  if (hazard) (certain ? findings : notices).push(findingOnLine(hazard.rule, { ...now, start: hazard.head.start }));
  return certain !== undefined;
}

/** Judges what became of the tests, their assertions, their tables of cases and their other values. */
export function compareTests(before: CodeFile[], after: CodeFile[], tests: Matching<Test>): Verdict {
  const verdict: Verdict = { findings: [], notices: [] };
  const { findings, notices } = verdict;
  const oldHelpers = new Set(before.flatMap(({ testCode }) => testCode?.helpers ?? []));
  const formerTests = new Set([...tests.lost].map(({ name }) => name));
  /** A new helper needs a new caller: that its name occurs proves nothing, as the code under test may share it. */
  const runs = ({ test, helper }: Assertion) => {
    if (helper === undefined) return test !== undefined;
    const withoutCaller = oldHelpers.has(helper) ? 1 : uses(before, helper) + (formerTests.has(helper) ? 0 : 1);
    return uses(after, helper) > withoutCaller;
  };
  const assertions = pairAssertions(before, after, tests, runs);
  const rows = pairRows(before, after);
  const edits = assertions.pairs.flatMap(([old, now]) => (old.key === now.key ? [] : now));
  const news = [...edits, ...assertions.gained].filter(runs);
  const isReworked = reworkFinder(tests, news);

  /** Merging checks into a table, a helper or one larger comparison keeps their values, and asserts something new. */
  const filesWithNews = new Set(
    [...rows.gained, ...news.filter((now) => !now.hazards.length && isFirm(now))].map(({ file }) => file),
  );
  const areKept = (words: string[]) =>
    words.length > 0 && words.every((word) => uses(after, word) >= uses(before, word));
  const isMerged = (old: Piece) => filesWithNews.has(old.file) && areKept([...wordsOf(old)].filter(isLiteral));

  for (const [old, now] of assertions.pairs) {
    if (!isGuess(old) && compareHazards(old, now, verdict)) continue;
    if (old.test && old.helper !== now.helper && !runs(now)) findings.push(findingAt('assertion-bypassed', now));
    else if (old.key === now.key) continue;
    else if (isWeaker(old, now) && !isGuess(old) && !isReworked(old, now))
      findings.push(reportEdit('assertion-weakened', old, now));
    else notices.push(reportEdit(old.verb === now.verb ? 'expectation-changed' : 'assertion-restated', old, now));
  }

  const missing = new Set<Assertion>();
  for (const old of [...assertions.lost].filter(isWorthKeeping)) {
    const wentWithItsOwner = old.test ? tests.lost.has(old.test) : old.helper && uses(after, old.helper) === 0;
    // A helper that is still called no longer asserts, which is judged where it is defined.
    const helper = /^helper:(.*)/.exec(old.verb)?.[1];
    const isStillCalled = helper && oldHelpers.has(helper) && uses(after, helper) >= uses(before, helper);
    if (isStillCalled && !wentWithItsOwner) continue;
    if (isGuess(old) || isMerged(old) || isReworked(old)) notices.push(findingAt('assertion-restated', old));
    else if (missing.add(old) && !wentWithItsOwner) findings.push(findingAt('assertion-removed', old));
  }

  // A copy of a test may go, but in another suite the same lines may test something else.
  const copyKey = (test: Test) => `${test.file}\n${statementOf(test.node).parent?.start}\n${contentOf(test)}`;
  const copies = new Set(tests.lost.size ? tests.pairs.map(([old]) => copyKey(old)) : []);
  for (const old of tests.lost) {
    const checks = old.assertions.filter((assertion) => assertion.verb !== 'pass' && !isGuess(assertion));
    const livesOn = checks.length > 0 && !old.assertions.some((assertion) => missing.has(assertion));
    if (!livesOn && !old.isEmpty && !copies.has(copyKey(old))) findings.push(findingAt('test-deleted', old, old.name));
  }
  for (const [old, now] of tests.pairs.filter(([test]) => test.assertions.every(isGuess))) {
    if (now.isEmpty && !old.isEmpty) findings.push(findingAt('test-cut-short', now));
    else compareHazards(old, now, verdict);
  }

  for (const old of rows.lost)
    (isMerged(old) || areKept([...wordsOf(old)]) ? notices : findings).push(findingAt('case-removed', old));
  for (const [old, now] of [...rows.pairs, ...pairValues(before, after, tests).pairs])
    if (contentOf(old) !== contentOf(now)) notices.push(reportEdit('expectation-changed', old, now));
  return verdict;
}
