import * as z from 'zod';
import { duration } from './settings.ts';

export const REPO_SETTINGS_FILE = '.master-debt.json';

const argv = z
  .array(z.string(), 'expected a list of the program and its arguments, such as ["npm", "ci"]')
  .refine(([program]) => Boolean(program), 'expected the name of a program first');

const check = z.strictObject({
  run: argv.describe(
    'Runs the check. {file} is the file in debt and {dir} its folder. The report is read from {report} where that appears, else from the output.',
  ),
  all: argv
    .optional()
    .describe('Runs the whole check. It takes {report}. By default, `run` without the word that names the file.'),
  autofix: argv.optional().describe('A free repair that is tried before any agent. It takes {file} and {dir}.'),
  match: z.string().min(1).optional().describe('A glob for the names of further CI checks that this entry stands for.'),
  cwd: z
    .string()
    .refine((folder) => !/^\/|(^|\/)\.\.(\/|$)/.test(folder), 'expected a folder inside the repository')
    .default('.')
    .describe('The folder that the commands run in. {file} and {dir} are relative to it.'),
});

const engine = z.strictObject({
  argv: argv.describe(
    'Runs the agent, with the brief on standard input. {budget} is what one try may spend, in dollars.',
  ),
});

export const repoSettingsSchema = z.strictObject({
  $schema: z.string().optional().describe('Lets an editor check this file.'),
  setup: argv.optional().describe('Prepares each fresh copy of the repository, for instance by installing packages.'),
  checks: z
    .record(z.string().min(1), check)
    .refine((checks) => Object.keys(checks).length > 0, 'expected at least one check')
    .describe('How to run each check, by the name that CI reports it under.'),
  engines: z.record(z.string().min(1), engine).default({}).describe('Agents of your own, by name.'),
  passEnv: z
    .array(z.string().min(1))
    .default([])
    .describe('Variables that look like secrets, and that setup, the checks and the agent get all the same.'),
  repeats: z.int().min(1).max(100).default(5).describe('How many times in a row a repaired test must pass.'),
  maxTurns: z.int().min(1).default(60).describe('The most steps that a built-in engine takes in one try.'),
  timeouts: z
    .strictObject({
      setup: duration.prefault('15m').describe('The longest that one run of setup may take.'),
      check: duration.prefault('10m').describe('The longest that one run of a check or an autofix may take.'),
      agent: duration.prefault('30m').describe('The longest that one try of the agent may take.'),
      step: duration
        .prefault('15m')
        .describe('How long a step of many runs, such as the search for the culprit, goes on starting more.'),
    })
    .prefault({})
    .describe('A command that takes longer is ended, with all that it started.'),
});

export type RepoSettings = z.output<typeof repoSettingsSchema>;
export type RepoSettingsInput = z.input<typeof repoSettingsSchema>;
export type Check = RepoSettings['checks'][string];

export const namesFile = (word: string): boolean => /\{(file|dir)\}/.test(word);

/**
 * The command that runs a check on every file. There is none where `run` cannot simply lose its file: where it takes
 * a folder, or the file is part of a longer word or is the program itself.
 */
export function wholeCommand({ run, all }: Pick<Check, 'run' | 'all'>): string[] | undefined {
  if (all) return all;
  const rest = run.filter((word, index) => index === 0 || !['{file}', './{file}'].includes(word));
  return rest.some(namesFile) ? undefined : rest;
}
