import { randomUUID } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { InputError, messageOf } from '../../util/errors.ts';
import { git } from '../../util/git.ts';
import { trackedFiles } from '../read.ts';
import { type CheckReport, checksOf, label } from './checks.ts';
import { type ClassifyOptions, classifyReports, type Outcome } from './classify-reports.ts';
import type { Run } from './delivery.ts';
import { gather } from './gather.ts';
import type { Job, Shard } from './job.ts';
import { positionOf } from './position.ts';
import { jobIn } from './providers.ts';
import { asText, summarise } from './summary.ts';

export interface ReportOptions extends ClassifyOptions {
  check?: string;
  root?: string;
  exitCode?: number;
  partial?: boolean;
  shard?: Shard;
  run?: string;
  attempt?: number;
  branch?: string;
  defaultBranch?: string;
  saveBaseline?: string;
  json?: boolean;
}

/** Reads a job's reports, sends them and prints the verdict. Returns false where the verdict is against the job. */
export async function report(patterns: string[], options: ReportOptions, env = process.env): Promise<boolean> {
  const job = jobFrom(options, env);
  const { repository, root } = await foldersOf(options.root);
  const [position, readings] = await Promise.all([
    positionOf(repository, job),
    trackedFiles(repository).then((tracked) => gather(patterns, { repository, root, tracked, env }, options.exitCode)),
  ]);
  // A fork may be given no settings at all. Anywhere else, having nowhere to report to is a mistake.
  if (!(env.MASTER_DEBT_URL || options.dryRun || options.baseline || options.saveBaseline || job.aside))
    throw new InputError('MASTER_DEBT_URL is not set. Set it to the URL of the service, or try --dry-run.');

  const run: Run = {
    id: label(job.run || `local-${randomUUID()}`),
    attempt: job.attempt || undefined,
    shard: job.shard,
    branch: position.branch && label(position.branch),
    commit: position.commit,
  };
  const reports = checksOf(readings, { ...options, job: job.name, root });
  const outcome = await classifyReports(reports, run, options, env);
  if (options.saveBaseline && run.branch) console.error('Only the default branch saves a baseline.');
  else if (options.saveBaseline) await (await import('./baseline.ts')).saveBaseline(options.saveBaseline, reports, run);
  await print(reports, run, outcome, options, env);
  return passes(reports, outcome, options);
}

function jobFrom({ run, attempt, shard, branch, defaultBranch }: ReportOptions, env: NodeJS.ProcessEnv): Job {
  const job = jobIn(env);
  return {
    ...job,
    run: run ?? job.run,
    attempt: attempt ?? job.attempt,
    shard: shard ?? job.shard,
    branch: branch ?? job.branch,
    defaultBranch: defaultBranch ?? job.defaultBranch,
  };
}

async function foldersOf(given = '.'): Promise<{ repository: string; root: string }> {
  const repository = await git('.', ['rev-parse', '--show-toplevel']).catch((error) => {
    throw new InputError(`Run report inside the checkout that was tested. ${messageOf(error)}`);
  });
  const folder = existsSync(given) ? realpathSync(given) : undefined;
  const root = folder && path.relative(repository, folder).replaceAll(path.sep, '/');
  if (root === undefined || /^\.\.(?:\/|$)/.test(root))
    throw new InputError(`--root ${given} is not a folder of this repository`);
  return { repository: path.resolve(repository), root };
}

async function print(
  reports: CheckReport[],
  run: Run,
  outcome: Outcome,
  { json }: ReportOptions,
  env: NodeJS.ProcessEnv,
) {
  const summary = summarise(reports, run, outcome);
  const { files, warnings, preExisting, sent } = outcome;
  for (const warning of warnings) console.error(`master-debt: warning: ${warning}`);
  if (json) {
    const failures = reports.flatMap((check) => [...check.failures, ...check.unattributed]);
    const checks = reports.map(({ check, partial, passed, skipped }) => ({ check, partial, passed, skipped }));
    console.log(
      JSON.stringify({ failures, new: outcome.new, preExisting, sent, files: [...files.values()], run, checks }),
    );
  } else console.log(asText(summary));
  if (!env.GITHUB_ACTIONS) return;
  const { annotations, appendJobSummary } = await import('./github-output.ts');
  if (!json) for (const line of annotations(summary, warnings)) console.log(line);
  if (env.GITHUB_STEP_SUMMARY)
    await appendJobSummary(env.GITHUB_STEP_SUMMARY, summary, warnings).catch((error) =>
      console.error(`master-debt: warning: no job summary: ${messageOf(error)}`),
    );
}

function passes(reports: CheckReport[], outcome: Outcome, { failOn }: ReportOptions): boolean {
  if (!failOn) return true;
  if (outcome.new.length || outcome.unattributed.length || reports.some(({ unexplained }) => unexplained)) return false;
  if (failOn === 'any') return !outcome.preExisting.length && !outcome.unclassified.length;
  if (outcome.unclassified.length)
    throw new InputError('Cannot tell which failures are new: there is neither a service nor a --baseline to ask.');
  return true;
}
