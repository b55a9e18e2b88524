import { groupBy } from '../../../util/lists.ts';
import { likeness, Matching } from '../bag.ts';
import type { CodeFile } from '../code-file.ts';
import type { Verdict } from '../finding.ts';
import type { Test } from '../tests/inventory.ts';
import { freshTests } from '../tests/pairing.ts';
import { widening } from './conditions.ts';
import { harmDetector } from './harm.ts';
import { reachOf } from './reach.ts';
import { reportOf, type Sighting, sightingsIn } from './sightings.ts';

const kind = ({ marker }: Sighting) => `${marker.in} ${marker.pattern.source}`;
const identity = (sighting: Sighting) => [kind(sighting), ...sighting.codes, '\n', ...sighting.context].join(' ');
const isSkip = ({ marker }: Sighting) => marker.rule === 'test-skipped' || marker.rule === 'test-expected-to-fail';

/** The same marker on the same code, silencing no more than it did, or waiting no longer. */
function carriedOver(old: Sighting, now: Sighting): number {
  const wasCovered = (code: string) => old.codes.some((was) => was === code || Number(code) < Number(was));
  const isNoWider = old.codes.length === 0 || (now.codes.length > 0 && now.codes.every(wasCovered));
  const names = ({ context }: Sighting) => new Set([...context].filter((word) => word[0] !== '"'));
  const [few, many] = [names(old), names(now)].sort((a, b) => a.size - b.size) as [Set<string>, Set<string>];
  const isSameCode = [...few].filter((word) => many.has(word)).length * 2 > few.size || few.size === 0;
  return isNoWider && (isSameCode || now.marker.rule === 'timeout-raised') ? 1 + likeness(few, many) : 0;
}

/** Judges the skips, suppressions and escapes that the change adds or widens, but not those that it moves or narrows. */
export function compareMarkers(before: CodeFile[], after: CodeFile[], tests: Matching<Test>): Verdict {
  const verdict: Verdict = { findings: [], notices: [] };
  const add = (sighting: Sighting, isCertain: boolean) =>
    verdict[isCertain && !sighting.marker.unsure ? 'findings' : 'notices'].push(reportOf(sighting));
  const compareConditions = ({ pairs }: Matching<Sighting>) => {
    for (const [old, now] of pairs) {
      const wider = isSkip(now) && widening(old, now);
      if (wider) add(now, wider === 'certain');
    }
  };
  const [olds, nows] = [before.flatMap(sightingsIn), after.flatMap(sightingsIn)];

  // Skips are compared test by test, so that one may follow its test to another file, and may not hop to another test.
  const lasting = new Set(tests.pairs.flat());
  const reached = [...olds, ...nows].filter(isSkip).flatMap((skip) => reachOf(skip).map((test) => ({ skip, test })));
  const byTest = groupBy(reached, ({ test }) => test);
  const skipsOf = (test: Test) => byTest.get(test)?.map(({ skip }) => skip) ?? [];
  const known = new Set(olds.map(identity));
  for (const [old, now] of tests.pairs) {
    const skips = new Matching(skipsOf(old), skipsOf(now))
      .by(identity)
      .by(kind)
      .by(({ marker }) => marker.rule);
    compareConditions(skips);
    // A helper that could skip already may be called for what else it does.
    for (const skip of skips.gained) add(skip, !(skip.helper && known.has(identity(skip))));
  }

  const isLeft = (sighting: Sighting) => !isSkip(sighting) || !reachOf(sighting).some((test) => lasting.has(test));
  const others = new Matching(olds.filter(isLeft), nows.filter(isLeft))
    .by((sighting) => `${sighting.in.file} ${sighting.test?.name} ${identity(sighting)}`)
    .by(identity)
    .by((sighting) => sighting.in.file + kind(sighting), carriedOver)
    .by(kind, (old, now) => (old.in.file === now.in.file ? 0 : carriedOver(old, now)));
  compareConditions(others);
  const harms = harmDetector(before, freshTests(tests));
  for (const sighting of others.gained) {
    const harm = harms(sighting);
    if (harm) add(sighting, harm === 'certain');
  }
  return verdict;
}
