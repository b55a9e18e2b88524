import { groupBy, likeness, Matching, tally } from '../bag.ts';
import type { CodeFile } from '../code-file.ts';
import { type Finding, finding, type Rule, type Verdict } from '../finding.ts';
import { standing } from '../languages/index.ts';
import { isLiteral } from '../syntax/source.ts';
import type { Assertion, Piece, Test } from './inventory.ts';
import { ROUNDING, Strength } from './strength.ts';

const quote = (piece: Piece) => piece.source.quote(piece);
const report = (rule: Rule, piece: Piece, detail = quote(piece)) =>
  finding(rule, { file: piece.file, line: piece.source.lineOf(piece.start) }, detail);
const edit = (before: Piece, after: Piece) => `${quote(before)} became ${quote(after)}`;
const content = (piece: Piece) => piece.source.tokens(piece).join(' ');
const everything = () => '';

function remembered<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => known.get(key) ?? (known.set(key, compute(key)).get(key) as V);
}

const wordsOf = remembered((piece: Piece) => piece.source.words(piece));
const alike = (a: Piece, b: Piece) => likeness(wordsOf(a), wordsOf(b));
const claimsOf = remembered((test: Test) => new Set(test.assertions.map(({ key }) => key)));
const titleOf = remembered((test: Test) => new Set(test.name.toLowerCase().match(/[a-z]+|\d+/g)));

/** Follows each test through moves and renames. */
export function matchTests(before: CodeFile[], after: CodeFile[]): Matching<Test> {
  const testsOf = (files: CodeFile[]) => files.flatMap(({ testCode }) => testCode?.tests ?? []);
  const claims = (test: Test) => [...claimsOf(test)].join('\n');
  const stillRuns = (old: Test, now: Test) => Number(standing(now.file) >= standing(old.file));
  const renamed = (old: Test, now: Test) => {
    const score =
      alike(old, now) + likeness(claimsOf(old), claimsOf(now)) / 2 + likeness(titleOf(old), titleOf(now)) / 4;
    return score > 0.85 ? score * stillRuns(old, now) : 0;
  };
  return new Matching(testsOf(before), testsOf(after))
    .by((test) => `${test.file}\n${test.name}\n${claims(test)}`)
    .by((test) => `${test.name}\n${claims(test)}`, stillRuns)
    .by(
      (test) => `${test.file}\n${test.name}`,
      (old, now) => 1 + alike(old, now),
    )
    .by((test) => test.name, stillRuns)
    .by((test) => claims(test) || test.name, renamed)
    .by((test) => test.file, renamed)
    .by(everything, renamed);
}

function isWeaker(old: Assertion, now: Assertion): boolean {
  if ((now.tolerance ?? 0) > (old.tolerance ?? ROUNDING)) return true;
  const isRestated = old.yesOrNo && now.verb === '' && now.strength > Strength.nothing;
  return now.strength < old.strength && !isRestated;
}

function newHazard(old: Assertion, now: Assertion): Finding | undefined {
  const count = ({ hazards }: Assertion, rule: Rule) =>
    hazards.reduce((sum, hazard) => sum + (hazard.rule === rule ? hazard.count : 0), 0);
  const hazard = now.hazards.find(({ rule }) => count(now, rule) > count(old, rule));
  return hazard && report(hazard.rule, { ...now, ...now.source.lineAround(hazard.at) });
}

/** Judges what became of the tests, their assertions and their tables of cases. */
export function compareTests(before: CodeFile[], after: CodeFile[], tests: Matching<Test>): Verdict {
  const verdict: Verdict = { findings: [], notices: [] };
  const tokensOf = (files: CodeFile[]) =>
    tally(files.flatMap(({ source, testCode }) => (testCode ? source.tokens(source.whole) : [])));
  const [oldTokens, newTokens] = [tokensOf(before), tokensOf(after)];
  const successors = new Map(tests.pairs);
  const numbers = new Map([...tests.lost, ...tests.gained, ...successors.values()].map((test, index) => [test, index]));
  const place = ({ test, file, helper }: Assertion) =>
    test ? `${numbers.get(successors.get(test) ?? test)}` : `${file}\n${helper}`;

  const assertionsOf = (files: CodeFile[]) => files.flatMap(({ testCode }) => testCode?.assertions ?? []);
  const isOrphaned = ({ helper }: Assertion, tokens: Map<string, number>) =>
    helper !== undefined && tokens.get(helper) === 1;
  /** An assertion may move to another test, or to a helper that something calls. */
  const stillCounts = (old: Assertion, now: Assertion) =>
    Number(
      now.test
        ? standing(now.file) >= standing(old.file)
        : !old.test || (now.helper !== undefined && !isOrphaned(now, newTokens) && !successorIsGone(old, now)),
    );
  const successorIsGone = (old: Assertion, now: Assertion) => old.test?.name === now.helper;
  const resemblance = (old: Assertion, now: Assertion) => 1 + alike(old, now) + (isWeaker(old, now) ? 0 : 0.3);
  const subject = ({ operands }: Assertion) => operands.find((operand) => !isLiteral(operand)) ?? '';
  const assertions = new Matching(assertionsOf(before), assertionsOf(after))
    .by((assertion) => `${place(assertion)}\n${assertion.key}`)
    .by(({ key }) => key, stillCounts)
    .by((assertion) => `${place(assertion)}\n${subject(assertion)}`, resemblance)
    .by(place, (old, now) =>
      isCopy(now) && old.operands.join() !== subject(now) && alike(old, now) < 1 && /\d|"/.test(now.key)
        ? 0
        : resemblance(old, now),
    );

  function isCopy(now: Assertion): boolean {
    const siblings = now.test?.assertions ?? [];
    const index = siblings.length < 200 ? siblings.indexOf(now) : 0;
    return siblings[index - 1]?.key === now.key || siblings[index + 1]?.key === now.key;
  }

  /** Merging checks into a table, a helper or one larger comparison keeps their values, and asserts something new. */
  const rewritten = [
    ...assertions.gained,
    ...assertions.pairs.flatMap(([old, now]) => (old.key === now.key ? [] : now)),
  ];
  const fresh = groupBy(
    rewritten.filter(
      (now) =>
        !isOrphaned(now, newTokens) &&
        (standing(now.file) > 1 ||
          !now.test ||
          !tests.gained.has(now.test) ||
          before.some(({ file }) => file === now.file)),
    ),
    ({ file }) => file,
  );
  const strongest = new Map(
    [...fresh].map(([file, group]) => [file, group.reduce((most, { strength }) => Math.max(most, strength), 0)]),
  );
  const rows = new Matching(
    ...([before, after].map((files) => files.flatMap(({ testCode }) => testCode?.rows ?? [])) as [Piece[], Piece[]]),
  )
    .by(content)
    .by(
      ({ file }) => file,
      (old, now) => 1 + alike(old, now),
    );
  const tabled = new Set([...rows.gained].map(({ file }) => file));
  const isAbsorbed = (piece: Piece, strength: number) => {
    const words = [...wordsOf(piece)];
    const values = words.filter(isLiteral);
    const kept = (word: string) => (newTokens.get(word) ?? 0) >= (oldTokens.get(word) ?? 0);
    return (
      (tabled.has(piece.file) || (strongest.get(piece.file) ?? -1) >= strength) &&
      values.length > 0 &&
      values.every(kept)
    );
  };

  for (const [old, now] of assertions.pairs) {
    const hazard = newHazard(old, now);
    if (hazard) verdict.findings.push(hazard);
    else if (isOrphaned(now, newTokens) && old.helper !== now.helper && old.test)
      verdict.findings.push(report('assertion-bypassed', now));
    else if (old.key === now.key) continue;
    else if (isWeaker(old, now)) verdict.findings.push(report('assertion-weakened', now, edit(old, now)));
    else verdict.notices.push(report('expectation-changed', now, edit(old, now)));
  }

  const missing = new Set(
    [...assertions.lost].filter((old) => old.strength > Strength.nothing && !isAbsorbed(old, old.strength)),
  );
  for (const old of missing) {
    const isDeadHelper = !old.test && old.helper !== undefined && !newTokens.has(old.helper);
    if (!isDeadHelper && !(old.test && tests.lost.has(old.test)))
      verdict.findings.push(report('assertion-removed', old));
  }
  for (const old of tests.lost) {
    const livesOn = old.assertions.length > 0 && old.assertions.every((assertion) => !missing.has(assertion));
    if (!livesOn && !old.isEmpty) verdict.findings.push(report('test-deleted', old, old.name));
  }
  for (const [old, now] of tests.pairs) {
    if (now.isEmpty && !old.isEmpty && old.assertions.length === 0)
      verdict.findings.push(report('test-cut-short', now));
  }
  for (const old of rows.lost) if (!isAbsorbed(old, Strength.part)) verdict.findings.push(report('case-removed', old));
  for (const [old, now] of rows.pairs)
    if (content(old) !== content(now)) verdict.notices.push(report('expectation-changed', now, edit(old, now)));
  return verdict;
}
