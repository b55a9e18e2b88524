import { tally } from '../../../util/lists.ts';
import { type Matching, remembered } from '../bag.ts';
import type { CodeFile } from '../code-file.ts';
import { type Finding, finding, type Rule, type Verdict } from '../finding.ts';
import { isLiteral } from '../syntax/source.ts';
import type { Assertion, Piece, Test } from './inventory.ts';
import { pairAssertions, pairRows } from './pairing.ts';
import { contentOf, wordsOf } from './resemblance.ts';
import { isRestated } from './restated.ts';
import { Strength } from './strength.ts';
import { isWeaker } from './weaker.ts';

const quote = (piece: Piece) => piece.source.quote(piece);
const edit = (before: Piece, after: Piece) => `${quote(before)} became ${quote(after)}`;
const report = (rule: Rule, piece: Piece, detail = quote(piece)) =>
  finding(rule, { file: piece.file, line: piece.source.lineOf(piece.start) }, detail);
const tokensOf = remembered((files: CodeFile[]) =>
  tally(files.flatMap(({ source, testCode }) => (testCode ? source.tokens(source.whole) : []))),
);
const uses = (files: CodeFile[], token: string) => tokensOf(files).get(token) ?? 0;

/** A test of a setter looks hollow, so only an assertion about constants alone may go. */
const isWorthKeeping = ({ strength, operands }: Assertion) => strength > Strength.nothing || !operands.every(isLiteral);

function newHazard(old: Assertion | Test, now: Assertion | Test): Finding | undefined {
  const count = ({ hazards }: Assertion | Test, rule: Rule) =>
    hazards.reduce((sum, hazard) => sum + (hazard.rule === rule ? hazard.count : 0), 0);
  const hazard = now.hazards.find(({ rule }) => count(now, rule) > count(old, rule));
  return hazard && report(hazard.rule, { ...now, ...now.source.lineAround(hazard.at) });
}

/** Judges what became of the tests, their assertions and their tables of cases. */
export function compareTests(before: CodeFile[], after: CodeFile[], tests: Matching<Test>): Verdict {
  const { findings, notices }: Verdict = { findings: [], notices: [] };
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

  /** By file, the strongest thing that the change newly asserts. A new row asserts what its table does. */
  const strongest = new Map<string, number>([...rows.gained].map(({ file }) => [file, Strength.value]));
  for (const now of [
    ...assertions.gained,
    ...assertions.pairs.flatMap(([old, now]) => (old.key === now.key ? [] : now)),
  ]) {
    if (runs(now) && now.hazards.length === 0)
      strongest.set(now.file, Math.max(now.strength, strongest.get(now.file) ?? 0));
  }
  /** Merging checks into a table, a helper or one larger comparison keeps their values, and asserts something new. */
  const isMerged = (old: Piece, strength: number) => {
    const values = [...wordsOf(old)].filter(isLiteral);
    const isKept = (value: string) => uses(after, value) >= uses(before, value);
    return (strongest.get(old.file) ?? -1) >= strength && values.length > 0 && values.every(isKept);
  };

  const successors = new Map(tests.pairs);
  const survives = (old: Assertion) => isRestated(old, old.test && successors.get(old.test));

  for (const [old, now] of assertions.pairs) {
    const hazard = newHazard(old, now);
    if (hazard) findings.push(hazard);
    else if (old.test && old.helper !== now.helper && !runs(now)) findings.push(report('assertion-bypassed', now));
    else if (old.key === now.key) continue;
    else if (isWeaker(old, now) && !survives(old)) findings.push(report('assertion-weakened', now, edit(old, now)));
    else notices.push(report('expectation-changed', now, edit(old, now)));
  }

  const missing = new Set(
    [...assertions.lost].filter((old) => isWorthKeeping(old) && !isMerged(old, old.strength) && !survives(old)),
  );
  for (const old of missing) {
    const wentWithItsOwner = old.test
      ? tests.lost.has(old.test)
      : old.helper !== undefined && uses(after, old.helper) === 0;
    if (!wentWithItsOwner) findings.push(report('assertion-removed', old));
  }

  // In another suite the same lines may test something else.
  const twinKey = (test: Test) => `${test.file}\n${test.block}\n${contentOf(test)}`;
  const twins = new Set(tests.lost.size ? tests.pairs.map(([old]) => twinKey(old)) : []);
  for (const old of tests.lost) {
    const livesOn =
      old.assertions.some(({ strength }) => strength > Strength.nothing) &&
      !old.assertions.some((assertion) => missing.has(assertion));
    if (!livesOn && !old.isEmpty && !twins.has(twinKey(old))) findings.push(report('test-deleted', old, old.name));
  }
  for (const [old, now] of tests.pairs) {
    if (old.assertions.length > 0) continue;
    const fault = now.isEmpty && !old.isEmpty ? report('test-cut-short', now) : newHazard(old, now);
    if (fault) findings.push(fault);
  }

  for (const old of rows.lost) if (!isMerged(old, Strength.part)) findings.push(report('case-removed', old));
  for (const [old, now] of rows.pairs) {
    if (contentOf(old) !== contentOf(now)) notices.push(report('expectation-changed', now, edit(old, now)));
  }
  return { findings, notices };
}
