import type { Failure } from '../../protocol/failure.ts';
import type { Project } from '../../protocol/settings.ts';
import {
  countVotes,
  type Entry,
  type Evidence,
  episodeAfter,
  isVerdict,
  openSet,
  REPORTED_AT_SLACK,
  type Recount,
  setOf,
  votesOf,
} from './evidence.ts';
import { nameSet, skippedAmong } from './failure-set.ts';
import { compareOrder, type JudgedRun, ranWhole, sightingOf } from './run.ts';

/** Entries kept beyond those that confirm the debt, so that runs which overlap can still correct themselves. */
const SPARE_ENTRIES = 8;
const MAX_SETS = 3;

export interface Occasion {
  file: string;
  project: Project;
  now: number;
  recount?: Recount;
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
  const caughtUp = typeof newer === 'object' ? record(start, newer, false) : start;
  const next = record(caughtUp, run, newer !== undefined);
  return keepIfNews(evidence, next, run, !newer && run.failures.has(occasion.file), occasion);
}

/** Applies a branch run, given those of its failures in the file that are the default branch's. */
export function observeBranch(
  evidence: Evidence | undefined,
  run: JudgedRun,
  preExisting: Failure[],
  occasion: Occasion,
): Evidence | undefined {
  const own = evidence?.entries.find((entry) => entry.run === run.run);
  if (!evidence || (own && (isVerdict(own) || own.version > run.version))) return evidence;
  const latest = evidence.entries.findLast(isVerdict);
  const agrees =
    preExisting.length > 0 &&
    nameSet(preExisting, [], evidence.sets).build().fingerprint === openSet(evidence)?.fingerprint;
  const vote: Entry | undefined =
    agrees && latest ? { ...entryOf(run), time: latest.time, set: latest.set, role: 'vote' } : undefined;
  return keepIfNews(evidence, withEntry(evidence, run.run, vote), run, agrees, occasion);
}

const blank = ({ file, now }: Occasion): Evidence => ({
  file,
  revision: 0,
  reportedAt: now,
  entries: [],
  sets: {},
  before: { episode: { id: `from ${now}` } },
});

const entryOf = ({ run, time, at, version, owner }: JudgedRun) => ({ run, time, at, version, owner });

function withEntry(evidence: Evidence, run: string, entry: Entry | undefined): Evidence {
  const others = evidence.entries.filter((other) => other.run !== run);
  return { ...evidence, entries: entry ? [...others, entry].sort(compareOrder) : others };
}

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

  if (failures.length === 0 && carried.length === 0) {
    // The skipped tests may be among the failures that were too many to keep.
    if (known && known.count > known.failures.length && skips.some(Boolean)) return without;
    if (own?.set === null) return withEntry(evidence, run.run, { ...own, ...entryOf(run) });
    // A pass that a later run has overtaken ends nothing.
    if (outdated || previous !== verdicts.at(-1)) return without;
    return withEntry(evidence, run.run, { ...entryOf(run), set: null, role: 'report', onset: own?.onset ?? run.onset });
  }

  const { id, build } = nameSet(failures, carried, evidence.sets);
  const set = evidence.sets[id] ?? build();
  // While the newer run looks green, the vote lies dormant: that run's red job may be still to come.
  const mayCount = verdicts.at(-1)?.set === null || set.fingerprint === openSet(evidence)?.fingerprint;
  const onlyVotes = outdated && !own;
  if (onlyVotes && !(mayCount && failures.length > 0)) return evidence;
  const role = onlyVotes ? 'vote' : failures.length > 0 ? 'report' : 'skip';
  return withEntry({ ...evidence, sets: { ...evidence.sets, [id]: set } }, run.run, {
    ...entryOf(run),
    set: id,
    role,
    onset: own?.onset ?? run.onset,
  });
}

/** Most reports repeat what is known. Returning the stored evidence for those is what makes them free of writes. */
function keepIfNews(
  stored: Evidence | undefined,
  next: Evidence,
  { run }: JudgedRun,
  reported: boolean,
  { project, now, recount }: Occasion,
): Evidence | undefined {
  const ownEntry = (evidence: Evidence | undefined) => evidence?.entries.find((entry) => entry.run === run);
  const dormant = !openSet(next) && ownEntry(next)?.role === 'vote' && !ownEntry(stored);
  if (!stored) return openSet(next) || dormant ? { ...next, revision: now } : undefined;

  const gist = (evidence: Evidence) => {
    const set = evidence.entries.findLast(isVerdict)?.set;
    if (!set) return 'clear';
    const votes = Math.min(countVotes(votesOf(evidence), recount), project.confirmCount);
    return `${set} ${votes} ${episodeAfter(evidence.before.episode, evidence.entries).id}`;
  };
  const corrected = ownEntry(stored) !== undefined && ownEntry(stored)?.set !== ownEntry(next)?.set;
  const aged = reported && now - stored.reportedAt >= project.timing.pruneAfter * REPORTED_AT_SLACK;
  if (!corrected && !dormant && !aged && gist(stored) === gist(next)) return stored;

  return {
    ...trim(next, project.confirmCount + SPARE_ENTRIES),
    // Based on the clock, so that it still grows when a pruned row is made again.
    revision: Math.max(stored.revision + 1, now),
    reportedAt: reported ? now : stored.reportedAt,
  };
}

function trim(evidence: Evidence, most: number): Evidence {
  const { entries, sets, before } = evidence;
  const setsIn = (kept: Entry[]) => new Set(kept.flatMap((entry) => entry.set ?? []));
  const latest = entries.findLastIndex(isVerdict);
  let cut = Math.max(0, Math.min(entries.length - most, latest));
  while (cut < latest && setsIn(entries.slice(cut)).size > MAX_SETS) cut++;

  const dropped = entries.slice(0, cut);
  const kept = entries.slice(cut);
  const last = dropped.at(-1);
  const used = setsIn(kept);
  return {
    ...evidence,
    entries: kept,
    sets: Object.fromEntries(Object.entries(sets).filter(([id]) => used.has(id))),
    before: last
      ? { episode: episodeAfter(before.episode, dropped), last: { run: last.run, time: last.time, at: last.at } }
      : before,
  };
}
