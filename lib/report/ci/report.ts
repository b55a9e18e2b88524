import { trackedFiles } from '../read.ts';
import { tidier } from '../tidy.ts';
import { checksOf } from './checks.ts';
import { gather } from './gather.ts';
import { assertDestination, foldersOf, jobFrom, type RunOptions, runOf } from './run.ts';
import { submit } from './submit.ts';

export interface ReportOptions extends RunOptions {
  check?: string;
  root?: string;
  exitCode?: number;
}

/** Reads a job's reports, sends them and prints the verdict. Returns false where the verdict is against the job. */
export async function report(patterns: string[], options: ReportOptions, env = process.env): Promise<boolean> {
  const job = jobFrom(options, env);
  const { repository, root } = await foldersOf(options.root);
  const listing = trackedFiles(repository);
  const [run, tracked, { readings, log }] = await Promise.all([
    runOf(repository, job),
    listing,
    listing.then((tracked) => gather(patterns, { repository, root, tracked, env, exitCode: options.exitCode })),
  ]);
  assertDestination(options, job, env);
  const context = { job: job.name, root, sharded: Boolean(job.shard), log: log && tidier(repository, env).log(log) };
  return submit(checksOf(readings, { ...options, ...context }), { run, repository, tracked, env }, options);
}
