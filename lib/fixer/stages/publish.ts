import path from 'node:path';
import type { GitHubOrigin } from '../../adapters/forges/github/origin.ts';
import { ensurePullRequest } from '../../adapters/forges/github/pull-requests.ts';
import type { Assignment } from '../../protocol/answers.ts';
import type { JobResult } from '../../protocol/requests.ts';
import { messageOf } from '../../util/errors.ts';
import { redactor } from '../../util/secrets.ts';
import { listed } from '../brief.ts';
import type { Change, Handover } from '../handover.ts';
import { inspect } from '../inspect.ts';
import { Repository } from '../workspace/repository.ts';
import { type Scratch, withScratch } from '../workspace/scratch.ts';
import { commitMessage, mergeMessage, type Start, startFrom, titleOf } from '../workspace/start.ts';
import { Worktree } from '../workspace/worktree.ts';
import type { Host } from './host.ts';
import { pullRequestBody } from './pull-request.ts';

export interface Destination {
  /** Missing where origin is not GitHub: the pushed branch is then the fix. */
  gitHub?: GitHubOrigin & { token: string };
  /** Throws unless the job is still this worker's. */
  confirm(): Promise<unknown>;
}

/** A hook or a branch rule of origin turned the push down. Git does not translate the reason that a remote gives. */
const DECLINED = /^ ! .* -> .*\(.*(declined|refusing|not allowed|prohibited).*\)$/m;

/** The commit to push. A clean merge stays a commit of its own, so that no change hides in it. */
async function commitOf(repository: Repository, scratch: Scratch, job: Assignment, start: Start, patch: string) {
  const options = { env: { GIT_INDEX_FILE: path.join(scratch.dir, 'index') } };
  await repository.git(['read-tree', start.commit], options);
  if (patch)
    await repository.git(['apply', '--cached', '--whitespace=nowarn'], {
      ...options,
      input: Buffer.from(patch, 'base64'),
    });
  const tree = await repository.git(['write-tree'], options);
  if (start.head && start.conflicts.length) return repository.commit(tree, [start.head, start.base], mergeMessage(job));
  return patch ? repository.commit(tree, [start.commit], commitMessage(job, titleOf(job))) : start.commit;
}

async function land(
  host: Host,
  job: Assignment,
  result: JobResult,
  change: Change,
  to: Destination,
): Promise<JobResult> {
  const repository = await Repository.open(host.cwd, host.env);
  const [base = '', head] = await repository.fetchHeads([job.defaultBranch, job.branch]);
  if (!(await repository.contains(base, change.base)))
    throw new Error(`${change.base} is not on ${job.defaultBranch}.`);
  const start = await startFrom(repository, job, change.base, change.head);

  const { commit, problems, notices } = await withScratch(host.signal, async (scratch) => {
    const commit = await commitOf(repository, scratch, job, start, change.patch);
    const changed = await Promise.all([start.base, start.commit].map((from) => repository.changedFiles(from, commit)));
    const worktree = await Worktree.create(repository, scratch, commit, [...changed.flat(), ...start.conflicts]);
    return { commit, ...(await inspect({ repository, job, start }, worktree, commit)) };
  });
  if (commit === change.base) problems.push('It is empty.');
  if (problems.length)
    return { ...result, outcome: 'handback', detail: `The change was refused:\n${listed(problems)}` };

  const describe = (sha: string) => repository.git(['log', '-1', '--no-show-signature', '--format=%T %B', sha]);
  // This stage may have died after its push, and now be running again.
  const pushedBefore = head && head !== change.head && (await describe(head)) === (await describe(commit));
  if (!pushedBefore) {
    if (head !== change.head) throw new Error(`${job.branch} moved while the fixer worked, so nothing was pushed.`);
    await to.confirm();
    host.signal.throwIfAborted();
    await repository.push(commit, job.branch);
    host.say(`Pushed ${job.branch}`);
  }

  const pullRequest =
    to.gitHub && !(job.round > 1 && job.pullRequest)
      ? await ensurePullRequest({
          ...to.gitHub,
          branch: job.branch,
          base: job.defaultBranch,
          title: titleOf(job),
          body: pullRequestBody(job, result, change, notices),
        })
      : undefined;
  const detail = [result.detail, listed(notices)].filter(Boolean).join('\n') || undefined;
  return { ...result, detail, headAfter: pushedBefore ? head : commit, pullRequest };
}

/** The stage that holds the credentials. It runs none of the repository's code, and has the guard read the change again. */
export async function publish(
  host: Host,
  job: Assignment,
  { result, change }: Handover,
  to: Destination,
): Promise<JobResult> {
  if (!['fixed', 'merged'].includes(result.outcome)) return { ...result, headAfter: result.headBefore };
  if (!change) return { ...result, outcome: 'handback', detail: 'The work stage claimed a fix and handed over none.' };
  return land(host, job, result, change, to).catch((error) => {
    host.signal.throwIfAborted();
    // After an error the service starts another job, which would pay for the same fix and meet the same rule.
    const outcome = DECLINED.test(messageOf(error)) ? 'handback' : 'error';
    return { ...result, outcome, detail: redactor(host.env).message(messageOf(error)) };
  });
}
