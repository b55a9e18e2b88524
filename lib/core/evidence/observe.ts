// What a run of the default branch adds to one file's evidence.
import { type Entry, type Evidence, isVerdict, openSet, setOf } from './evidence.ts';
import { type FailureSet, identifySet, skippedAmong } from './failure-set.ts';
import { canFlake, testOf } from './flake.ts';
import { testOfReported } from './flakiness.ts';
import { entryOf, keepIfChanged, type Occasion, withEntry } from './log.ts';
import { compareOrder, type JudgedRun, ranWhole, sightingOf } from './run.ts';

interface Failures {
  id: string;
  set: FailureSet;
}

type Outcome =
  | { kind: 'passed' }
  | { kind: 'failed'; failures: Failures }
  /** Nothing steady failed, but known failures were skipped. They stay open, and get no vote. */
  | { kind: 'skipped'; failures: Failures }
  /** It failed, but a newer run has reported already. It may count as a vote, and opens nothing. */
  | { kind: 'late vote'; failures: Failures }
  /** The run cannot tell, so whatever its earlier parts said is taken back. */
  | { kind: 'inconclusive' }
  /** The evidence stays as it is. */
  | { kind: 'ignored' };

/** Where a run stands among the verdicts in the log. */
interface Position {
  /** A newer complete run is known, whether or not the log has it. */
  isOutdated: boolean;
  /** The run's own verdict, from fewer parts or an earlier attempt. */
  own?: Entry;
  /** Of the other runs, the last before this one and the last of all. */
  previous?: Entry;
  latest?: Entry;
}

/** Applies a default-branch run. `newer` is the newest complete run, where that is a later one. */
export function observe(
  evidence: Evidence | undefined,
  run: JudgedRun,
  newer: JudgedRun | 'unknown' | undefined,
  occasion: Occasion,
): Evidence | undefined {
  const start = evidence ?? blank(occasion);
  // The newer run may have left no entry, having changed nothing. Without one, the older run would have the last word.
  // A file that it has renamed has not passed, and is about to be moved.
  const canTell = typeof newer === 'object' && !newer.renames.some(({ from }) => from === occasion.file);
  const caughtUp = canTell ? withRun(start, newer, false) : start;
  const next = withRun(caughtUp, run, newer !== undefined);
  const failed = !newer && (run.failures.has(occasion.file) || run.retried.has(occasion.file));
  return keepIfChanged(evidence, next, { run: run.run, failed }, occasion);
}

const blank = ({ file, now }: Occasion): Evidence => ({
  file,
  revision: 0,
  reportedAt: now,
  entries: [],
  sets: {},
  before: { episode: { id: `from ${now}` } },
});

function withRun(evidence: Evidence, run: JudgedRun, isOutdated: boolean): Evidence {
  const position = positionOf(evidence, run, isOutdated);
  const outcome = outcomeOf(evidence, run, position);
  switch (outcome.kind) {
    case 'passed':
      return logged(evidence, run, position, 'report');
    case 'failed':
      return logged(evidence, run, position, 'report', outcome.failures);
    case 'skipped':
      return logged(evidence, run, position, 'skip', outcome.failures);
    case 'late vote':
      return logged(evidence, run, position, 'vote', outcome.failures);
    case 'inconclusive':
      return withEntry(evidence, run.run, undefined);
    case 'ignored':
      return evidence;
  }
}

function positionOf({ entries }: Evidence, run: JudgedRun, isOutdated: boolean): Position {
  const verdicts = entries.filter(isVerdict);
  const others = verdicts.filter((entry) => entry.run !== run.run);
  return {
    isOutdated,
    own: verdicts.find((entry) => entry.run === run.run),
    previous: others.findLast((entry) => compareOrder(entry, run) < 0),
    latest: others.at(-1),
  };
}

function outcomeOf(evidence: Evidence, run: JudgedRun, position: Position): Outcome {
  const { file, sets, before } = evidence;
  const { own, previous, isOutdated } = position;
  const isOlderThanLog = before.last && compareOrder(run, before.last) <= 0;
  if (run.silent || (own ? own.version >= run.version : isOlderThanLog)) return { kind: 'ignored' };
  const reported = sightingOf(run, file);
  if (!reported) return { kind: 'inconclusive' };

  // A re-run that skips what its first attempt failed has not passed it either.
  const known = setOf(evidence, previous) ?? setOf(evidence, own);
  const skips = [run.skipped.get(file), run.skipped.get(undefined)];
  // A run that stopped early may have stopped within this file.
  const notRun = ranWhole(run, file) ? skippedAmong(known, ...skips) : (known?.failures ?? []);
  if (reported.length === 0 && notRun.length === 0) {
    // The skipped tests may be among the failures that were too many to keep.
    const mayHideFailures = known && known.count > known.failures.length && skips.some(Boolean);
    return { kind: mayHideFailures || isOvertakenPass(position) ? 'inconclusive' : 'passed' };
  }

  const { id, build } = identifySet(reported, notRun, sets);
  const failures = { id, set: sets[id] ?? build() };
  // A flaky test's failure is no word on the tests that did not run.
  const flaky = new Set(evidence.flakes?.map(({ failure }) => testOf(failure)));
  const hasFailed = notRun.length === 0 || reported.some((failure) => !flaky.has(testOfReported(failure)));
  if (own || !isOutdated) return { kind: hasFailed ? 'failed' : 'skipped', failures };
  const isVote = hasFailed && mayVoteLate(evidence, failures.set, position);
  return isVote ? { kind: 'late vote', failures } : { kind: 'ignored' };
}

/** A pass ends nothing once a later run has reported. One that was logged before then stands. */
const isOvertakenPass = ({ isOutdated, own, previous, latest }: Position): boolean =>
  own?.set !== null && (isOutdated || previous !== latest);

/** Where the newer run is green, the vote is kept but not counted: that run may have a red job still to come. */
const mayVoteLate = (evidence: Evidence, { fingerprint }: FailureSet, { latest }: Position): boolean =>
  latest?.set === null || fingerprint === openSet(evidence)?.fingerprint;

function logged(evidence: Evidence, run: JudgedRun, { own }: Position, role: Entry['role'], failures?: Failures) {
  const retries = run.retried.get(evidence.file)?.filter(canFlake) ?? [];
  const retried = retries.length > 0 ? identifySet(retries, [], evidence.sets) : undefined;
  const sets = { ...evidence.sets };
  if (retried) sets[retried.id] = retried.build();
  if (failures) sets[failures.id] = failures.set;
  return withEntry({ ...evidence, sets }, run.run, {
    ...entryOf(run),
    sha: run.commit?.sha,
    nth: own?.nth ?? run.nth,
    onset: own?.onset ?? run.onset,
    retried: retried?.id,
    set: failures?.id ?? null,
    role,
  });
}
