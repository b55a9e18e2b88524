import { groupBy, tally } from '../../../util/lists.ts';
import { clip } from '../../../util/text.ts';
import { type Matching, remembered } from '../bag.ts';
import type { CodeFile } from '../code-file.ts';
import { finding, type Rule, type Verdict } from '../finding.ts';
import { isLiteral } from '../syntax/source.ts';
import type { Hazard } from './hazards.ts';
import type { Assertion, Piece, Test } from './inventory.ts';
import { pairAssertions, pairRows, pairValues } from './pairing.ts';
import { contentOf, wordsOf } from './resemblance.ts';
import { isImplied, isObsolete, isReplaced, isRestated, isRewritten } from './restated.ts';
import { Strength } from './strength.ts';
import { isWeaker } from './weaker.ts';

const quote = (piece: Piece) => piece.source.quote(piece);
const report = (rule: Rule, piece: Piece, detail = quote(piece)) =>
  finding(rule, { file: piece.file, line: piece.source.lineOf(piece.start) }, detail);

function reportEdit(rule: Rule, old: Piece | Assertion, now: Piece | Assertion) {
  if (quote(old) !== quote(now) || !('operands' in old && 'operands' in now))
    return report(rule, now, `${quote(old)} became ${quote(now)}`);
  // The edit is in a constant, or past the end of the quote.
  const only = (one: Assertion, other: Assertion) => {
    const others = new Set(other.tokens.flat());
    return (
      clip(
        one.tokens
          .flat()
          .filter((token) => !others.has(token))
          .join(' '),
        60,
      ) || 'nothing'
    );
  };
  return report(rule, now, `in ${quote(now)}, ${only(old, now)} became ${only(now, old)}`);
}

const tokensOf = remembered((files: CodeFile[]) =>
  tally(files.flatMap(({ source, testCode }) => (testCode ? source.tokens(source.whole) : []))),
);
const uses = (files: CodeFile[], token: string) => tokensOf(files).get(token) ?? 0;

/** A test of a setter looks hollow, so only an assertion about constants alone may go. */
const isWorthKeeping = ({ strength, operands }: Assertion) => strength > Strength.nothing || !operands.every(isLiteral);
const isGuess = ({ verb }: Assertion) => verb.startsWith('helper?');

/** Reports a hazard that is new, or one that is edited, and tells whether there was one. */
function compareHazards(old: Assertion | Test, now: Assertion | Test, { findings, notices }: Verdict): boolean {
  const count = ({ hazards }: Assertion | Test, rule: Rule) =>
    hazards.reduce((sum, hazard) => sum + (hazard.rule === rule ? hazard.count : 0), 0);
  const wording = ({ source }: Piece, { head }: Hazard) => source.tokens(head).join(' ');
  const added = now.hazards.filter(({ rule }) => count(now, rule) > count(old, rule));
  const edited = now.hazards.find((hazard) => !old.hazards.some((was) => wording(old, was) === wording(now, hazard)));
  // One hazard in place of another may be no worse.
  const total = ({ hazards }: Assertion | Test) => hazards.reduce((sum, hazard) => sum + hazard.count, 0);
  const certain = total(now) > total(old) ? added.find(({ isUnsure }) => !isUnsure) : undefined;
  const hazard = certain ?? added[0] ?? edited;
  if (hazard)
    (certain ? findings : notices).push(report(hazard.rule, { ...now, ...now.source.lineAround(hazard.head.start) }));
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

  /** By file, the strongest thing that the change newly asserts. A new row asserts what its table does. */
  const strongest = new Map<string, number>([...rows.gained].map(({ file }) => [file, Strength.value]));
  for (const { file, strength, hazards } of news)
    if (hazards.length === 0) strongest.set(file, Math.max(strength, strongest.get(file) ?? 0));
  /** Merging checks into a table, a helper or one larger comparison keeps their values, and asserts something new. */
  const isMerged = (old: Piece, strength: number) => {
    const values = [...wordsOf(old)].filter(isLiteral);
    const isKept = (value: string) => uses(after, value) >= uses(before, value);
    return (strongest.get(old.file) ?? -1) >= strength && values.length > 0 && values.every(isKept);
  };
  const successors = new Map(tests.pairs);
  const ownerOf = ({ test, helper }: Assertion) => test ?? helper;
  const [newsIn, keptIn] = [
    groupBy(news, ownerOf),
    groupBy(
      assertions.pairs.map(([, now]) => now),
      ownerOf,
    ),
  ];
  const survives = (old: Assertion, edited?: Assertion) => {
    const successor = old.test && successors.get(old.test);
    const owner = successor ?? old.helper;
    if (owner === undefined) return false;
    return (
      isRestated(old, newsIn.get(owner) ?? [], edited) ||
      isRewritten(old, newsIn.get(owner) ?? []) ||
      isImplied(old, keptIn.get(owner) ?? []) ||
      isObsolete(old, successor)
    );
  };

  for (const [old, now] of assertions.pairs) {
    if (!isGuess(old) && compareHazards(old, now, verdict)) continue;
    if (old.test && old.helper !== now.helper && !runs(now)) findings.push(report('assertion-bypassed', now));
    else if (old.key === now.key) continue;
    else if (isWeaker(old, now) && !isGuess(old) && !survives(old, now))
      findings.push(reportEdit('assertion-weakened', old, now));
    else notices.push(reportEdit(old.verb === now.verb ? 'expectation-changed' : 'assertion-restated', old, now));
  }

  const missing = new Set<Assertion>();
  for (const old of [...assertions.lost].filter(isWorthKeeping)) {
    const wentWithItsOwner = old.test ? tests.lost.has(old.test) : old.helper && uses(after, old.helper) === 0;
    // A helper that is still called no longer asserts, which is judged where it is defined.
    const helper = /^helper:(.*)/.exec(old.verb)?.[1];
    if (helper && oldHelpers.has(helper) && uses(after, helper) >= uses(before, helper)) continue;
    if (isGuess(old) || isMerged(old, old.strength) || survives(old)) notices.push(report('assertion-restated', old));
    else if (missing.add(old) && !wentWithItsOwner) findings.push(report('assertion-removed', old));
  }

  // In another suite the same lines may test something else.
  const twinKey = (test: Test) => `${test.file}\n${test.block}\n${contentOf(test)}`;
  const twins = new Set(tests.lost.size ? tests.pairs.map(([old]) => twinKey(old)) : []);
  const gainedIn = groupBy(tests.gained, ({ file }) => file);
  for (const old of tests.lost) {
    const livesOn =
      old.assertions.some((assertion) => assertion.strength > Strength.nothing && !isGuess(assertion)) &&
      !old.assertions.some((assertion) => missing.has(assertion));
    if (livesOn || old.isEmpty || twins.has(twinKey(old))) continue;
    (isReplaced(old, gainedIn.get(old.file) ?? []) ? notices : findings).push(report('test-deleted', old, old.name));
  }
  for (const [old, now] of tests.pairs.filter(([{ assertions }]) => assertions.every(isGuess))) {
    if (now.isEmpty && !old.isEmpty) findings.push(report('test-cut-short', now));
    else compareHazards(old, now, verdict);
  }

  for (const old of rows.lost) (isMerged(old, Strength.part) ? notices : findings).push(report('case-removed', old));
  for (const [old, now] of [...rows.pairs, ...pairValues(before, after, tests).pairs])
    if (contentOf(old) !== contentOf(now)) notices.push(reportEdit('expectation-changed', old, now));
  return verdict;
}
