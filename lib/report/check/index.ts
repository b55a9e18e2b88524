import { mkdtemp, rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import {
  REPO_SETTINGS_FILE,
  type RepoSettings,
  repoSettingsSchema,
  wholeCommand,
} from '../../protocol/repo-settings.ts';
import { InputError } from '../../util/errors.ts';
import { readSettings } from '../../util/settings-file.ts';
import { fillIn, shellLine } from '../../util/shell.ts';
import { span } from '../../util/text.ts';
import { type CheckReport, checksOf } from '../ci/checks.ts';
import { brokenReading } from '../ci/gather.ts';
import { assertDestination, foldersOf, jobFrom, type RunOptions, runOf } from '../ci/run.ts';
import { submit } from '../ci/submit.ts';
import { type ReadOptions, trackedFiles } from '../read.ts';
import { tidier } from '../tidy.ts';
import { runShown } from './command.ts';
import { readCheckOutput } from './output.ts';

interface Planned {
  name: string;
  command: string[];
  cwd: string;
  timeoutMs: number;
}

/** By default jest-junit leaves out a file that did not load, and does not name a test's file. */
const TELL_ALL = { JEST_JUNIT_REPORT_TEST_SUITE_ERRORS: 'true', JEST_JUNIT_ADD_FILE_ATTRIBUTE: 'true' };

function plan({ checks, timeouts }: RepoSettings, names: string[]): Planned[] {
  return [...new Set(names.length ? names : Object.keys(checks))].map((name) => {
    const check = Object.hasOwn(checks, name) ? checks[name] : undefined;
    if (!check)
      throw new InputError(`${REPO_SETTINGS_FILE} has no check ${name}. It has: ${Object.keys(checks).join(', ')}`);
    const command = wholeCommand(check);
    if (!command) throw new InputError(`Give checks.${name}.all in ${REPO_SETTINGS_FILE}: its \`run\` needs a file.`);
    return { name, command, cwd: check.cwd, timeoutMs: timeouts.check };
  });
}

async function runCheck(
  { name, command, cwd, timeoutMs }: Planned,
  place: ReadOptions & { env: NodeJS.ProcessEnv },
  options: RunOptions,
): Promise<CheckReport[]> {
  const folder = await mkdtemp(path.join(os.tmpdir(), 'master-debt-check-'));
  const [report = '', stdout = '', stderr = ''] = ['report', 'stdout', 'stderr'].map((file) => path.join(folder, file));
  const { MASTER_DEBT_TOKEN: _, ...env } = place.env;
  const argv = fillIn(command, { report });
  try {
    console.error(`==> ${name}: ${shellLine(argv)}`);
    const { exitCode, tail, timedOut, interrupted } = await runShown({
      argv,
      cwd: path.join(place.repository, cwd),
      env: { ...TELL_ALL, ...env },
      timeoutMs,
      stdout: { show: options.json ? process.stderr : process.stdout, file: stdout },
      stderr: { show: process.stderr, file: stderr },
    });
    if (interrupted) throw new InputError(`Stopped by ${interrupted}, so ${name} is not reported.`);
    const wantsReport = command.some((word) => word.includes('{report}'));
    const output = { name, argv, report: wantsReport ? report : undefined, outputs: [stderr, stdout] };
    const reading = timedOut
      ? brokenReading(name, `it took longer than timeouts.check, ${span(timeoutMs)}`)
      : await readCheckOutput(output, { ...place, root: cwd, exitCode });
    const log = tidier(place.repository, place.env).log(tail);
    return checksOf([reading], {
      check: name,
      root: cwd,
      exitCode,
      log,
      partial: options.partial,
      sharded: Boolean(options.shard),
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Runs checks whole, one after another, and reports each. Returns false where a verdict is against the job. */
export async function check(names: string[], options: RunOptions, env = process.env): Promise<boolean> {
  const job = jobFrom(options, env);
  const { repository } = await foldersOf();
  const planned = plan(await readSettings(repoSettingsSchema, path.join(repository, REPO_SETTINGS_FILE)), names);
  assertDestination(options, job, env);
  const [run, tracked] = await Promise.all([runOf(repository, job), trackedFiles(repository)]);
  // A default branch that turned green on its own old debt could go on to deploy it.
  const failOn = options.failOn ?? (run.branch && (!options.dryRun || options.baseline) ? 'new' : 'any');
  let passed = true;
  for (const each of planned) {
    const reports = await runCheck(each, { repository, tracked, env }, { ...options, shard: job.shard });
    passed = (await submit(reports, { run, repository, tracked, env }, { ...options, failOn })) && passed;
  }
  return passed;
}
