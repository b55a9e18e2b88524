import { constants } from 'node:os';
import path from 'node:path';
import type { JobResult } from '../../protocol/requests.ts';
import { messageOf } from '../../util/errors.ts';
import type { Host } from './host.ts';
import { isNotOurs } from './job-client.ts';
import { runPublish, runTake, runWhole, runWork } from './stages.ts';

const STAGES = { take: runTake, work: runWork, publish: runPublish };

export interface FixOptions {
  stage?: keyof typeof STAGES;
  dir: string;
}

/** Longer than the clean-up takes. Only a call to git or the service can still be waiting then. */
const EXIT_AFTER_MS = 4000;

/** Runs the job in the environment. There is no result where this process was not the one to report it. */
export async function fix({ stage, dir }: FixOptions): Promise<JobResult | undefined> {
  const cancel = new AbortController();
  for (const name of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const)
    process.on(name, () => {
      cancel.abort(new Error(`Cancelled by ${name}.`));
      setTimeout(() => process.exit(128 + constants.signals[name]), EXIT_AFTER_MS).unref();
    });
  // The service that reads this output may be restarting.
  process.stdout.on('error', () => {});
  // On one prefixed line, nothing that an agent wrote can pass for a command to GitHub's runner.
  const say = (text: string) => console.log(`fix: ${text.replace(/\p{Cc}+/gu, ' ').replaceAll('##[', '## [')}`);
  const host: Host = { cwd: process.cwd(), env: process.env, signal: cancel.signal, say };

  try {
    const result = await (stage ? STAGES[stage](host, path.resolve(dir)) : runWhole(host));
    if (result) say([result.outcome, result.pullRequest, result.detail].filter(Boolean).join(': '));
    return result;
  } catch (error) {
    if (!isNotOurs(error)) throw error;
    say(`Nothing to do: ${messageOf(error)}`);
    return undefined;
  }
}
