// What follows from a test being flaky: it is listed, and its failures are no debt unless they go on too long for luck.
import type { Failure } from '../../protocol/failure.ts';
import type { Project } from '../../protocol/settings.ts';
import { withinBytes } from '../../util/lists.ts';
import { clip } from '../../util/text.ts';
import { type Entry, type Evidence, isVerdict, wholeSetOf } from './evidence.ts';
import { identifySet, storedName } from './failure-set.ts';
import { FLAKES_BYTES, type Flake, type Track, testOf } from './flake.ts';
import { isFollowed, type Tracks, tracksAfter } from './tracks.ts';
import { hashOf } from './whose-fault.ts';

const LUCK = 0.01;
/** A test that fails so often in a row is broken for all purposes, whatever its rate was. */
const LONGEST_STREAK = 50;
const MESSAGE_CHARACTERS = 400;

/** The streak that luck would give less than once in a hundred, over as many runs as the test has had before it. */
function unluckyStreak({ failed, retried, runs, streak }: Track): number {
  const earlier = Math.max(1, runs - (streak?.runs ?? 0));
  // Laplace's rule, which does not trust a rate that rests on few runs.
  const rate = (failed - retried - (streak?.runs ?? 0) + 1) / (earlier + 2);
  return Math.min(LONGEST_STREAK, Math.ceil(Math.log(LUCK / earlier) / Math.log(rate)));
}

/** Whether the test's failure is put down to its flakiness, and so is no debt. */
function isLeftOut(track: Track | undefined, { confirmCount }: Project): boolean {
  if (!track?.flaky) return false;
  const { streak, ways } = track;
  if (!streak) return true;
  const failsInANewWay = streak.alike > 1 && !ways.includes(streak.hash);
  if (failsInANewWay) return false;
  // The last runs of the streak are the votes that confirm it.
  return streak.runs <= Math.max(1, unluckyStreak(track) - confirmCount);
}

function flakesOf(evidence: Evidence, tracks: Tracks): Flake[] | undefined {
  const logged = evidence.entries.flatMap((entry) => [wholeSetOf(evidence, entry), evidence.sets[entry.retried ?? '']]);
  const failures = [
    ...(evidence.flakes ?? []).map(({ failure }) => failure),
    ...[...new Set(logged.toReversed())].reverse().flatMap((set) => set?.failures ?? []),
  ];
  const flakes = [...new Map(failures.map((failure) => [testOf(failure), failure]))].flatMap(([test, last]) => {
    const track = tracks.get(test);
    if (!track?.flaky) return [];
    const { ways, failed, runs, nth, failedAt, streak } = track;
    const failure = { ...last, message: last.message && clip(last.message, MESSAGE_CHARACTERS) };
    return [{ ways, failed, runs, nth, failedAt, failure, failing: streak !== undefined }];
  });
  return flakes.length > 0 ? withinBytes(flakes, FLAKES_BYTES) : undefined;
}

/** A pass that made a test look flaky can be taken back, by a slower job of its run. What was left out for it then counts. */
function withFailuresRestored(evidence: Evidence, tracks: Tracks, project: Project): Entry[] {
  const { entries } = evidence;
  return entries.map((entry, index) => {
    if (!entry.all) return entry;
    const hasFlake = (known: Tracks) =>
      wholeSetOf(evidence, entry)?.failures.some((failure) => known.get(testOf(failure))?.flaky);
    if (hasFlake(tracks)) return entry;
    // A test that was flaky in its day may have been forgotten since.
    const next = entries.findIndex((later, at) => at > index && isVerdict(later));
    const inItsDay = tracksAfter(evidence, next < 0 ? entries : entries.slice(0, next), project);
    return hasFlake(inItsDay) ? entry : { ...entry, set: entry.all, all: undefined };
  });
}

/**
 * Lists the file's flaky tests, and leaves their failures out of its latest verdict. Those that are being fixed stay in,
 * or one lucky pass would throw away a fix that has been paid for.
 */
export function withFlakes(
  evidence: Evidence,
  { project, beingFixed }: { project: Project; beingFixed?: string[] },
): Evidence {
  const { entries: logged, sets, before } = evidence;
  const hasNeverPassed = logged.every(({ set, all, retried }) => set && set === logged[0]?.set && !all && !retried);
  if (hasNeverPassed && !before.tracks && !evidence.flakes) return evidence;

  const tracks = tracksAfter(evidence, logged, project);
  const entries = withFailuresRestored(evidence, tracks, project);
  const listed = { ...evidence, entries, flakes: flakesOf(evidence, tracks) };
  const latest = entries.findLast(isVerdict);
  const [wholeId, whole] = [latest?.all ?? latest?.set, wholeSetOf(evidence, latest)];
  if (!latest || !wholeId || !whole || !isFollowed(whole)) return listed;

  const steady = whole.failures.filter(
    (failure) => !isLeftOut(tracks.get(testOf(failure)), project) || beingFixed?.includes(failure.hash),
  );
  const { id, build } = identifySet([], steady, {});
  const verdict = { ...latest, set: steady.length > 0 ? id : null, all: id === wholeId ? undefined : wholeId };
  return {
    ...listed,
    entries: entries.map((entry) => (entry === latest ? verdict : entry)),
    sets: verdict.set && !sets[id] ? { ...sets, [id]: build() } : sets,
  };
}

export const testOfReported = (failure: Failure): string => testOf({ kind: failure.kind, name: storedName(failure) });

/** Whether a flaky test of the failure's file is known to fail in just this way. */
export function isKnownFlake(failure: Failure, flakes: Flake[] = []): boolean {
  const hash = flakes.length > 0 ? hashOf(failure) : '';
  // A stored hash may be from before the file was renamed.
  return flakes.some(
    ({ ways, failure: last }) =>
      ways.includes(hash) || (ways.includes(last.hash) && hashOf({ ...last, file: failure.file }) === hash),
  );
}
