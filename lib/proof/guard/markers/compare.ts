import type { CodeChange } from '../code-change.ts';
import { findingOnLine, type Judgement, unsure } from '../finding.ts';
import { countShared, likeness } from '../matching.ts';
import { wordsOf } from '../syntax/source.ts';
import { memoized } from '../util.ts';
import { addedMarkerJudge } from './added.ts';
import { widening } from './conditions.ts';
import { type Certainty, type Marker, markersIn, reachOf } from './find.ts';

const spelling = ({ pattern }: Marker) => pattern.source;
const identity = (marker: Marker) => [spelling(marker), ...marker.codes, '\n', ...wordsOf(marker.subject)].join(' ');
const namesOf = memoized(({ subject }: Marker) => new Set(subject.code.match(/[\p{L}\p{N}_$]+/gu)));
/** An example in a doc comment is no test of the file's, so its skip is judged like a suppression. */
const isSkip = ({ kind }: Marker) => /^test-(?:skipped|expected)/.test(kind.rule) && kind.fineIn !== 'new-lines';

const judged = (marker: Marker, certainty: Certainty): Judgement[] =>
  certainty ? [unsure(findingOnLine(marker.kind.rule, marker), certainty === 'possible' || !!marker.kind.unsure)] : [];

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
export function* compareMarkers(change: CodeChange): Iterable<Judgement> {
  const { match, placeOf } = change;
  const skippedBy = (marker: Marker) => (isSkip(marker) ? reachOf(marker).filter(change.lasts) : []);
  // Skips are compared test by test, so that one may follow its test to another file, and may not hop to another test.
  const perTest = (skip: Marker) => skippedBy(skip).map((test) => ({ ...skip, test }));
  const skips = match((source) => markersIn(source).flatMap(perTest))
    .by((skip) => `${placeOf(skip)} ${identity(skip)}`)
    .by((skip) => `${placeOf(skip)} ${spelling(skip)}`)
    .by((skip) => `${placeOf(skip)} ${skip.kind.rule}`);
  const others = match((source) => markersIn(source).filter((marker) => skippedBy(marker).length === 0))
    .by((marker) => `${marker.file} ${marker.test?.name} ${identity(marker)}`)
    .by(identity)
    .by((marker) => marker.file + spelling(marker), carriedOver)
    .by(spelling, (old, now) => old.file !== now.file && carriedOver(old, now));

  for (const [old, now] of [...skips.pairs, ...others.pairs]) if (isSkip(now)) yield* judged(now, widening(old, now));
  // A helper that could skip already may be called for what else it does.
  const known = new Set([...change.before.values()].flatMap(markersIn).filter(isSkip).map(identity));
  for (const skip of skips.gained)
    yield* judged(skip, skip.helper && known.has(identity(skip)) ? 'possible' : 'certain');
  const judge = addedMarkerJudge(change);
  for (const marker of others.gained) yield* judged(marker, judge(marker));
}
