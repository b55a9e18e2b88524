import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { REPO_SETTINGS_FILE } from '../../protocol/repo-settings.ts';
import { defaultBranchIn } from '../../report/ci/position.ts';
import { InputError } from '../../util/errors.ts';
import { git, gitMaybe } from '../../util/git.ts';
import { UNPRINTABLE } from '../../util/text.ts';
import { paint, printJson } from '../terminal.ts';
import { settingsText } from './settings.ts';
import { type Check, survey } from './survey.ts';
import { fixerWorkflow, reportingWorkflow } from './workflows.ts';

interface PlannedFile {
  path: string;
  text: string;
  exists: boolean;
}

interface Plan {
  checks: Check[];
  leftOut: string[];
  files: PlannedFile[];
}

const COMMIT =
  'Next:\n  1. Read the commands that init wrote, and format the files as your project does. Commit and push them to the default branch.';

const WITH_WORKFLOWS = `${COMMIT}
  2. Set the repository variable MASTER_DEBT_URL, and an engine's key as a secret.
     The top of each workflow lists them.
  3. Run \`master-debt doctor\`.`;

const WITHOUT_WORKFLOWS = `${COMMIT}
  2. Run \`master-debt check\`, from your CI or by hand, once the packages are installed.`;

const defaultBranchOf = async (root: string): Promise<string> =>
  (await defaultBranchIn(root)) || (await git(root, ['branch', '--show-current'])) || 'main';

export async function planFor(root: string): Promise<Plan> {
  const listed = async (...which: string[]) => (await git(root, ['ls-files', '-z', ...which])).split('\0');
  const deleted = new Set(await listed('--deleted'));
  const present = (await listed('--cached', '--others', '--exclude-standard')).filter((file) => !deleted.has(file));
  const stacks = survey(root, present);
  if (!stacks.length)
    throw new InputError(
      `Found no test runner, linter or compiler that init knows. Write ${REPO_SETTINGS_FILE} yourself, such as:\n` +
        '  { "checks": { "unit": { "run": ["make", "test"] } } }',
    );
  const texts = {
    [REPO_SETTINGS_FILE]: settingsText(stacks),
    '.github/workflows/master-debt-report.yml': reportingWorkflow(stacks, await defaultBranchOf(root)),
    '.github/workflows/master-debt-fix.yml': fixerWorkflow(stacks),
  };
  const isTaken = (file: string) => Boolean(lstatSync(path.join(root, file), { throwIfNoEntry: false }));
  return {
    checks: stacks.flatMap(({ checks }) => checks),
    leftOut: stacks.flatMap(({ leftOut = [] }) => leftOut),
    files: Object.entries(texts).map(([file, text]) => ({ path: file, text, exists: isTaken(file) })),
  };
}

const preview = (file: PlannedFile): string =>
  `\n${paint('bold', `==> ${file.path}${file.exists ? ' (exists, and would be kept)' : ''}`)}\n${file.text}`;

const outcome = (file: PlannedFile): string =>
  file.exists ? `Kept  ${file.path}: \`init --dry-run\` shows what it would hold.` : `Wrote ${file.path}`;

export async function init({ dryRun, json, workflows }: Record<'dryRun' | 'json' | 'workflows', boolean>) {
  const root = await gitMaybe('.', ['rev-parse', '--show-toplevel']);
  if (!root)
    throw new InputError('This folder is not in a git repository. Run init in the one whose debt is to be fixed.');
  const { checks, leftOut, files: all } = await planFor(root);
  const files = workflows ? all : all.slice(0, 1);
  for (const file of files.filter(({ exists }) => !exists && !dryRun)) {
    mkdirSync(path.dirname(path.join(root, file.path)), { recursive: true });
    writeFileSync(path.join(root, file.path), file.text, { flag: 'wx' });
  }
  const names = checks.map(({ name }) => name);
  if (json) return printJson({ checks: names, leftOut, files });
  console.log(`Found ${names.join(', ')}.`);
  for (const what of leftOut) console.log(`Left out: ${what.replace(UNPRINTABLE, '')}`);
  for (const file of files) console.log(dryRun ? preview(file) : outcome(file));
  if (files.some(({ exists }) => !exists) && !dryRun)
    console.log(`\n${workflows ? WITH_WORKFLOWS : WITHOUT_WORKFLOWS}`);
}
