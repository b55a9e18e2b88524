import { mkdtemp } from 'node:fs/promises';
import type { Attempt, Engine } from './engines/engine.ts';
import { addCost, type Round } from './job.ts';
import { reservedForReview } from './reviewer.ts';

/** Less than this buys no useful try. */
const LEAST_BUDGET_USD = 0.01;

/** One try of the agent, with what is left of the job's budget. */
export async function runAgent({ job, workspace, bill }: Round, engine: Engine, brief: string): Promise<Attempt> {
  const { settings, scratch, env, say } = workspace;
  const budgetUsd = job.budgetUsd - reservedForReview(job, settings) - (bill.costUsd ?? 0);
  if (budgetUsd < LEAST_BUDGET_USD) return { answer: '', stopped: 'had no budget left' };

  say(engine.name === job.engine ? `Starting ${engine.name}` : `${job.engine} has no key: starting ${engine.name}`);
  const attempt = await engine.run({
    hasTools: true,
    budgetUsd,
    env,
    maxTurns: settings.maxTurns,
    home: await mkdtemp(`${scratch.dir}/`),
    run: (command) => workspace.run({ ...command, input: brief, timeoutMs: settings.timeouts.agent }),
  });
  bill.engine = engine.name;
  bill.costUsd = addCost(bill.costUsd, attempt.costUsd);
  return attempt;
}
