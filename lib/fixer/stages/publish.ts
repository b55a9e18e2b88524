import { ensurePullRequest } from '../../adapters/forges/github/pull-requests.ts';
import type { Assignment } from '../../protocol/answers.ts';
import type { JobResult } from '../../protocol/requests.ts';
import { messageOf } from '../../util/errors.ts';
import { redactor } from '../../util/secrets.ts';
import type { Handover } from '../handover.ts';
import { isPullRequest } from '../job.ts';
import { unpushedFix } from '../unpushed.ts';
import { Origin } from '../workspace/origin.ts';
import { type Host, repositoryOf } from './host.ts';
import { isNotOurs } from './job-client.ts';
import { pullRequestBody } from './pull-request.ts';
import { type Delivery, type Destination, push, titleFor, type Unpushed } from './push.ts';

const ended = (result: JobResult, ending: Unpushed): JobResult => ({
  ...result,
  ...ending,
  repairs: undefined,
  proof: ending.sideBranch ? result.proof : undefined,
});

async function deliver(delivery: Delivery): Promise<JobResult> {
  const { job, change, to } = delivery;
  const unpushed = await push(delivery);
  const { result } = delivery;
  if (unpushed) return ended(result, unpushed);
  const draft = Boolean(result.proof?.doubts.length);
  // People may have edited the description, so it is rewritten only where its question is new or has been answered.
  if (!to.gitHub || isPullRequest(job) || (job.pullRequest && !draft && !job.note)) return result;
  const pullRequest = await ensurePullRequest({
    ...to.gitHub,
    branch: job.branch,
    base: job.defaultBranch,
    title: titleFor(delivery),
    body: pullRequestBody(job, result, change),
    draft,
    replacesBody: job.pullRequest !== undefined,
  });
  return { ...result, pullRequest };
}

/** The stage that holds the credentials. It runs none of the repository's code. */
export async function publish(
  host: Host,
  job: Assignment,
  { result, change }: Handover,
  to: Destination,
): Promise<JobResult> {
  if (!['fixed', 'merged'].includes(result.outcome)) return { ...result, headAfter: result.headBefore };
  if (!change)
    return ended(result, { outcome: 'handback', detail: 'The work stage claimed a fix and handed over none.' });
  const repository = await repositoryOf(host);
  const origin = new Origin(repository, host.patienceMs);
  const delivery: Delivery = { host, job, change, to, repository, origin, result };
  const unpushed = unpushedFix(repository, job);
  try {
    const delivered = await deliver(delivery);
    // What was paid for may still apply on top of a person's push.
    await (delivered.outcome === 'superseded' && change.patch ? unpushed.keep(change) : unpushed.forget());
    return delivered;
  } catch (error) {
    host.signal.throwIfAborted();
    const detail = redactor(host.env).message(messageOf(error));
    // After an error the service starts another job. That is free only where it finds the fix on the branch.
    const wouldBeLost = change.patch && !delivery.result.headAfter && !isNotOurs(error);
    if (!wouldBeLost) return ended(delivery.result, { outcome: 'error', detail });
    await unpushed.keep(change);
    return ended(delivery.result, { outcome: 'handback', detail: `The fix could not be pushed. ${detail}` });
  }
}
