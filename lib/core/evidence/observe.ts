import { type Evidence, isVerdict, openSet, setOf } from './evidence.ts';
import { nameSet, skippedAmong } from './failure-set.ts';
import { canFlake } from './flake.ts';
import { entryOf, keepIfNews, type Occasion, withEntry } from './log.ts';
import { compareOrder, type JudgedRun, ranWhole, sightingOf } from './run.ts';

/** Applies a default-branch run. `newer` is the newest complete run, where that is a later one. */
export function observe(
  evidence: Evidence | undefined,
  run: JudgedRun,
  newer: JudgedRun | 'unknown' | undefined,
  occasion: Occasion,
): Evidence | undefined {
  const start = evidence ?? blank(occasion);
  // The newer run may have left no entry, having changed nothing. Without one, the older run would have the last word.
  const caughtUp = typeof newer === 'object' ? record(start, newer, false) : start;
  const next = record(caughtUp, run, newer !== undefined);
  const failed = !newer && (run.failures.has(occasion.file) || run.retried.has(occasion.file));
  return keepIfNews(evidence, next, { run: run.run, failed }, occasion);
}

const blank = ({ file, now }: Occasion): Evidence => ({
  file,
  revision: 0,
  reportedAt: now,
  entries: [],
  sets: {},
  before: { episode: { id: `from ${now}` } },
});

function record(evidence: Evidence, run: JudgedRun, outdated: boolean): Evidence {
  const own = evidence.entries.find((entry) => entry.run === run.run && isVerdict(entry));
  const forgotten = evidence.before.last && compareOrder(run, evidence.before.last) <= 0;
  if (run.silent || (own ? own.version >= run.version : forgotten)) return evidence;

  const without = withEntry(evidence, run.run, undefined);
  const failures = sightingOf(run, evidence.file);
  if (!failures) return without;

  const verdicts = without.entries.filter(isVerdict);
  const previous = verdicts.findLast((entry) => compareOrder(entry, run) < 0);
  // A re-run that skips what its first attempt failed has not passed it either.
  const known = setOf(evidence, previous) ?? setOf(evidence, own);
  const skips = [run.skipped.get(evidence.file), run.skipped.get(undefined)];
  // A run that stopped early may have stopped within this file.
  const carried = ranWhole(run, evidence.file) ? skippedAmong(known, ...skips) : (known?.failures ?? []);

  const retries = run.retried.get(evidence.file)?.filter(canFlake) ?? [];
  const retried = retries.length > 0 ? nameSet(retries, [], evidence.sets) : undefined;
  const sets = retried ? { ...evidence.sets, [retried.id]: retried.build() } : evidence.sets;
  const entry = {
    ...entryOf(run),
    sha: run.commit?.sha,
    nth: own?.nth ?? run.nth,
    onset: own?.onset ?? run.onset,
    retried: retried?.id,
  };

  if (failures.length === 0 && carried.length === 0) {
    // The skipped tests may be among the failures that were too many to keep.
    if (known && known.count > known.failures.length && skips.some(Boolean)) return without;
    // A pass that a later run has overtaken ends nothing.
    if (own?.set !== null && (outdated || previous !== verdicts.at(-1))) return without;
    return withEntry({ ...evidence, sets }, run.run, { ...entry, set: null, role: 'report' });
  }

  const { id, build } = nameSet(failures, carried, evidence.sets);
  const set = evidence.sets[id] ?? build();
  // While the newer run looks green, the vote lies dormant: that run's red job may be still to come.
  const mayCount = verdicts.at(-1)?.set === null || set.fingerprint === openSet(evidence)?.fingerprint;
  const onlyVotes = outdated && !own;
  if (onlyVotes && !(mayCount && failures.length > 0)) return evidence;
  const role = onlyVotes ? 'vote' : failures.length > 0 ? 'report' : 'skip';
  return withEntry({ ...evidence, sets: { ...sets, [id]: set } }, run.run, { ...entry, set: id, role });
}
