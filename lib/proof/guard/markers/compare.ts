import { groupBy } from '../../../util/lists.ts';
import type { CodeFile } from '../code-file.ts';
import { type Certainty, findingOnLine, type Verdict } from '../finding.ts';
import { countShared, likeness, Matching } from '../matching.ts';
import type { Test } from '../tests/inventory.ts';
import { newTestsOf } from '../tests/pairing.ts';
import { memoized } from '../util.ts';
import { addedMarkerJudge } from './added.ts';
import { widening } from './conditions.ts';
import { type Marker, markersIn } from './find.ts';
import { reachOf } from './reach.ts';

const spelling = ({ pattern }: Marker) => pattern.source;
const identity = memoized((marker: Marker) =>
  [spelling(marker), ...marker.codes, '\n', ...marker.source.words(marker.subject)].join(' '),
);
const namesOf = memoized(({ source, subject }: Marker) => new Set(source.codeOf(subject).match(/[\p{L}\p{N}_$]+/gu)));
/** An example in a doc comment is no test of the file's, so its skip is judged like a suppression. */
const isSkip = ({ kind }: Marker) => /^test-(?:skipped|expected)/.test(kind.rule) && kind.fineIn !== 'new-lines';

/** Above zero for the same marker on the same code, which silences no more than it did, or waits no longer. */
function carriedOver(old: Marker, now: Marker): number {
  const wasCovered = (code: string) => old.codes.some((was) => was === code || Number(code) < Number(was));
  const isNoWider = old.codes.length === 0 || (now.codes.length > 0 && now.codes.every(wasCovered));
  const [had, has] = [namesOf(old), namesOf(now)];
  const fewest = Math.min(had.size, has.size);
  const isSameCode = fewest === 0 || countShared(had, has) * 2 > fewest;
  return isNoWider && (isSameCode || now.kind.rule === 'timeout-raised') ? 1 + likeness(had, has) : 0;
}

/** Judges the skips, suppressions and escapes that the change adds or widens, but not those that it moves or narrows. */
export function compareMarkers(before: CodeFile[], after: CodeFile[], tests: Matching<Test>): Verdict {
  const verdict: Verdict = { findings: [], notices: [] };
  const add = (marker: Marker, certainty: Certainty | undefined) => {
    const list = certainty === 'certain' && !marker.kind.unsure ? verdict.findings : verdict.notices;
    if (certainty) list.push(findingOnLine(marker.kind.rule, marker));
  };
  const [olds, nows] = [before.flatMap(markersIn), after.flatMap(markersIn)];

  // Skips are compared test by test, so that one may follow its test to another file, and may not hop to another test.
  const reached = [...olds, ...nows].filter(isSkip).flatMap((skip) => reachOf(skip).map((test) => ({ skip, test })));
  const byTest = groupBy(reached, ({ test }) => test);
  const skipsOf = (test: Test) => byTest.get(test)?.map(({ skip }) => skip) ?? [];
  const known = new Set(olds.map(identity));
  for (const [old, now] of tests.pairs.filter(([, test]) => byTest.has(test))) {
    const skips = new Matching(skipsOf(old), skipsOf(now)).by(identity).by(spelling);
    for (const [was, is] of skips.by(({ kind }) => kind.rule).pairs) add(is, widening(was, is));
    for (const skip of skips.gained) {
      // A helper that could skip already may be called for what else it does.
      const isOldHelper = known.has(identity(skip)) && skip.testCode?.helperAround(skip.source.nodeAt(skip.start));
      add(skip, isOldHelper ? 'possible' : 'certain');
    }
  }

  const lasting = new Set(tests.pairs.flat());
  const isLeft = (marker: Marker) => !isSkip(marker) || !reachOf(marker).some((test) => lasting.has(test));
  const others = new Matching(olds.filter(isLeft), nows.filter(isLeft))
    .by((marker) => `${marker.file} ${marker.test?.name} ${identity(marker)}`)
    .by(identity)
    .by((marker) => marker.file + spelling(marker), carriedOver)
    .by(spelling, (old, now) => (old.file === now.file ? 0 : carriedOver(old, now)));
  for (const [old, now] of others.pairs) if (isSkip(now)) add(now, widening(old, now));
  const judge = addedMarkerJudge(before, after, newTestsOf(tests));
  for (const marker of others.gained) add(marker, judge(marker));
  return verdict;
}
