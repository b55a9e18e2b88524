// Runs are ordered by a number, their `time`. It starts as the committer's time, which may be wrong or shared with other
// commits, and is moved as far as ancestry demands. It is settled when a report arrives, and never changes.
import type { Commit } from '../../protocol/requests.ts';
import type { RunRef } from './records.ts';

/** In seconds. Small enough for `time` to stay comparable with the times of commits that have not reported. */
const STEP = 0.001;

/** Enough to place the late run of a commit whose children were not tested. */
export const ANCESTORS_KEPT = 8;

const timesOf = (refs: RunRef[]): number[] => refs.map(({ time }) => time);

function between(wanted: number, floor: number, ceiling: number): number {
  // Unrounded, a sum can fall just short of the ceiling and then be stored as equal to it.
  const raised = rounded(Math.max(wanted, floor + STEP));
  if (raised < ceiling) return raised;
  return floor < ceiling ? Math.max(ceiling - STEP, (floor + ceiling) / 2) : ceiling - STEP;
}

/**
 * Where a commit stands among the runs of `history`, which is newest first. `tip` is the head of the default branch on
 * origin, where the reporter could ask.
 */
export function timeOf(commit: Commit | undefined, history: RunRef[], now: number, tip?: string): number {
  const [latest] = history;
  if (!commit) return latest?.time ?? 0;
  const { sha, ancestors = [] } = commit;
  // A time in the future would make every honest report look outdated until then.
  const stated = Math.min(commit.time, Math.floor(now / 1000));
  // Reports that raced may have been given one time, and a late run of the other commit would then be the newest.
  const isAhead = latest && history.every((ref) => ref.sha === sha || ref.time < latest.time);
  if (sha === tip && !isAhead) return rounded(Math.max(stated, (latest?.time ?? 0) + STEP));
  const reported = history.find((ref) => ref.sha === sha);
  if (reported) return reported.time;

  const floor = Math.max(-Infinity, ...timesOf(history.filter((ref) => ref.sha && ancestors.includes(ref.sha))));
  const descendants = timesOf(history.filter((ref) => ref.ancestors?.includes(sha)));
  // Where our own clock is slow, all fresh commits are in the future, and their times still tell their order.
  const isLater = (ref: RunRef) => stated < commit.time && (ref.committedAt ?? 0) > commit.time;
  const tipRun = history.find((ref) => tip && ref.sha === tip);
  const likelyLater = timesOf(history.filter((ref) => ref === tipRun || isLater(ref))).filter((time) => time > floor);
  // The tip may be from the same second, and be reporting at this moment.
  const wanted = tip ? stated - STEP : stated;
  return rounded(between(wanted, floor, Math.min(...descendants, ...likelyLater)));
}

const rounded = (time: number): number => Math.max(0, Math.round(time * 1e6) / 1e6);

/**
 * The runs of commits that fork from one of `commit`'s ancestors. The default branch is one line, so a force-push has
 * removed either those or `commit`.
 */
function runsBeside(commit: Commit | undefined, history: RunRef[]): Set<RunRef> {
  const beside = new Set<RunRef>();
  if (!commit?.ancestors) return beside;
  const line = new Set([commit.sha, ...commit.ancestors]);
  const forks = new Set(commit.ancestors);
  // A run keeps only its nearest ancestors, so a long fork is followed from its oldest run.
  for (const ref of history.toReversed()) {
    const { sha, ancestors = [] } = ref;
    if (!sha || line.has(sha) || ancestors.includes(commit.sha) || !ancestors.some((one) => forks.has(one))) continue;
    beside.add(ref);
    forks.add(sha);
  }
  return beside;
}

/** The default branch's runs as they lie around one commit. Each list begins with the run that is nearest to it. */
export interface Surroundings {
  time: number;
  at: RunRef[];
  before: RunRef[];
  after: RunRef[];
}

export function runsAround(commit: Commit | undefined, history: RunRef[], now: number): Surroundings {
  const time = timeOf(commit, history, now);
  const isAt = (ref: RunRef) => commit !== undefined && ref.sha === commit.sha;
  const beside = runsBeside(commit, history);
  const others = history.filter((ref) => !isAt(ref) && !beside.has(ref));
  // Reports that arrive together may have been given times in the wrong order, so ancestry has the last word.
  const isBefore = ({ sha = '', ancestors, time: its }: RunRef) =>
    commit?.ancestors?.includes(sha) || (its <= time && !(commit && ancestors?.includes(commit.sha)));
  return {
    time,
    at: history.filter(isAt),
    before: others.filter(isBefore),
    after: others.filter((ref) => !isBefore(ref)).reverse(),
  };
}

/** Whether the newest run is of a commit that a force-push has removed, as far as a branch's `base` and `tip` can tell. */
export function isNewestRemoved(base: Commit | undefined, history: RunRef[], tip: string | undefined): boolean {
  const [newest] = history;
  if (!newest?.sha || newest.sha === tip) return false;
  const hasReported = (sha: string | undefined) => sha !== undefined && history.some((ref) => ref.sha === sha);
  // Where the base has reported, it is the older of the two sides of the fork, and so the one that went.
  return hasReported(tip) || (!hasReported(base?.sha) && runsBeside(base, history).has(newest));
}

/** The nearest of a commit and its ancestors that is known to be on the default branch. */
export function mergeBaseOf({ sha, time, ancestors = [] }: Commit, history: RunRef[]): Commit | undefined {
  const onDefault = new Set(history.flatMap((ref) => [ref.sha, ...(ref.ancestors ?? [])]));
  const [base, ...older] = [sha, ...ancestors].slice([sha, ...ancestors].findIndex((one) => onDefault.has(one)));
  return base && onDefault.has(base) ? { sha: base, time, ancestors: older } : undefined;
}
