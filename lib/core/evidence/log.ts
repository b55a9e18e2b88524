// Keeping a file's log: what is written to it, and what is dropped from it.
import type { Project } from '../../protocol/settings.ts';
import { isSame } from '../decision.ts';
import {
  countVotes,
  type Entry,
  type Evidence,
  episodeAfter,
  isVerdict,
  openSet,
  REPORTED_AT_SLACK,
  type Recount,
  votesOf,
} from './evidence.ts';
import { withFlakes } from './flakiness.ts';
import { compareOrder, type JudgedRun } from './run.ts';
import { tracksToKeep } from './tracks.ts';

/** Entries kept beyond those that confirm the debt, so that runs which overlap can still correct themselves. */
const SPARE_ENTRIES = 8;
const MAX_SETS = 3;
const BYTES_OF_ALL_SETS = 200_000;

/** What an observation of one file may depend on, besides its evidence. */
export interface Occasion {
  file: string;
  project: Project;
  now: number;
  recount?: Recount;
  /** The hashes of the failures that a fix is being made for, or waits to land for. */
  beingFixed?: string[];
}

export const entryOf = ({ run, time, at, version, owner }: JudgedRun) => ({ run, time, at, version, owner });

export function withEntry(evidence: Evidence, run: string, entry: Entry | undefined): Evidence {
  const others = evidence.entries.filter((other) => other.run !== run);
  return { ...evidence, entries: entry ? [...others, entry].sort(compareOrder) : others };
}

export const isConfirmed = (evidence: Evidence, { project, recount }: Occasion): boolean =>
  countVotes(votesOf(evidence), recount) >= project.confirmCount;

/** What the file's row shows of its evidence. */
function summaryOf(evidence: Evidence, { project, recount }: Occasion) {
  const { set, all, run } = evidence.entries.findLast(isVerdict) ?? {};
  const votes = Math.min(countVotes(votesOf(evidence), recount), project.confirmCount);
  const debt = set ? [set, votes, episodeAfter(evidence.before.episode, evidence.entries).id] : undefined;
  // Each failure of a flaky test changes its rate, and so does the pass that follows it.
  return [debt, all && [all, run], evidence.flakes?.length];
}

/** Most reports repeat what is known. Returning the stored evidence for those is what makes them free of writes. */
export function keepIfChanged(
  stored: Evidence | undefined,
  observed: Evidence,
  { run, failed }: { run: string; failed: boolean },
  occasion: Occasion,
): Evidence | undefined {
  const { project, now } = occasion;
  const next = withFlakes(observed, occasion);
  const [was, is] = [stored, next].map((evidence) => evidence?.entries.find((entry) => entry.run === run));
  // A late red run, behind a newer one that is green so far. It counts if that one turns red.
  const isSpareVote = !openSet(next) && is?.role === 'vote' && !was;
  if (!stored) return openSet(next) || next.flakes || isSpareVote ? { ...next, revision: now } : undefined;

  const { pruneAfter } = project.timing;
  const silence = now - stored.reportedAt;
  const corrected = was && !isSame([was.set, was.all, was.retried], is && [is.set, is.all, is.retried]);
  const isDueARefresh = failed && silence >= pruneAfter * REPORTED_AT_SLACK;
  const hasChanged =
    corrected ||
    isSpareVote ||
    is?.retried !== was?.retried ||
    isDueARefresh ||
    !isSame(summaryOf(stored, occasion), summaryOf(next, occasion));
  // A branch's pass is kept, but by itself it changes nothing that the file's row has a copy of.
  if (!hasChanged) return isSame(is?.passed, was?.passed) ? stored : trim(next, project);

  const interval = failed && silence > pruneAfter ? silence : stored.intervalMs;
  return {
    ...trim(next, project),
    // Based on the clock, so that it still grows when a pruned row is made again.
    revision: Math.max(stored.revision + 1, now),
    reportedAt: failed ? now : stored.reportedAt,
    intervalMs: openSet(stored) && openSet(next) ? interval : undefined,
    shelved: undefined,
  };
}

/** Drops the oldest entries, and sums up in `before` what must outlast them. */
function trim(evidence: Evidence, project: Project): Evidence {
  const { entries, sets, before } = evidence;
  const setsIn = (kept: Entry[]) => {
    const used = new Set(kept.flatMap(({ set, all, retried }) => [set, all, retried]));
    return Object.fromEntries(Object.entries(sets).filter(([id]) => used.has(id)));
  };
  const isTooMuch = (kept: Entry[]) =>
    new Set(kept.flatMap((entry) => entry.set ?? [])).size > MAX_SETS ||
    Buffer.byteLength(JSON.stringify(setsIn(kept))) > BYTES_OF_ALL_SETS;
  const latest = entries.findLastIndex(isVerdict);
  let cut = Math.max(0, Math.min(entries.length - project.confirmCount - SPARE_ENTRIES, latest));
  while (cut < latest && isTooMuch(entries.slice(cut))) cut++;

  const [dropped, kept] = [entries.slice(0, cut), entries.slice(cut)];
  const last = dropped.at(-1);
  return {
    ...evidence,
    entries: kept,
    sets: setsIn(kept),
    before: last
      ? {
          episode: episodeAfter(before.episode, dropped),
          last: { run: last.run, time: last.time, at: last.at },
          tracks: tracksToKeep(evidence, dropped, project),
        }
      : before,
  };
}
