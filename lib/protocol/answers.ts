import * as z from 'zod';
import { culpritSchema, dropCauseSchema, failureSchema, proofSchema, ROUND_OUTCOMES } from './requests.ts';

const instant = z.iso.datetime();

export const STATUSES = [
  'watching',
  'queued',
  'awaiting-approval',
  'dismissed',
  'muted',
  'fixing',
  'needs-decision',
  'ready',
  'resolved',
  'stalled',
  'gave-up',
  'handed-back',
] as const;
export type Status = (typeof STATUSES)[number];

const STOP_RULES = ['unchanged', 'repeated', 'flaky'] as const;
export type StopRule = (typeof STOP_RULES)[number];

export const roundSchema = z.object({
  job: z.string(),
  outcome: z.enum(ROUND_OUTCOMES),
  headBefore: z.string().optional(),
  headAfter: z.string().optional(),
  failure: z.string().describe('The signature that the stop rules compare.'),
  caughtUp: z.boolean().optional().describe('It answered a failed check by merging the default branch in.'),
  sideBranch: z.string().optional().describe("Holds a doubted commit, which was kept off a person's branch."),
  rule: z.enum(STOP_RULES).optional(),
  engine: z.string().optional(),
  costUsd: z.number().optional(),
  detail: z.string().optional(),
});
export type Round = z.output<typeof roundSchema>;

const historySchema = z.array(z.object({ at: instant, what: z.string(), by: z.string().optional() }));

const fileViewSchema = z.object({
  file: z.string(),
  status: z.enum(STATUSES),
  seen: z.int().describe('Confirming runs, counted up to confirmCount.'),
  failures: z.array(failureSchema).describe('Over all checks. A very long list is cut: see failureCount.'),
  failureCount: z.int(),
  pastFailures: z.array(failureSchema).optional().describe('Once it passes: a few of the failures that it had.'),
  checks: z.array(z.object({ check: z.string(), seen: z.int(), runs: z.array(z.string()), reportedAt: instant })),
  reason: z.string().describe('Why the file waits or stopped, in a sentence.'),
  actions: z.array(z.string()).describe('What a person can do about it now.'),
  owner: z.string().optional(),
  owners: z.array(z.string()).optional().describe('From CODEOWNERS, as of its last failing report.'),
  since: instant.describe('When it got this status.'),
  firstSeen: instant.describe('When this debt was first reported.'),
  task: z.string().optional().describe('The same for all the files that one fix is meant for.'),
  claim: z.string().optional().describe('The id of its task, once that has claimed it.'),
  culprit: culpritSchema.optional(),
  proof: proofSchema.optional(),
  merged: z.boolean().optional().describe('Its fix has been merged.'),
  branch: z.string().optional(),
  pullRequest: z.string().optional(),
  runUrl: z.string().optional().describe('Where the fixer that is running can be watched.'),
  spentUsd: z.number(),
  rounds: z.array(roundSchema),
  history: historySchema,
});
export type FileView = z.output<typeof fileViewSchema>;

const pullViewSchema = fileViewSchema
  .pick({ reason: true, since: true, pullRequest: true, runUrl: true, spentUsd: true, rounds: true, proof: true })
  .extend({
    branch: z.string(),
    status: z.enum(STATUSES).describe('`ready` while it waits to land, and `resolved` once it has.'),
    history: historySchema,
  });
export type PullView = z.output<typeof pullViewSchema>;

const flakyTestSchema = z.object({
  file: z.string(),
  name: z.string().optional(),
  check: z.string(),
  message: z.string().optional().describe('What it said when it last failed.'),
  failed: z.int(),
  runs: z.int().describe('Since it first failed.'),
  lastFailedAt: instant,
});
export type FlakyTest = z.output<typeof flakyTestSchema>;

const groupSchema = z.object({
  subject: z.enum(['file', 'check', 'pull']),
  status: z.enum(STATUSES),
  merged: z.boolean().optional(),
  count: z.int(),
});
export type Group = z.output<typeof groupSchema>;

const omittedSchema = z.object({
  files: z.int(),
  flaky: z.int(),
  pulls: z.int(),
  openFiles: z.int().describe('Those of the files that still fail.'),
  fixesToMerge: z.int().describe('Fixes that are ready, with none of their files listed.'),
  groups: z.array(groupSchema).describe('The files and branches by status, but for those resolved over a week ago.'),
  next: z.string().optional().describe('Given to the tracker as `from`, it starts at the first that is not listed.'),
});
export type Omitted = z.output<typeof omittedSchema>;

/** All that is known of one project: the answer of `GET /status`, and the tracker's input. */
export const overviewSchema = z.object({
  project: z.string(),
  builtAt: instant,
  reconciledAt: instant.optional(),
  reconcileEveryMs: z.number(),
  reportedAt: instant.optional().describe('When the default branch last reported.'),
  enabled: z.boolean(),
  mode: z.enum(['watch', 'ask', 'auto']),
  paused: z.boolean(),
  trouble: z.string().optional().describe('A fault that stops every start.'),
  confirmCount: z.int(),
  slots: z.object({ used: z.int(), limit: z.int() }),
  budget: z.object({
    spentTodayUsd: z.number(),
    reservedTodayUsd: z.number(),
    perJobUsd: z.number(),
    perFileUsd: z.number(),
    perPullRequestUsd: z.number(),
    perDayUsd: z.number(),
    totalPerDayUsd: z.number().optional(),
  }),
  days: z
    .array(z.object({ day: z.iso.date(), openFiles: z.int().optional(), spentUsd: z.number() }))
    .describe('The last 30 UTC days, oldest first.'),
  landed: z
    .array(z.object({ file: z.string(), at: instant, costUsd: z.number(), tookMs: z.number(), held: z.boolean() }))
    .describe('Fixes that landed in those days. One has not held if the same debt came back.'),
  files: z.array(fileViewSchema),
  flaky: z.array(flakyTestSchema).describe('Tests that fail and pass with no change, the highest rate first.'),
  redChecks: z
    .array(fileViewSchema.pick({ status: true, seen: true }).extend({ check: z.string() }))
    .describe('Checks that are red with no file to blame. Each is in `files` too, as `(check)/NAME`.'),
  pulls: z.array(pullViewSchema).describe("People's branches that have been opted in."),
  omitted: omittedSchema
    .optional()
    .describe('Only where the lists are cut: what they lack. `GET /files` and `GET /pulls` list everything.'),
});
export type Overview = z.output<typeof overviewSchema>;

const next = z.string().optional().describe('Pass it as `after` for the next page. The last page has none.');

export const filePageSchema = z.object({ files: z.array(fileViewSchema), flaky: z.array(flakyTestSchema), next });
export type FilePage = z.output<typeof filePageSchema>;

export const pullPageSchema = z.object({ pulls: z.array(pullViewSchema), next });
export type PullPage = z.output<typeof pullPageSchema>;

export type TrackerFormat = 'html' | 'md' | 'json';

const gapsSchema = z.object({
  missingTestFiles: z.array(z.string()).describe("Those of the default branch's `testFiles` that this run lacks."),
  usualExitCode: z.int().optional().describe('What the tool exited with where the default branch was red.'),
});
export type Gaps = z.output<typeof gapsSchema>;

export const triageAnswerSchema = z.object({
  skipped: z.string().optional().describe('Why nothing was stored.'),
  queued: z.literal(true).optional().describe('The run is stored, and too large to have been applied yet.'),
  files: z
    .array(fileViewSchema.pick({ file: true, status: true, seen: true, firstSeen: true, pullRequest: true }))
    .optional(),
  new: z.array(failureSchema).optional(),
  preExisting: z.array(failureSchema).optional(),
  flaky: z.array(failureSchema).optional().describe('Those of `new` in which a flaky test fails as it is known to.'),
  gaps: gapsSchema.optional().describe("For a branch's `outline`, where every failure is pre-existing."),
});
export type TriageAnswer = z.output<typeof triageAnswerSchema>;

/** What a worker gets when it takes a job. */
export const assignmentSchema = z.object({
  job: z.string(),
  project: z.string(),
  defaultBranch: z.string(),
  file: z.string().describe("The first of `files`. Empty for a job on a person's branch."),
  files: z.array(z.string()).describe('Every file of the task.'),
  checks: z.array(z.string()).describe('The checks that list any of them.'),
  debts: z.array(z.object({ file: z.string(), checks: z.array(z.string()) })).describe('Which checks list which file.'),
  failures: z.array(failureSchema).describe('Of all the files. A very long list is cut, and keeps some of each.'),
  spared: z
    .array(failureSchema)
    .describe("Failures in these files that are not this job's: handed back, or flaky. They may go on failing."),
  lastGreen: z.string().optional().describe('The last commit at which the checks were seen to pass these files.'),
  waitingFixes: z.array(z.string()).describe('The branches of the fixes that wait to land.'),
  requested: z.boolean().describe('A person asked for this job with `start`, so the failure may be a flaky one.'),
  landsUnseen: z
    .boolean()
    .optional()
    .describe("On a person's branch: auto-merge may stay on when a proved commit is pushed."),
  note: z.string().optional().describe('What a person said on sending the fix back. The agent then always runs.'),
  brief: z.string(),
  engine: z.string(),
  fallbackEngine: z.string(),
  reviewEngine: z.string().optional(),
  budgetUsd: z.number(),
  branch: z.string(),
  round: z.int().describe('1 for the first fix, more for a follow-up on the same branch.'),
  rounds: z.array(roundSchema),
  pullRequest: z.string().optional(),
  drop: dropCauseSchema.optional().describe('Why the fix was dropped, in a follow-up round.'),
});
export type Assignment = z.output<typeof assignmentSchema>;

export const actionAnswerSchema = z.object({
  paused: z.boolean().optional(),
  file: z.string().optional(),
  files: z.array(z.string()).optional().describe('Every file of the task that was decided.'),
  branch: z.string().optional(),
  status: z.enum(STATUSES).optional(),
});
export type ActionAnswer = z.output<typeof actionAnswerSchema>;

export const dropAnswerSchema = z.object({
  file: z.string().optional().describe('The first file of the fix, where the branch is ours.'),
  ignored: z.string().optional().describe('Why the drop changed nothing.'),
});
export type DropAnswer = z.output<typeof dropAnswerSchema>;

export const linkAnswerSchema = z.object({ url: z.url(), expiresAt: instant });
export type LinkAnswer = z.output<typeof linkAnswerSchema>;

export const diagnosisSchema = z.object({
  role: z.enum(['report', 'admin']),
  findings: z.array(
    z.object({
      check: z.string(),
      ok: z.boolean(),
      warning: z.literal(true).optional().describe('It works, and still deserves a look.'),
      detail: z.string(),
      remedy: z.string().optional(),
    }),
  ),
});
export type Diagnosis = z.output<typeof diagnosisSchema>;
export type Finding = Diagnosis['findings'][number];

export const finding = (check: string, ok: boolean, detail: string, remedy: string): Finding => ({
  check,
  ok,
  detail,
  remedy: ok ? undefined : remedy,
});

export const warning = (check: string, detail: string, remedy: string): Finding => ({
  check,
  ok: true,
  warning: true,
  detail,
  remedy,
});

export const projectListSchema = z.object({
  projects: z.array(
    z.object({
      name: z.string(),
      runner: z.enum(['command', 'github-actions']).optional(),
      slack: z.boolean().describe('It has a Slack channel.'),
    }),
  ),
});
export type ProjectList = z.output<typeof projectListSchema>;

const ERROR_REASONS = ['admin-only', 'project-unnamed', 'project-unknown'] as const;
export type ErrorReason = (typeof ERROR_REASONS)[number];

export const errorAnswerSchema = z.object({
  error: z.object({
    code: z.string(),
    reason: z
      .string()
      .optional()
      .describe(`Narrows the code, as in ${ERROR_REASONS.join(', ')}.`),
    message: z.string(),
  }),
});
