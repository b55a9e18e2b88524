import * as z from 'zod';
import { KINDS, MAX_FAILURES_PER_REQUEST, MAX_OWNERS, MAX_RENAMES, MAX_TEST_FILES } from './failure.ts';
import { listOf } from './list.ts';

const stepsOf = (path: string): string[] => path.split(/[\\/]/).filter((step) => step !== '' && step !== '.');

const repositoryPath = z
  .string()
  .max(1024, { abort: true })
  .refine((path) => !/\p{Cc}/u.test(path), 'a path cannot hold control characters')
  .refine(
    (path) => !/^([\\/]|[A-Za-z]:[\\/])/.test(path) && !stepsOf(path).includes('..') && stepsOf(path).length > 0,
    'expected a path inside the repository, relative to its root',
  )
  .overwrite((path) => stepsOf(path).join('/'));

const label = z.string().min(1).max(255);
const sha = z
  .string()
  .regex(/^[0-9a-f]{4,64}$/i, 'expected a commit SHA')
  .toLowerCase();
const oneLine = z
  .string()
  .max(200)
  .regex(/^[^\r\n]*$/, 'expected one line');

const oneOf = (most: number) =>
  z
    .strictObject({ index: z.int().min(1), total: z.int().min(1).max(most) })
    .refine(({ index, total }) => index <= total, { path: ['index'], message: 'cannot be more than total' });

export const failureSchema = z.strictObject({
  kind: z.enum(KINDS),
  file: repositoryPath,
  name: z.string().optional(),
  message: z.string().optional(),
  line: z.int().min(0).optional(),
  owners: listOf(z.string().regex(/^\S{1,255}$/, 'expected an owner as in CODEOWNERS'), MAX_OWNERS)
    .optional()
    .describe("The file's owners. Only the default branch's word counts."),
});

export const outlineSchema = z.strictObject({
  exitCode: z.int().optional().describe("The tool's, where the run lists failures."),
  testFiles: listOf(z.string().regex(/^[0-9a-f]{8}$/), MAX_TEST_FILES)
    .optional()
    .describe('The test files of a whole run, each as the first 8 hex digits of the SHA-1 of its path.'),
});
export type Outline = z.output<typeof outlineSchema>;

const commitSchema = z.strictObject({
  sha,
  time: z.int().min(0).describe('Committer time, in seconds since 1970.'),
  ancestors: listOf(sha, 100).optional().describe("Its first parent, that one's, and so on, as far as is known."),
});
export type Commit = z.output<typeof commitSchema>;

const renameSchema = z
  .strictObject({ from: repositoryPath, to: repositoryPath })
  .refine(({ from, to }) => from !== to, 'expected two different paths');
export type Rename = z.output<typeof renameSchema>;

export const reportSchema = z.strictObject({
  v: z.literal(1),
  failures: listOf(failureSchema, MAX_FAILURES_PER_REQUEST),
  check: label.default('default').describe('Evidence is kept per check, so lint and tests never clear each other.'),
  attempt: z.int().min(1).max(9999).default(1).describe('A later attempt of a run replaces an earlier one.'),
  commit: commitSchema.optional().describe("The default-branch commit that was tested, or a branch's base."),
  tip: sha.optional().describe('The head of the default branch on origin, just now. It shows a force-push.'),
  target: label.optional().describe('The branch that `branch` is to be merged into, if not the default branch.'),
  renames: listOf(renameSchema, MAX_RENAMES).optional().describe('Files that the default branch has lately renamed.'),
  branch: label.optional().describe('Makes this a branch report, which opens and clears nothing.'),
  shard: oneOf(1000).optional(),
  page: oneOf(1000)
    .safeExtend({
      repeats: z
        .int()
        .min(1)
        .max(1000 * MAX_FAILURES_PER_REQUEST)
        .optional()
        .describe("How many copies of this page's first failure were on earlier pages."),
    })
    .optional(),
  partial: z.boolean().default(false).describe('Only some files ran, so only those in `passed` are cleared.'),
  passed: listOf(repositoryPath).default([]),
  skipped: listOf(
    z
      .strictObject({ file: repositoryPath.optional(), name: z.string().optional() })
      .refine(({ file, name }) => file || name, 'expected a file, a name or both'),
  )
    .default([])
    .describe('Tests that omission does not clear. Without a name, a whole file; without a file, that name in any.'),
  passedOnRetry: listOf(failureSchema, MAX_FAILURES_PER_REQUEST)
    .optional()
    .describe('Tests that both failed and passed in this run, each as it failed. Some tools keep no message.'),
  outline: outlineSchema.optional().describe("Lets a branch's run be compared with the default branch's as a whole."),
});
export type Report = z.output<typeof reportSchema>;
export type ReportBody = Pick<Report, 'v' | 'failures'> & Partial<Report>;

export const FILE_ACTIONS = ['approve', 'reject', 'dismiss', 'accept', 'retry', 'start', 'mute', 'unmute'] as const;
export type FileAction = (typeof FILE_ACTIONS)[number];

/** What `git check-ref-format --branch` refuses, so that a name is never an option or a revision. */
const NOT_A_BRANCH = /^[-/]|^(@|HEAD)$|[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/\/|(^|\/)\.|\.lock(\/|$)|[./]$|^refs\//u;
const branchName = label.refine(
  (name) => !NOT_A_BRANCH.test(name),
  "expected a branch's name, such as feature/vouchers",
);

const by = z.string().min(1).max(100).optional().describe('Who decided, for the history.');

export const actionSchema = z.discriminatedUnion('action', [
  z.strictObject({ action: z.enum(FILE_ACTIONS).exclude(['retry']), file: repositoryPath, by }),
  z.strictObject({
    action: z.literal('retry'),
    file: repositoryPath,
    by,
    note: z.string().min(1).max(2000).optional().describe('Your answer or advice, for the agent.'),
    fresh: z
      .boolean()
      .optional()
      .describe('Closes the fix and forgets its rounds, where by default it goes on from them.'),
  }),
  z.strictObject({ action: z.enum(['land', 'unland']), branch: branchName, by }),
  z.strictObject({ action: z.enum(['pause', 'resume']), by }),
]);
export type Action = z.output<typeof actionSchema>;

export const jobTokenSchema = z.strictObject({
  push: z.boolean().default(false).describe('Also asks for a GitHub token that can push and open a pull request.'),
});

export const startSchema = z.strictObject({ worker: label });

export const ROUND_OUTCOMES = ['fixed', 'merged', 'unchanged', 'flaky', 'handback'] as const;
export type RoundOutcome = (typeof ROUND_OUTCOMES)[number];

export const MAX_FILES_IN_A_TASK = 200;

/** The commit that brought a failure in. */
export const culpritSchema = z.object({
  sha,
  subject: z.string().max(300),
  author: z.string().max(200),
  since: sha.optional().describe('Where time ran out: the culprit comes after this commit, and no later than `sha`.'),
});
export type Culprit = z.output<typeof culpritSchema>;

/** How far a fix could be proved. With any doubt, it waits for a person. */
export const proofSchema = z.object({
  steps: listOf(z.object({ step: z.string().max(100), result: z.string().max(300) }), 30).describe(
    'What was run, with its result, and what could not be.',
  ),
  doubts: listOf(z.object({ rule: z.string().max(100), message: z.string().max(500) }), 30),
  question: z.string().max(500).optional().describe('What a person has to decide, where there are doubts.'),
});
export type Proof = z.output<typeof proofSchema>;

export const blockedBySchema = z.object({
  base: sha.describe('The commit of the default branch that was tried.'),
  files: listOf(repositoryPath, MAX_FILES_IN_A_TASK),
});

export const resultSchema = z.strictObject({
  outcome: z.enum([...ROUND_OUTCOMES, 'nothing-to-fix', 'covered', 'blocked', 'superseded', 'error']),
  repairs: listOf(repositoryPath, MAX_FILES_IN_A_TASK)
    .optional()
    .describe("The files that the fix repairs. By default, just the job's `file`."),
  coveredBy: label.optional().describe('With the outcome `covered`: the branch of the waiting fix that repairs them.'),
  blockedBy: blockedBySchema.optional().describe('With the outcome `blocked`: what fails on the default branch too.'),
  sideBranch: branchName
    .optional()
    .describe("With the outcome `handback`: where a doubted commit for a person's branch was pushed instead."),
  culprit: culpritSchema.optional(),
  proof: proofSchema.optional(),
  failure: oneLine.optional().describe('What failed, named the same way every time.'),
  headBefore: sha.optional(),
  headAfter: sha.optional(),
  costUsd: z.number().min(0).max(1e6).optional(),
  pullRequest: z
    .union([z.url({ protocol: /^https?$/ }).max(500), z.int().positive().transform(String)])
    .optional()
    .describe('Its URL or its number.'),
  engine: z.string().max(100).optional().describe('The engine that really ran, or "autofix".'),
  detail: z.string().optional(),
});
export type JobResult = z.output<typeof resultSchema>;

/** Why a pull request was dropped. */
export const dropCauseSchema = z.object({
  head: sha.optional().describe('The commit that was dropped. A drop for an older one is ignored.'),
  failure: z.string().optional().describe('What failed: the job and step.'),
  conflictWith: sha.optional().describe('The base commit that the fix conflicts with.'),
  log: z.string().optional().describe('The end of the failing log, for the agent.'),
});
export type DropCause = z.output<typeof dropCauseSchema>;

export const dropSchema = z.strictObject({
  branch: label,
  id: label.optional().describe('Makes a repeat harmless.'),
  blamed: z.boolean().default(true).describe('False where the fix only shared a broken batch.'),
  ...dropCauseSchema.shape,
});
export type Drop = z.output<typeof dropSchema>;
