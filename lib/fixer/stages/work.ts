import type { Assignment } from '../../protocol/answers.ts';
import { InputError, messageOf } from '../../util/errors.ts';
import { redactor } from '../../util/secrets.ts';
import { clip } from '../../util/text.ts';
import type { Bill } from '../agent.ts';
import { reproduce } from '../baseline.ts';
import type { Handover } from '../handover.ts';
import { playRound } from '../round.ts';
import { Repository } from '../workspace/repository.ts';
import { withScratch } from '../workspace/scratch.ts';
import { startFrom } from '../workspace/start.ts';
import { Workspace } from '../workspace/workspace.ts';
import type { Host } from './host.ts';

async function attempt(host: Host, job: Assignment, bill: Bill, offline: boolean): Promise<Handover> {
  const repository = await Repository.open(host.cwd, host.env);
  const branches = [job.defaultBranch, job.branch];
  const [base, head] = await (offline ? repository.knownHeads(branches) : repository.fetchHeads(branches));
  if (!base) throw new InputError(`origin has no branch ${job.defaultBranch}. Check the project's defaultBranch.`);
  if (!head && job.round > 1) return { result: { outcome: 'handback', detail: `The branch ${job.branch} is gone.` } };
  const settings = await repository.settingsAt(base);
  const start = await startFrom(repository, job, base, head);

  return withScratch(host.signal, async (scratch) => {
    const at = `${job.defaultBranch} at ${base.slice(0, 7)}`;
    host.say(`Reproducing the failure on ${at}`);
    const workspace = await Workspace.at(
      { job, repository, settings, start, scratch, env: host.env, say: host.say },
      base,
    );
    const { baselines, skipped } = await reproduce(workspace);
    if (skipped.length)
      return {
        result: { outcome: 'handback', detail: `"${skipped[0]}" is skipped on ${at}, so no fix can be proved.` },
      };
    if (!baselines.length) return { result: { outcome: 'nothing-to-fix', detail: `It does not fail on ${at}.` } };
    // A runner that may not push finds that out before it spends.
    if (!offline) await repository.push(start.commit, job.branch, '--dry-run');
    const { result, change } = await playRound(workspace, baselines, bill);
    return { result: { ...result, headBefore: job.round > 1 ? head : undefined }, change };
  });
}

/**
 * The stage that runs the agent and the repository's code. It pushes nothing, and `offline` it needs no credentials:
 * it then goes by what the checkout has fetched.
 */
export async function work(host: Host, job: Assignment, { offline = false } = {}): Promise<Handover> {
  const bill: Bill = { costUsd: 0 };
  const { result, change } = await attempt(host, job, bill, offline).catch((error): Handover => {
    host.signal.throwIfAborted();
    return { result: { outcome: 'error', detail: messageOf(error) } };
  });
  const safe = (text: string | undefined, length: number) => text && clip(redactor(host.env).message(text), length);
  return {
    result: { ...result, ...bill, failure: safe(result.failure, 200), detail: safe(result.detail, 4000) },
    change: change && { ...change, cause: safe(change.cause, 1000) },
  };
}
