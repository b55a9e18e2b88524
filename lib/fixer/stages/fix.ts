import path from 'node:path';
import type { JobResult } from '../../protocol/requests.ts';
import { messageOf } from '../../util/errors.ts';
import { cancelledBySignals } from '../workspace/scratch.ts';
import type { Host } from './host.ts';
import { isNotOurs } from './job-client.ts';
import { runPublish, runTake, runWhole, runWork } from './stages.ts';

const STAGES = { take: runTake, work: runWork, publish: runPublish };

export interface FixOptions {
  stage?: keyof typeof STAGES;
  dir: string;
}

/** How long to wait for origin. A workflow loses a fix that it cannot push, whereas a command runner keeps it on disk. */
const PATIENCE_MS = { staged: 10 * 60_000, whole: 60_000 };

/** Runs the job in the environment. There is no result where this process was not the one to report it. */
export async function fix({ stage, dir }: FixOptions): Promise<JobResult | undefined> {
  // The service that reads this output may be restarting.
  process.stdout.on('error', () => {});
  // On one prefixed line, nothing that an agent wrote can pass for a command to GitHub's runner.
  const say = (text: string) => console.log(`fix: ${text.replace(/\p{Cc}+/gu, ' ').replaceAll('##[', '## [')}`);
  const patienceMs = stage ? PATIENCE_MS.staged : PATIENCE_MS.whole;
  const host: Host = { cwd: process.cwd(), env: process.env, signal: cancelledBySignals(), patienceMs, say };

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
