import { randomUUID } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { InputError, messageOf } from '../../util/errors.ts';
import { git } from '../../util/git.ts';
import { label } from './checks.ts';
import type { ClassifyOptions } from './classify-reports.ts';
import type { Run } from './delivery.ts';
import type { Job, Shard } from './job.ts';
import { positionOf } from './position.ts';
import { jobIn } from './providers.ts';

/** The options that `report` and `check` share. */
export interface RunOptions extends ClassifyOptions {
  partial?: boolean;
  shard?: Shard;
  run?: string;
  attempt?: number;
  branch?: string;
  defaultBranch?: string;
  target?: string;
  allowFlaky?: boolean;
  saveBaseline?: string;
  json?: boolean;
}

export function jobFrom(
  { run, attempt, shard, branch, defaultBranch, target }: RunOptions,
  env: NodeJS.ProcessEnv,
): Job {
  const job = jobIn(env);
  return {
    ...job,
    run: run ?? job.run,
    attempt: attempt ?? job.attempt,
    shard: shard ?? job.shard,
    branch: branch ?? job.branch,
    defaultBranch: defaultBranch ?? job.defaultBranch,
    target: target ?? job.target,
  };
}

export async function runOf(repository: string, job: Job): Promise<Run> {
  const position = await positionOf(repository, job);
  return {
    ...position,
    id: label(job.run || `local-${randomUUID()}`),
    attempt: job.attempt || undefined,
    shard: job.shard,
    branch: position.branch && label(position.branch),
    target: position.target && label(position.target),
  };
}

/** A fork may be given no settings at all. Anywhere else, having nowhere to report to is a mistake. */
export function assertDestination(options: RunOptions, job: Job, env: NodeJS.ProcessEnv): void {
  if (!(env.MASTER_DEBT_URL || options.dryRun || options.baseline || options.saveBaseline || job.pullOrTag))
    throw new InputError('MASTER_DEBT_URL is not set. Set it to the URL of the service, or try --dry-run.');
}

export async function foldersOf(given = '.'): Promise<{ repository: string; root: string }> {
  const repository = await git('.', ['rev-parse', '--show-toplevel']).catch((error) => {
    throw new InputError(`Run this inside the checkout that is tested. ${messageOf(error)}`);
  });
  const folder = existsSync(given) ? realpathSync(given) : undefined;
  const root = folder && path.relative(repository, folder).replaceAll(path.sep, '/');
  if (root === undefined || /^\.\.(?:\/|$)/.test(root))
    throw new InputError(`--root ${given} is not a folder of this repository`);
  return { repository: path.resolve(repository), root };
}
