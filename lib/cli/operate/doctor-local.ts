import { accessSync, constants, existsSync } from 'node:fs';
import path from 'node:path';
import { chooseEngine } from '../../fixer/engines/index.ts';
import { finding } from '../../protocol/answers.ts';
import { REPO_SETTINGS_FILE, type RepoSettings, repoSettingsSchema } from '../../protocol/repo-settings.ts';
import { type Project, projectsOf, settingsSchema } from '../../protocol/settings.ts';
import { defaultBranchIn } from '../../report/ci/position.ts';
import { InputError } from '../../util/errors.ts';
import { gitMaybe } from '../../util/git.ts';
import { readSettings } from '../../util/settings-file.ts';
import type { Result } from './diagnosis.ts';

const CONFIG_FILE = 'master-debt.config.json';

const passed = (check: string, detail: string): Result => ({ check, ok: true, detail });
const skipped = (check: string, detail: string): Result => ({ ...passed(check, detail), skipped: true });

function faulty(check: string, error: unknown, remedy: string): Result {
  if (!(error instanceof InputError)) throw error;
  return finding(check, false, error.message, remedy);
}

function isInstalled(program: string, root: string): boolean {
  const folders = program.includes('/') ? [root] : (process.env.PATH ?? '').split(path.delimiter);
  return folders.some((folder) => {
    try {
      accessSync(path.resolve(folder, program), constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

function checkEngine(project: Project, settings: RepoSettings, root: string): Result {
  try {
    const { name, program } = chooseEngine(project, settings, process.env);
    const found = isInstalled(program, root);
    const choice = name === project.engine ? name : `${project.engine} has no key here, so ${name}`;
    const detail = found ? `${choice} can run.` : `${choice} needs the program ${program}, which is not installed.`;
    return finding('engine', found, detail, `Install ${program}, and put it on the PATH of \`master-debt serve\`.`);
  } catch (error) {
    return faulty('engine', error, 'Export the key where `master-debt serve` runs, or name another "engine".');
  }
}

function checkPrograms(runner: string[], { setup, checks }: RepoSettings, root: string): Result {
  // A path may be one that setup makes.
  const onPath = [setup, ...Object.values(checks).flatMap(({ run, autofix }) => [run, autofix])]
    .flatMap((argv) => argv?.[0] ?? [])
    .filter((program) => !program.includes('/'));
  const wanted = [...new Set([...runner.slice(0, 1), ...onPath])];
  const missing = wanted.filter((program) => !isInstalled(program, root));
  const detail = missing.length ? `Not found: ${missing.join(', ')}.` : `Found ${wanted.join(', ')}.`;
  return finding('programs', !missing.length, detail, 'Install them, and put them on the PATH of `master-debt serve`.');
}

async function checkPushed(root: string, files: string[], configured?: string): Promise<Result> {
  if (!(await gitMaybe(root, ['remote', 'get-url', 'origin'])))
    return finding('pushed', false, `${root} has no git remote named origin.`, 'Add it: fixers fetch and push there.');
  const actual = await defaultBranchIn(root);
  const ref = `origin/${configured ?? actual ?? 'HEAD'}`;
  const listed = await gitMaybe(root, ['ls-tree', '--name-only', '-z', ref, '--', ...files]);
  if (listed === undefined) {
    const detail = `This checkout has no ${ref} to look in.`;
    if (!configured || !actual || configured === actual) return skipped('pushed', detail);
    return finding(
      'pushed',
      false,
      detail,
      `Set the project's "defaultBranch" to "${actual}", or fetch ${configured}.`,
    );
  }
  const missing = files.filter((file) => !listed.split('\0').includes(file));
  if (missing.length) {
    const remedy = 'Fixers read the default branch: commit and push what `master-debt init` writes.';
    return finding('pushed', false, `${ref} lacks ${missing.join(' and ')}.`, remedy);
  }
  if (await gitMaybe(root, ['diff', '--name-only', ref, '--', REPO_SETTINGS_FILE]))
    return skipped('pushed', `This ${REPO_SETTINGS_FILE} differs from the one on ${ref}, which is what fixers read.`);
  return passed('pushed', `${ref} has ${files.join(' and ')}.`);
}

async function checkRepository(root: string, project?: Project): Promise<Result[]> {
  if (!existsSync(root))
    return [finding('repository', false, `There is no folder ${root}.`, 'Set "runner.cwd" to your checkout.')];
  const file = path.join(root, REPO_SETTINGS_FILE);
  let settings: RepoSettings;
  try {
    settings = await readSettings(repoSettingsSchema, file);
  } catch (error) {
    return [
      faulty('repository', error, existsSync(file) ? 'Correct the file.' : `Run \`master-debt init\` in ${root}.`),
    ];
  }
  const runner = project?.runner;
  const workflow = runner?.type === 'github-actions' ? [`.github/workflows/${runner.workflow}`] : [];
  const keysElsewhere = runner
    ? 'Its key is a secret of the GitHub repository, which doctor cannot read.'
    : "To check a command runner's keys and programs, pass the service's settings with --config.";
  return [
    passed('repository', `${REPO_SETTINGS_FILE} has the checks ${Object.keys(settings.checks).join(', ')}.`),
    await checkPushed(root, [REPO_SETTINGS_FILE, ...workflow], project?.defaultBranch),
    ...(project && runner?.type === 'command'
      ? [checkPrograms(runner.argv, settings, root), checkEngine(project, settings, root)]
      : [skipped('engine', keysElsewhere)]),
  ];
}

export async function checkCheckout(config?: string, project?: Project): Promise<Result[]> {
  if (project?.mode === 'watch') return [skipped('repository', 'Nothing is fixed in watch mode.')];
  if (config && project?.runner?.type === 'command' && project.runner.cwd)
    return checkRepository(path.resolve(path.dirname(config), project.runner.cwd), project);
  const root = await gitMaybe('.', ['rev-parse', '--show-toplevel']);
  // A checkout with only the service's settings is where it is deployed from.
  if (
    !root ||
    (config && path.resolve(path.dirname(config)) === root && !existsSync(path.join(root, REPO_SETTINGS_FILE)))
  )
    return [skipped('repository', `Run doctor in the project's checkout to check its ${REPO_SETTINGS_FILE}.`)];
  return checkRepository(root, project);
}

/** The settings files, and what a fixer needs of this machine. */
export async function checkLocally(given?: string, name = process.env.MASTER_DEBT_PROJECT): Promise<Result[]> {
  const config = given ?? (existsSync(CONFIG_FILE) ? CONFIG_FILE : undefined);
  if (!config) return checkCheckout();
  let projects: Project[];
  try {
    projects = projectsOf(await readSettings(settingsSchema, config));
  } catch (error) {
    return [faulty('settings', error, 'Correct the file, then deploy or restart.')];
  }
  const project = projects.find((each) => (name ? each.name === name : projects.length === 1));
  const isValid = Boolean(name ? project : projects.length);
  const detail = isValid
    ? `${config} is valid.`
    : `${config} has the projects: ${projects.map((each) => each.name).join(', ') || 'none'}.`;
  const remedy = 'Add the project under "projects", or name one with --project.';
  return [finding('settings', isValid, detail, remedy), ...(await checkCheckout(config, project))];
}
