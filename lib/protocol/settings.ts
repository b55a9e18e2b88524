import ms from 'ms';
import * as z from 'zod';

export const duration = z
  .string()
  .regex(
    /^(?=.*[1-9])\d{1,9}(\.\d{1,3})? ?(ms|s|m|h|d|w)$/,
    'expected a duration above zero, such as "500ms", "30s", "5m", "24h" or "7d"',
  )
  .transform((text) => ms(text as ms.StringValue));

const limit = z.int().min(0);
const usd = z.number().min(0);

/** The settings that a project may override. */
const overridable = {
  mode: z.enum(['watch', 'ask', 'auto']).describe('watch only tracks, ask waits for an approval, auto does not ask.'),
  confirmCount: z.int().min(1).max(200).describe('Separate runs that must report the same failures.'),
  maxInFlight: limit.max(200).describe('Fixers running at once in a project.'),
  maxSpawnAttempts: limit.describe('Failed starts and runner errors before a file is given up.'),
  maxOpenCards: limit.max(200).describe('Approval cards open at once in a project.'),
  maxOpenFixes: limit.max(200).describe('Fixes waiting to land before no new debt is started.'),
  runsPerMinute: limit.describe('New CI runs accepted per minute in a project.'),
  landQueueDrops: z.boolean().describe('Opts in every pull request that the merge queue drops.'),
  landModelCommits: z
    .boolean()
    .describe("Lets a fixer's proved commit on a person's pull request land with nobody having seen it."),
  engine: z.string().min(1).describe('The coding agent: a built-in engine, or one named in .master-debt.json.'),
  fallbackEngine: z.string().min(1).describe('The engine used where the runner has no key for the chosen one.'),
  reviewEngine: z
    .string()
    .min(1)
    .describe("The model that reviews a fix. By default the job's engine, if that is built in."),
};

const budget = {
  perJobUsd: usd.describe('Reserved for each job, and the most that its agent may spend.'),
  perFileUsd: usd.describe('The most that one file may cost.'),
  perPullRequestUsd: usd.describe("The most that landing one person's pull request may cost."),
  perDayUsd: usd.describe('The most that a project may cost in a UTC day.'),
};

const runner = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('command'),
    argv: z.array(z.string()).min(1).describe('The program that runs a job, and its arguments.'),
    cwd: z.string().min(1).optional().describe('The checkout that it runs in.'),
  }),
  z.strictObject({
    type: z.literal('github-actions'),
    workflow: z.string().min(1).default('master-debt-fix.yml').describe('The file name of the fixer workflow.'),
  }),
]);

const slack = z.strictObject({
  channel: z.string().min(1).describe('The id of the channel that gets the cards.'),
  approvers: z.array(z.string().min(1)).min(1).describe('The ids of the members whose clicks count.'),
});

const owners = z
  .record(z.string().regex(/^\S*@\S+$/, 'expected an owner as in CODEOWNERS, such as "@acme/shop"'), slack.partial())
  .describe("A Slack channel and approvers for an owner's files, in the projects that use Slack.");

const project = z.strictObject({
  ...z.object(overridable).partial().shape,
  budget: z.strictObject(budget).partial().optional(),
  defaultBranch: z.string().min(1).default('main').describe('The branch whose debt is fixed.'),
  repositoryId: z
    .int()
    .positive()
    .optional()
    .describe("The GitHub repository's numeric id. It lets its workflows sign in by OIDC."),
  runner: runner.optional().describe('Where fixers run.'),
  slack: slack.optional(),
});

const projectName = z.string().regex(/^[A-Za-z0-9][\w./-]{0,139}$/, 'expected a project name such as "acme/web"');

export const settingsSchema = z.strictObject({
  $schema: z.string().optional(),
  enabled: z.boolean().default(false).describe('Nothing is accepted, offered or started until this is true.'),
  mode: overridable.mode.default('ask'),
  confirmCount: overridable.confirmCount.default(3),
  maxInFlight: overridable.maxInFlight.default(3),
  maxSpawnAttempts: overridable.maxSpawnAttempts.default(3),
  maxOpenCards: overridable.maxOpenCards.default(3),
  maxOpenFixes: overridable.maxOpenFixes.default(10),
  runsPerMinute: overridable.runsPerMinute.default(300),
  budget: z
    .strictObject({
      perJobUsd: budget.perJobUsd.default(2),
      perFileUsd: budget.perFileUsd.default(10),
      perPullRequestUsd: budget.perPullRequestUsd.default(10),
      perDayUsd: budget.perDayUsd.default(30),
    })
    .prefault({}),
  totalPerDayUsd: usd.optional().describe('The most that all projects together may cost in a UTC day.'),
  owners: owners.default({}),
  landQueueDrops: overridable.landQueueDrops.default(false),
  landModelCommits: overridable.landModelCommits.default(false),
  engine: overridable.engine.default('deepseek-flash'),
  fallbackEngine: overridable.fallbackEngine.default('claude-sonnet'),
  reviewEngine: overridable.reviewEngine.optional(),
  timing: z
    .strictObject({
      reconcileEvery: duration.prefault('5m').describe('How often the upkeep pass runs.'),
      orphanAfter: duration.prefault('10m').describe('How long a job may wait to be dispatched, and then to be taken.'),
      spawnRetryAfter: duration.prefault('30s').describe('The pause after a failed start.'),
      stallAfter: duration.prefault('24h').describe('How long fixers may work on one claim, over all its rounds.'),
      reofferAfter: duration.prefault('24h').describe('How long a rejected or dismissed file is left alone.'),
      pruneAfter: duration.prefault('7d').describe('How long ended claims and unreported debt are kept.'),
    })
    .prefault({}),
  projects: z.record(projectName, project).default({}),
});

/** The settings as people write them. */
export type SettingsInput = z.input<typeof settingsSchema>;

/** The settings with every default filled in, and durations in milliseconds. */
export type Settings = z.output<typeof settingsSchema>;

/** The settings in force for one project. */
export type Project = Omit<Settings, 'projects' | '$schema'> &
  Pick<Settings['projects'][string], 'defaultBranch' | 'repositoryId' | 'runner' | 'slack'> & { name: string };

export function projectsOf({ projects, $schema: _, ...shared }: Settings): Project[] {
  return Object.entries(projects).map(([name, own]) => ({
    ...shared,
    ...own,
    budget: { ...shared.budget, ...own.budget },
    name,
  }));
}
