import * as z from 'zod';
import { type FailureSet, failureSetSchema, storedFailureSchema } from './failure-set.ts';

const order = { run: z.string(), time: z.number(), at: z.number() };

/** The two runs between which a file went red. Files that share them are likely to share a cause. */
const onsetSchema = z.object({ id: z.string(), lastGreen: z.string().optional() });
export type Onset = z.output<typeof onsetSchema>;

/** What one run said of the file. */
const entrySchema = z.object({
  ...order,
  version: z.number(),
  /** The id of its failure set, or null where the file passed. */
  set: z.string().nullable(),
  /**
   * `report`: the default branch's word. `vote`: a branch's or an outdated run's, which decides nothing.
   * `skip`: the failing tests were skipped, so no vote.
   */
  role: z.enum(['report', 'vote', 'skip']),
  owner: z.string().optional(),
  /** From the complete run before this one, if one is known. */
  onset: onsetSchema.optional(),
});
export type Entry = z.output<typeof entrySchema>;

/** A spell of debt, from the first red run to the next green one. A claim belongs to one. */
const episodeSchema = z.object({
  id: z.string(),
  openedAt: z.number().optional(),
  /** Kept for as long as the file fails just as it first did. */
  first: z.object({ set: z.string(), onset: onsetSchema }).optional(),
});
type Episode = z.output<typeof episodeSchema>;

/** A test that fails and passes with no change. Its counts are as of the check's `nth` complete run. */
const flakeSchema = z.object({
  failure: storedFailureSchema,
  /** The hashes of the failures that it is known to recover from. */
  ways: z.array(z.string()),
  failed: z.number(),
  runs: z.number(),
  nth: z.number().optional(),
  failing: z.boolean(),
  failedAt: z.number(),
});
export type Flake = z.output<typeof flakeSchema>;

/**
 * What one check's recent runs said of one file, in commit order. The state is read off the log, so a run whose later
 * parts change its verdict only has to replace its entry, and everything that followed from it is undone.
 */
export const evidenceSchema = z.object({
  file: z.string(),
  revision: z.number(),
  reportedAt: z.number(),
  entries: z.array(entrySchema),
  sets: z.record(z.string(), failureSetSchema),
  /** Where the entries that were dropped from the log left off. */
  before: z.object({ episode: episodeSchema, last: z.object(order).optional() }),
});
export type Evidence = z.output<typeof evidenceSchema>;

const voteSchema = z.object(order);
type Vote = z.output<typeof voteSchema>;

/** One check's evidence as the file's own row keeps it. Without `debt`, the check has cleared the file. */
export const checkStateSchema = z.object({
  check: z.string(),
  revision: z.number(),
  reportedAt: z.number(),
  debt: failureSetSchema
    .extend({
      episode: z.string(),
      openedAt: z.number(),
      votes: z.array(voteSchema),
      owner: z.string().optional(),
      onset: onsetSchema.optional(),
    })
    .optional(),
  flakes: z.array(flakeSchema).optional(),
  /** The episode that the clearing ended, by which its undoing is recognised. */
  ended: z
    .object({ episode: z.string(), at: z.number(), failures: z.array(storedFailureSchema).optional() })
    .optional(),
});
export type CheckState = z.output<typeof checkStateSchema>;

/** An unchanged report is not written down, so `reportedAt` may be behind by this share of `pruneAfter`. */
export const REPORTED_AT_SLACK = 1 / 8;

export const hasGoneQuiet = (reportedAt: number, now: number, pruneAfter: number): boolean =>
  now >= reportedAt + pruneAfter * (1 + REPORTED_AT_SLACK);

/** Sets earlier votes aside: only runs that came later, and at a commit no older, count. */
export interface Recount {
  after: number;
  commitTime?: number;
}

export const countVotes = (votes: Vote[], recount?: Recount): number =>
  recount
    ? votes.filter(({ at, time }) => at > recount.after && (time === 0 || time >= (recount.commitTime ?? 0))).length
    : votes.length;

export const isVerdict = (entry: Entry): boolean => entry.role !== 'vote';

export const setOf = (evidence: Evidence, entry: Entry | undefined): FailureSet | undefined =>
  entry?.set ? evidence.sets[entry.set] : undefined;

export const openSet = (evidence: Evidence): FailureSet | undefined =>
  setOf(evidence, evidence.entries.findLast(isVerdict));

/** The runs that reported the open fingerprint since it last changed. */
export function votesOf(evidence: Evidence): Entry[] {
  const fingerprint = openSet(evidence)?.fingerprint;
  if (!fingerprint) return [];
  const matches = (entry: Entry) => setOf(evidence, entry)?.fingerprint === fingerprint;
  const changed = evidence.entries.findLastIndex((entry) => isVerdict(entry) && !matches(entry));
  return evidence.entries.slice(changed + 1).filter((entry) => matches(entry) && entry.role !== 'skip');
}

export function episodeAfter(start: Episode, entries: Entry[]): Episode {
  let episode = start;
  for (const { set, role, run, at, onset } of entries) {
    if (role === 'vote') continue;
    if (set && episode.openedAt === undefined)
      episode = { id: episode.id, openedAt: at, first: onset && { set, onset } };
    if (set && episode.first?.set !== set) episode = { ...episode, first: undefined };
    if (!set && episode.openedAt !== undefined) episode = { id: `after ${run}` };
  }
  return episode;
}

export function checkStateOf(check: string, evidence: Evidence, confirmCount: number): CheckState {
  const { revision, reportedAt } = evidence;
  const set = openSet(evidence);
  if (!set) return { check, revision, reportedAt };
  const votes = votesOf(evidence);
  const { id, openedAt = reportedAt, first } = episodeAfter(evidence.before.episode, evidence.entries);
  const debt = {
    ...set,
    episode: id,
    openedAt,
    onset: first?.onset,
    votes: votes.slice(-confirmCount).map(({ run, time, at }) => ({ run, time, at })),
    owner: votes.findLast((vote) => vote.owner)?.owner,
  };
  return { check, revision, reportedAt, debt };
}
