import { mkdtemp } from 'node:fs/promises';
import { type Attempt, type Engine, EngineFault } from './engines/engine.ts';
import { addCost, type Round } from './job.ts';
import { reservedForReview } from './reviewer.ts';
import { CannotRun } from './workspace/command.ts';

/** Less than this buys no useful try. */
const LEAST_BUDGET_USD = 0.01;

/** One try of the agent, with what is left of the job's budget. Throws where the engine itself is at fault. */
export async function runAgent({ job, workspace, bill }: Round, engine: Engine, brief: string): Promise<Attempt> {
  const { settings, scratch, env, say } = workspace;
  const budgetUsd = job.budgetUsd - reservedForReview(job, settings) - (bill.costUsd ?? 0);
  if (budgetUsd < LEAST_BUDGET_USD) return { answer: '', stopped: 'had no budget left' };

  say(engine.name === job.engine ? `Starting ${engine.name}` : `${job.engine} has no key: starting ${engine.name}`);
  const attempt = await engine
    .run({
      hasTools: true,
      budgetUsd,
      env,
      maxTurns: settings.maxTurns,
      home: await mkdtemp(`${scratch.dir}/`),
      run: (command) => workspace.run({ ...command, input: brief, timeoutMs: settings.timeouts.agent }),
    })
    .catch((error) => {
      throw error instanceof CannotRun ? new EngineFault('no-engine', error.message) : error;
    });
  bill.engine = engine.name;
  bill.costUsd = addCost(bill.costUsd, attempt.costUsd);
  return attempt;
}
