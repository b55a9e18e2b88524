import * as z from 'zod';
import { type FailureSet, failureSetSchema, storedFailureSchema } from './failure-set.ts';
import { flakeSchema, trackSchema } from './flake.ts';

const order = { run: z.string(), time: z.number(), at: z.number() };

/** The two runs between which a file went red. Files that share them are likely to share a cause. */
const onsetSchema = z.object({ id: z.string(), lastGreen: z.string().optional() });
export type Onset = z.output<typeof onsetSchema>;

/** What one run said of the file: one entry of its log. */
const entrySchema = z.object({
  ...order,
  version: z.number(),
  /** The id of its failure set, or null where the file passed. */
  set: z.string().nullable(),
  /** The id of the set with the failures of flaky tests, where `set` leaves some out. */
  all: z.string().optional(),
  /** The id of the set of failures that passed on a retry. */
  retried: z.string().optional(),
  /**
   * Verdicts, which open and clear debt, are `report` (the default branch ran the file) and `skip` (it skipped the failing
   * tests, so casts no vote). The others only add to the count or take from it: `vote` (a branch or an outdated run has
   * the debt too) and `pass` (a branch or a fixer does not).
   */
  role: z.enum(['report', 'skip', 'vote', 'pass']),
  sha: z.string().optional(),
  /** Which of the check's complete runs it is. */
  nth: z.number().optional(),
  branch: z.string().optional(),
  /** Whether a branch's base is known to have the debt, is from before it, or may have a fix. */
  base: z.enum(['red', 'older', 'unsure']).optional(),
  /** The tests that a `pass` is of. */
  passed: z.array(z.string()).optional(),
  owner: z.string().optional(),
  /** From the complete run before this one, if one is known. */
  onset: onsetSchema.optional(),
});
export type Entry = z.output<typeof entrySchema>;

/** The time from a file's first red run to its next green one. A claim belongs to one. */
const episodeSchema = z.object({
  id: z.string(),
  openedAt: z.number().optional(),
  /** Kept for as long as the file fails just as it first did. */
  first: z.object({ set: z.string(), onset: onsetSchema }).optional(),
});
type Episode = z.output<typeof episodeSchema>;

const reported = {
  revision: z.number(),
  reportedAt: z.number(),
  /** How long the check has taken to report the debt again, where that is more than `pruneAfter`. */
  intervalMs: z.number().optional(),
  flakes: z.array(flakeSchema).optional(),
};

/**
 * What one check's recent runs said of one file, in commit order. The state is worked out from this log, so a run whose later
 * parts change its verdict only has to replace its entry, and everything that followed from it is undone.
 */
export const evidenceSchema = z.object({
  file: z.string(),
  ...reported,
  /** The file's row has been pruned. The votes are kept for a check that seldom runs. */
  shelved: z.boolean().optional(),
  entries: z.array(entrySchema),
  sets: z.record(z.string(), failureSetSchema),
  /** Where the entries that were dropped from the log left off. */
  before: z.object({
    episode: episodeSchema,
    last: z.object(order).optional(),
    tracks: z.record(z.string(), trackSchema).optional(),
  }),
});
export type Evidence = z.output<typeof evidenceSchema>;

const voteSchema = z.object(order);
type Vote = z.output<typeof voteSchema>;

/** One check's evidence as the file's own row keeps it. Without `debt`, the check has cleared the file. */
export const checkStateSchema = z.object({
  check: z.string(),
  ...reported,
  /** It has long stopped reporting, while other checks go on. */
  silent: z.boolean().optional(),
  /** It has cleared the file, and keeps its debt in place of the red checks that the row has no room for. */
  standIn: z.boolean().optional(),
  debt: failureSetSchema
    .extend({
      episode: z.string(),
      openedAt: z.number(),
      votes: z.array(voteSchema),
      owner: z.string().optional(),
      onset: onsetSchema.optional(),
    })
    .optional(),
  /** The episode that the clearing ended, by which its undoing is recognised. */
  ended: z
    .object({ episode: z.string(), at: z.number(), failures: z.array(storedFailureSchema).optional() })
    .optional(),
});
export type CheckState = z.output<typeof checkStateSchema>;

/** An unchanged report is not written down, so `reportedAt` may be behind by this share of `pruneAfter`. */
export const REPORTED_AT_SLACK = 1 / 8;

export const hasGoneQuiet = (
  { reportedAt, intervalMs = 0 }: Pick<CheckState, 'reportedAt' | 'intervalMs'>,
  now: number,
  pruneAfter: number,
): boolean => now >= reportedAt + Math.max(pruneAfter * (1 + REPORTED_AT_SLACK), 2 * intervalMs);

/** Sets earlier votes aside: only runs that came later, and at a commit no older, count. */
export interface Recount {
  after: number;
  commitTime?: number;
}

export const countVotes = (votes: Vote[], recount?: Recount): number =>
  recount
    ? votes.filter(({ at, time }) => at > recount.after && (time === 0 || Math.ceil(time) >= (recount.commitTime ?? 0)))
        .length
    : votes.length;

export const isVerdict = ({ role }: Entry): boolean => role === 'report' || role === 'skip';

export const setOf = (evidence: Evidence, entry: Entry | undefined): FailureSet | undefined =>
  entry?.set ? evidence.sets[entry.set] : undefined;

export const wholeSetOf = (evidence: Evidence, entry: Entry | undefined): FailureSet | undefined =>
  entry?.all ? evidence.sets[entry.all] : setOf(evidence, entry);

/** The failures that the file has now, if any. */
export const openSet = (evidence: Evidence): FailureSet | undefined =>
  setOf(evidence, evidence.entries.findLast(isVerdict));

/** The entries since the open fingerprint last changed. */
export function sinceLastChange(evidence: Evidence): Entry[] {
  const fingerprint = openSet(evidence)?.fingerprint;
  const differs = (entry: Entry) => isVerdict(entry) && setOf(evidence, entry)?.fingerprint !== fingerprint;
  return fingerprint ? evidence.entries.slice(evidence.entries.findLastIndex(differs) + 1) : [];
}

/** One branch that passes may hold a fix. */
export const PASSES_THAT_OUTVOTE = 2;

/** Among many branch runs, some will fail a flaky test. So a vote counts only while runs like it do not pass. */
function isOutvoted(vote: Entry, passes: Entry[], open: FailureSet): boolean {
  // A branch from before the debt has it only if the cause lies outside the code, and then no branch passes.
  if (vote.base === 'older') return passes.length > 0;
  const rivals = passes.filter(({ base }) => base !== 'older');
  const hasPassedItself = rivals.some(({ branch, passed }) => branch === vote.branch && passed?.length === open.count);
  return hasPassedItself || new Set(rivals.map(({ branch }) => branch)).size >= PASSES_THAT_OUTVOTE;
}

/** The runs that reported the open fingerprint since it last changed. */
export function votesOf(evidence: Evidence): Entry[] {
  const open = openSet(evidence);
  if (!open) return [];
  const entries = sinceLastChange(evidence);
  const passes = entries.filter(({ role }) => role === 'pass');
  return entries.filter(
    (entry) =>
      setOf(evidence, entry)?.fingerprint === open.fingerprint &&
      (entry.role === 'report' || (entry.role === 'vote' && !isOutvoted(entry, passes, open))),
  );
}

export function episodeAfter(start: Episode, entries: Entry[]): Episode {
  let episode = start;
  for (const { set, run, at, onset } of entries.filter(isVerdict)) {
    if (set && episode.openedAt === undefined)
      episode = { id: episode.id, openedAt: at, first: onset && { set, onset } };
    if (set && episode.first?.set !== set) episode = { ...episode, first: undefined };
    if (!set && episode.openedAt !== undefined) episode = { id: `after ${run}` };
  }
  return episode;
}

export function checkStateOf(check: string, evidence: Evidence, confirmCount: number): CheckState {
  const { revision, reportedAt, intervalMs, flakes } = evidence;
  const set = openSet(evidence);
  if (!set) return { check, revision, reportedAt, flakes };
  const votes = votesOf(evidence);
  const { id, openedAt = reportedAt, first } = episodeAfter(evidence.before.episode, evidence.entries);
  // The run before may have had a red job still to come.
  const wasRed = votes.some(({ role, sha }) => role === 'vote' && sha && sha === first?.onset.lastGreen);
  const debt = {
    ...set,
    episode: id,
    openedAt,
    onset: first && wasRed ? { id: first.onset.id } : first?.onset,
    votes: votes.slice(-confirmCount).map(({ run, time, at }) => ({ run, time, at })),
    owner: votes.findLast((vote) => vote.owner)?.owner,
  };
  return { check, revision, reportedAt, intervalMs, flakes, debt };
}
