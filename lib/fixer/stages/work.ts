import type { Assignment } from '../../protocol/answers.ts';
import { InputError, messageOf } from '../../util/errors.ts';
import { redactor } from '../../util/secrets.ts';
import { clip } from '../../util/text.ts';
import { fixDebt } from '../goals/debt.ts';
import { landPullRequest } from '../goals/pull-request.ts';
import type { Handover } from '../handover.ts';
import { type Bill, followsUp, isPullRequest, isUnreported } from '../job.ts';
import { Origin } from '../workspace/origin.ts';
import { withScratch } from '../workspace/scratch.ts';
import { startFrom } from '../workspace/start.ts';
import { Workspace } from '../workspace/workspace.ts';
import { mergeMessage } from './commit-message.ts';
import { type Host, repositoryOf } from './host.ts';

async function attempt(host: Host, job: Assignment, bill: Bill, offline: boolean): Promise<Handover> {
  const { env, signal, say } = host;
  const repository = await repositoryOf(host);
  const origin = new Origin(repository);
  const headsOf = (branches: string[]) => (offline ? origin.knownHeads(branches) : origin.fetchHeads(branches));
  const [base, head] = await headsOf([job.defaultBranch, job.branch]);
  if (!base) throw new InputError(`origin has no branch ${job.defaultBranch}. Check the project's defaultBranch.`);
  const settings = await repository.settingsAt(base);
  const start = await startFrom(repository, base, head, mergeMessage(job));
  const checkAccess = async () => (offline ? undefined : origin.push(start.commit, job.branch, '--dry-run'));

  return withScratch(signal, async (scratch) => {
    const workspace = new Workspace({ repository, settings, scratch, env, spared: job.spared, say });
    const goal = isPullRequest(job) ? landPullRequest : fixDebt;
    const { result, change } = await goal({ job, start, workspace, bill, headsOf, checkAccess });
    const headBefore = followsUp(job, start) && !isUnreported(job, start) ? head : undefined;
    return { result: { ...result, headBefore }, change };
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
