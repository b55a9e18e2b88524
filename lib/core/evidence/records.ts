import * as z from 'zod';
import { shortHash } from '../../util/text.ts';
import type { Onset } from './evidence.ts';
import { compareOrder } from './run.ts';

/** Points at a run's parts, and places the run in its check's history. */
export const runRefSchema = z.object({
  run: z.string(),
  time: z.number(),
  at: z.number(),
  sha: z.string().optional(),
  ancestors: z.array(z.string()).optional(),
  /** The commit's own time, where that was in the future. */
  committedAt: z.number().optional(),
});
export type RunRef = z.output<typeof runRefSchema>;

/** A check's newest complete run, and the one that it followed. */
export const newestSchema = runRefSchema.extend({
  previous: runRefSchema.optional(),
  /** How many complete runs there have been. A run that changes nothing in a file is counted here, and not there. */
  count: z.number().optional(),
});
export type Newest = z.output<typeof newestSchema>;

export function withNewer(newest: Newest | undefined, run: RunRef): Newest {
  if (!newest) return { ...run, count: 1 };
  if (compareOrder(run, newest) <= 0) return newest;
  const { previous, count = 0, ...last } = newest;
  return last.run === run.run ? { ...run, previous, count } : { ...run, previous: last, count: count + 1 };
}

/** Names the step from the complete run before `run` to it, by commits where they differ: those are the same in every check. */
export function onsetOf(run: RunRef, newest: Newest | undefined): Onset | undefined {
  const before = newest?.run === run.run ? newest.previous : newest;
  if (!before || compareOrder(before, run) >= 0) return undefined;
  // A force-push has taken the branch back, so there is no green commit behind this one.
  const isRewound = run.sha !== undefined && before.ancestors?.includes(run.sha);
  const [from, to] = before.sha && run.sha && before.sha !== run.sha ? [before.sha, run.sha] : [before.run, run.run];
  const id = shortHash(`${from}..${to}`);
  return { id, lastGreen: isRewound ? undefined : before.sha };
}

/** Which of the check's complete runs this is, while that can be told. */
export function nthOf({ run }: Pick<RunRef, 'run'>, newest: Newest | undefined): number | undefined {
  const back = [newest?.run, newest?.previous?.run].indexOf(run);
  return newest?.count && back >= 0 ? newest.count - back : undefined;
}

/** How far a run has been taken in. */
const cursorSchema = z.object({
  /** The run's. A run that has changed begins again. */
  version: z.number(),
  /** The next group of the files that the run names. */
  group: z.number(),
  /** The last file that is done: in that group, or after the groups, among the check's other files. */
  after: z.string().optional(),
});
export type Cursor = z.output<typeof cursorSchema>;

/** A run whose effects may be unfinished: rows were being written, shards are still expected, or it is in the queue. */
export const unfinishedSchema = z.object({
  check: z.string(),
  run: z.string(),
  onBranch: z.boolean(),
  /** When the reconcile pass queues it. */
  dueAt: z.number(),
  /** Until then its process may still be writing, so the marker outlives a replay. */
  keepUntil: z.number().optional(),
  queued: z
    .object({
      at: z.number(),
      /** Changes with each piece and each new request, so that only one worker moves the run on. */
      turn: z.string(),
      /** When the present piece was first tried. */
      triedAt: z.number().optional(),
      cursor: cursorSchema.optional(),
      isReplay: z.boolean(),
      /** A piece has made a file wait for a fixer, or freed one. */
      movesQueue: z.boolean(),
    })
    .optional(),
});
export type Unfinished = z.output<typeof unfinishedSchema>;
