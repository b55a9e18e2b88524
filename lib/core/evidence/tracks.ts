// Each test's track record, and whether that shows it to be flaky. It is worked out from the file's log every time, so
// a run that corrects itself takes its conclusions back too.
import type { Project } from '../../protocol/settings.ts';
import { type Entry, type Evidence, wholeSetOf } from './evidence.ts';
import type { FailureSet } from './failure-set.ts';
import { canFlake, hidesTests, isRemembered, type Track, testOf } from './flake.ts';

/** By `testOf`. */
export type Tracks = Map<string, Track>;

/** One or two branches that pass may hold a fix. */
export const BRANCHES_THAT_SHOW_A_FLAKE = 3;
/** A blip is a failure that passes again within this many runs. */
const LONGEST_BLIP = 2;
const BLIPS_THAT_SHOW_A_FLAKE = 2;
const WAYS_KEPT = 5;

/** A file with more failures than this is broken, and its tests are not followed one by one. */
const MAX_TRACKS = 200;

export const isFollowed = (set: FailureSet | undefined): boolean =>
  !set || (set.count <= MAX_TRACKS && set.count === set.failures.length);

const hashesByTest = (set: FailureSet | undefined) =>
  new Map(set?.failures.filter(canFlake).map((failure) => [testOf(failure), failure.hash]));

const UNSEEN: Track = { ways: [], failed: 0, runs: 0, failedAt: 0, flaky: false, retried: 0, blips: 0 };

const recovered = (track: Track, hash: string): Track => ({
  ...track,
  ways: [...track.ways.filter((way) => way !== hash), hash].slice(-WAYS_KEPT),
  streak: undefined,
});

/** Counts the entry's run, and those before it that left no entry because they repeated the last one. */
function counted(track: Track, { nth }: Entry): Track {
  const { streak } = track;
  const repeats = nth && track.nth ? Math.max(0, nth - track.nth - 1) : 0;
  return {
    ...track,
    nth: nth ?? track.nth,
    runs: track.runs + repeats + 1,
    failed: track.failed + (streak ? repeats : 0),
    streak: streak && { ...streak, runs: streak.runs + repeats, alike: streak.alike + repeats },
  };
}

function afterFailure(track: Track, hash: string, { sha, at }: Entry): Track {
  const { runs = 0, alike = 0, passedOn = [] } = track.streak ?? {};
  return {
    ...track,
    flaky: track.flaky || track.blips >= BLIPS_THAT_SHOW_A_FLAKE,
    failed: track.failed + 1,
    failedAt: at,
    streak: { runs: runs + 1, alike: hash === track.streak?.hash ? alike + 1 : 1, hash, sha, passedOn },
  };
}

const afterRetry = (track: Track, hash: string, { at }: Entry): Track => ({
  ...recovered(track, hash),
  flaky: true,
  failed: track.failed + 1,
  retried: track.retried + 1,
  failedAt: at,
});

function afterPass(track: Track, { sha }: Entry): Track {
  const { streak } = track;
  if (!streak) return track;
  return {
    ...recovered(track, streak.hash),
    flaky: track.flaky || (sha !== undefined && sha === streak.sha),
    blips: track.blips + Number(streak.runs <= LONGEST_BLIP),
  };
}

/** A branch or a fixer's runner has passed the test, on a commit at which the default branch failed it. */
function afterPassElsewhere(track: Track, { branch }: Entry): Track {
  const { streak } = track;
  if (!streak) return track;
  const passedOn = [...new Set([...streak.passedOn, branch ?? ''])];
  const next = { ...track, runs: track.runs + 1, streak: { ...streak, passedOn } };
  return branch && passedOn.length < BRANCHES_THAT_SHOW_A_FLAKE
    ? next
    : { ...recovered(next, streak.hash), flaky: true };
}

function addReport(tracks: Tracks, entry: Entry, evidence: Evidence, project: Project): void {
  const set = wholeSetOf(evidence, entry);
  if (!isFollowed(set)) return;
  const [failing, retried] = [hashesByTest(set), hashesByTest(evidence.sets[entry.retried ?? ''])];
  const mayNotHaveRun = set?.failures.some(hidesTests);
  for (const [test, track] of tracks) {
    if (!track.streak && !isRemembered(track, { project, now: entry.at })) tracks.delete(test);
  }
  for (const test of new Set([...tracks.keys(), ...failing.keys(), ...retried.keys()])) {
    const track = counted(tracks.get(test) ?? UNSEEN, entry);
    const [failure, retry] = [failing.get(test), retried.get(test)];
    if (retry) tracks.set(test, afterRetry(track, retry, entry));
    else if (failure) tracks.set(test, afterFailure(track, failure, entry));
    else tracks.set(test, mayNotHaveRun ? track : afterPass(track, entry));
  }
}

/** The tracks after some of the first entries of the log, or all of them. */
export function tracksAfter(evidence: Evidence, entries: Entry[], project: Project): Tracks {
  const tracks: Tracks = new Map(Object.entries(evidence.before.tracks ?? {}));
  for (const entry of entries) {
    if (entry.role === 'report') addReport(tracks, entry, evidence, project);
    for (const test of (entry.base === 'red' && entry.passed) || []) {
      const track = tracks.get(test);
      if (track) tracks.set(test, afterPassElsewhere(track, entry));
    }
  }
  return tracks;
}

/** What must be kept of the first entries once they are dropped: the tracks of tests that have passed, then or since. */
export function tracksToKeep(
  evidence: Evidence,
  dropped: Entry[],
  project: Project,
): Record<string, Track> | undefined {
  const then = tracksAfter(evidence, dropped, project);
  const kept = [...tracksAfter(evidence, evidence.entries, project)]
    .filter(([, { flaky, blips, streak }]) => flaky || blips > 0 || streak?.passedOn.length)
    .sort(([, a], [, b]) => Number(b.flaky) - Number(a.flaky) || b.failedAt - a.failedAt)
    .flatMap(([test]) => {
      const track = then.get(test);
      return track ? [[test, track] as const] : [];
    });
  return kept.length > 0 ? Object.fromEntries(kept.slice(0, MAX_TRACKS)) : undefined;
}
