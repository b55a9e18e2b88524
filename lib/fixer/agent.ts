import { mkdtemp } from 'node:fs/promises';
import type { JobResult } from '../protocol/requests.ts';
import type { Attempt } from './engines/engine.ts';
import { chooseEngine } from './engines/index.ts';
import type { Workspace } from './workspace/workspace.ts';

/** What a job has spent, kept where an error cannot lose it. A missing cost is unknown. */
export type Bill = Pick<JobResult, 'engine' | 'costUsd'>;

/** Less than this buys no useful try. */
const LEAST_BUDGET_USD = 0.01;

/** One try of the agent, with what is left of the job's budget. */
export async function runAgent(workspace: Workspace, bill: Bill, brief: string): Promise<Attempt> {
  const { job, settings, scratch, env, say } = workspace.context;
  const engine = chooseEngine(job, settings, env);
  const budgetUsd = job.budgetUsd - (bill.costUsd ?? 0);
  if (budgetUsd < LEAST_BUDGET_USD) return { answer: '', stopped: 'had no budget left' };

  say(engine.name === job.engine ? `Starting ${engine.name}` : `${job.engine} has no key: starting ${engine.name}`);
  const attempt = await engine.run({
    brief,
    budgetUsd,
    env,
    maxTurns: settings.maxTurns,
    home: await mkdtemp(`${scratch.dir}/`),
    run: (command) => workspace.run({ ...command, input: brief, timeoutMs: settings.timeouts.agent }),
  });
  bill.engine = engine.name;
  bill.costUsd =
    bill.costUsd === undefined || attempt.costUsd === undefined ? undefined : bill.costUsd + attempt.costUsd;
  return attempt;
}
