import type { GitHubOrigin } from '../../adapters/forges/github/origin.ts';
import { ensurePullRequest } from '../../adapters/forges/github/pull-requests.ts';
import { inspect } from '../../proof/inspect.ts';
import type { Assignment } from '../../protocol/answers.ts';
import { jobIn } from '../../protocol/fix-branch.ts';
import type { JobResult } from '../../protocol/requests.ts';
import { messageOf } from '../../util/errors.ts';
import { redactor } from '../../util/secrets.ts';
import { listed } from '../../util/text.ts';
import { titleOf } from '../goals/debt.ts';
import type { Change, Handover } from '../handover.ts';
import { isUnreported, scopeOf } from '../job.ts';
import { unpushedFix } from '../unpushed.ts';
import { Repository } from '../workspace/repository.ts';
import { type Start, startFrom } from '../workspace/start.ts';
import { commitMessage, mergeMessage, mergeSubject, verdictIn } from './commit-message.ts';
import { conclude } from './conclude.ts';
import type { Host } from './host.ts';
import { isNotOurs } from './job-client.ts';
import { pullRequestBody } from './pull-request.ts';

export interface Destination {
  /** Missing where origin is not GitHub: the pushed branch is then the fix. */
  gitHub?: GitHubOrigin & { token: string };
  /** Throws unless the job is still this worker's. */
  confirm(): Promise<unknown>;
}

interface Delivery {
  host: Host;
  job: Assignment;
  change: Change;
  to: Destination;
  repository: Repository;
  /** As far as it has got, so that an error loses neither a cost nor a push. */
  result: JobResult;
}

/** Origin is no longer what the change was made for. Another job has to start from what is there now. */
class Outdated extends Error {}

const titleFor = ({ job, result }: Delivery): string => titleOf(result.repairs ?? job.files);

/** The commit to push. A clean merge stays a commit of its own, so that no change hides in it. */
function commitOf(delivery: Delivery, start: Start, tree: string): Promise<string> | string {
  const { job, change, repository, result } = delivery;
  const message = (subject: string) => commitMessage(job, subject, result, change.cause);
  if (start.head && start.conflicts.length)
    return repository.commit(tree, [start.head, start.base], message(mergeSubject(job)));
  return change.patch ? repository.commit(tree, [start.commit], message(titleFor(delivery))) : start.commit;
}

/** Has the guard read the change again, has it reviewed, and pushes it. Returns why it is refused, if it is. */
async function push(delivery: Delivery): Promise<string[]> {
  const { host, job, change, to, repository } = delivery;
  const [base = '', head] = await repository.fetchHeads([job.defaultBranch, job.branch]);
  if (!(await repository.contains(base, change.base)))
    throw new Outdated(`${change.base} is not on ${job.defaultBranch}.`);
  const start = await startFrom(repository, change.base, change.head, mergeMessage(job));
  const tree = await repository.treeWithPatch(start.commit, Buffer.from(change.patch, 'base64'));
  const draft = await commitOf(delivery, start, tree);
  if (draft === change.base) return ['It is empty.'];
  const scope = scopeOf(job, start, { repository, settings: await repository.settingsAt(change.base), env: host.env });
  const { refusals, doubts } = await inspect(scope, draft);
  if (refusals.length) return refusals.map(({ message }) => message);

  const said = head && (await repository.git(['log', '-1', '--no-show-signature', '--format=%T%n%B', head]));
  // This stage may have died after its push, and now be running again.
  const isPushed = head !== change.head && said?.startsWith(tree) && jobIn(said) === job.job;
  if (head !== change.head && !isPushed)
    throw new Outdated(`${job.branch} moved while the fixer worked, so nothing was pushed.`);
  // A clean merge into a fix leaves the proof of that fix as it is.
  if (change.patch || isUnreported(job, start)) {
    const earlierVerdict = said && (isPushed || !change.patch) ? verdictIn(said) : undefined;
    delivery.result = await conclude(host, job, delivery.result, { scope, commit: draft, doubts, earlierVerdict });
  }
  const commit = isPushed && head ? head : await commitOf(delivery, start, tree);
  if (!isPushed) {
    await to.confirm();
    host.signal.throwIfAborted();
    await repository.push(commit, job.branch);
    host.say(`Pushed ${job.branch}`);
  }
  delivery.result = { ...delivery.result, headAfter: commit };
  return [];
}

async function deliver(delivery: Delivery): Promise<JobResult> {
  const { job, change, to } = delivery;
  const problems = await push(delivery);
  const { result } = delivery;
  if (problems.length) return ended(result, 'handback', `The change was refused:\n${listed(problems)}`);
  const draft = Boolean(result.proof?.doubts.length);
  // People may have edited the description, so it is rewritten only where its question is new or has been answered.
  if (!to.gitHub || (job.pullRequest && !draft && !job.note)) return result;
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

const ended = (result: JobResult, outcome: JobResult['outcome'], detail: string): JobResult => ({
  ...result,
  outcome,
  detail,
  repairs: undefined,
  proof: undefined,
});

/** The stage that holds the credentials. It runs none of the repository's code. */
export async function publish(
  host: Host,
  job: Assignment,
  { result, change }: Handover,
  to: Destination,
): Promise<JobResult> {
  if (!['fixed', 'merged'].includes(result.outcome)) return { ...result, headAfter: result.headBefore };
  if (!change) return ended(result, 'handback', 'The work stage claimed a fix and handed over none.');
  const repository = await Repository.open(host.cwd, host.env);
  repository.patienceMs = host.patienceMs;
  const delivery: Delivery = { host, job, change, to, repository, result };
  const unpushed = unpushedFix(repository, job);
  try {
    const delivered = await deliver(delivery);
    await unpushed.forget();
    return delivered;
  } catch (error) {
    host.signal.throwIfAborted();
    const detail = redactor(host.env).message(messageOf(error));
    // After an error the service starts another job. That is free only where it finds the fix on the branch.
    const wouldBeLost = change.patch && !delivery.result.headAfter && !(error instanceof Outdated) && !isNotOurs(error);
    if (!wouldBeLost) return ended(delivery.result, 'error', detail);
    await unpushed.keep(change);
    return ended(delivery.result, 'handback', `The fix could not be pushed. ${detail}`);
  }
}
