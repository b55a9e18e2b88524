import path from 'node:path';
import type { Assignment } from '../core/answers.ts';
import { messageOf } from '../core/errors.ts';
import type { JobResult } from '../core/requests.ts';
import type { GitHubOrigin } from '../github/origin.ts';
import { ensurePullRequest } from '../github/pull-requests.ts';
import { redactor } from '../reports/redact.ts';
import { listed } from './brief.ts';
import type { Change, Handover } from './handover.ts';
import type { Host } from './host.ts';
import { inspect } from './inspect.ts';
import { pullRequestBody } from './pull-request.ts';
import { Repository } from './repository.ts';
import { type Scratch, withScratch } from './scratch.ts';
import { commitMessage, mergeMessage, type Start, startFrom, titleOf } from './start.ts';
import { Worktree } from './worktree.ts';

export interface Destination {
  /** Missing where origin is not GitHub: the pushed branch is then the fix. */
  gitHub?: GitHubOrigin & { token: string };
  /** Throws unless the job is still this worker's. */
  confirm(): Promise<unknown>;
}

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
    const worktree = await Worktree.create(repository, scratch, commit);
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
    // Never forced: git refuses it if a person got there first.
    await repository.git(['push', '--no-follow-tags', 'origin', `${commit}:refs/heads/${job.branch}`]);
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
    return { ...result, outcome: 'error', detail: redactor(host.env).message(messageOf(error)) };
  });
}
