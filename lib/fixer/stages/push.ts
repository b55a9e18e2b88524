import { commandsToTake } from '../../adapters/forges/fix-branch.ts';
import { prepareForPush } from '../../adapters/forges/github/before-push.ts';
import type { GitHubOrigin } from '../../adapters/forges/github/origin.ts';
import { mergeRequestOptions } from '../../adapters/forges/gitlab/merge-request.ts';
import { inspect } from '../../proof/inspect.ts';
import type { Assignment } from '../../protocol/answers.ts';
import { jobIn, verdictIn } from '../../protocol/fix-branch.ts';
import type { JobResult } from '../../protocol/requests.ts';
import { listed } from '../../util/text.ts';
import { titleOf } from '../goals/debt.ts';
import { sideBranchOf, titleOnPullRequest } from '../goals/pull-request.ts';
import type { Change } from '../handover.ts';
import { followsUp, isPullRequest, isUnreported, scopeOf } from '../job.ts';
import type { Origin } from '../workspace/origin.ts';
import { fields, type Repository } from '../workspace/repository.ts';
import { type Start, startFrom } from '../workspace/start.ts';
import { commitMessage, mergeMessage, mergeSubject } from './commit-message.ts';
import { withCurrentWorkflows } from './current-workflows.ts';
import { finishProof } from './finish-proof.ts';
import type { Host } from './host.ts';

export interface Destination {
  /** Missing where origin is not GitHub. */
  gitHub?: GitHubOrigin & { token: string };
  isGitLab?: boolean;
  /** Throws unless the job is still this worker's. */
  confirm(): Promise<unknown>;
}

export interface Delivery {
  host: Host;
  job: Assignment;
  change: Change;
  to: Destination;
  repository: Repository;
  origin: Origin;
  /** As far as it has got, so that an error loses neither a cost nor a push. */
  result: JobResult;
}

/** Why a change did not go to its branch. */
export type Unpushed = Pick<JobResult, 'outcome' | 'detail' | 'headAfter' | 'sideBranch'>;

const refused = (problems: string[]): Unpushed => ({
  outcome: 'handback',
  detail: `The change was refused:\n${listed(problems)}`,
});

const superseded = ({ branch }: Assignment, headAfter: string | undefined): Unpushed => ({
  outcome: 'superseded',
  headAfter,
  detail: `${branch} moved while the fixer worked, so nothing was pushed.`,
});

export const titleFor = ({ job, result }: Delivery): string =>
  (isPullRequest(job) ? titleOnPullRequest : titleOf)(result.repairs ?? job.files);

/** The commit to push. A clean merge stays a commit of its own, so that no change hides in it. */
function commitOf(delivery: Delivery, start: Start, tree: string): Promise<string> | string {
  const { job, change, repository, result } = delivery;
  const message = (subject: string) => commitMessage(job, subject, result, change.cause);
  if (start.head && start.conflicts.length)
    return repository.commit(tree, [start.head, start.base], message(mergeSubject(job)));
  return change.patch ? repository.commit(tree, [start.commit], message(titleFor(delivery))) : start.commit;
}

/**
 * This stage may have died after its push, and now be running again. Then `tip` is this job's commit of `tree`, or a merge
 * of newer workflows into it.
 */
async function earlierPush({ job, change, repository }: Delivery, tip: string | undefined, tree: string) {
  if (!tip || tip === change.head) return undefined;
  const log = ['log', '-2', '-z', '--first-parent', '--no-show-signature', '--format=%T%n%B', tip];
  const entries = fields(await repository.git(log));
  const message = entries.find((entry) => entry.startsWith(tree) && jobIn(entry) === job.job);
  return message && jobIn(entries[0] ?? '') === job.job ? { commit: tip, message } : undefined;
}

/** Why a person's branch should no longer be pushed to, such as that it was merged while the fixer worked. */
async function whyNotWanted({ job, change, to, repository }: Delivery, start: Start, base: string) {
  if (change.head && (await repository.contains(base, change.head))) return 'It has been merged.';
  const needsReview = !job.landsUnseen && (change.patch !== '' || start.conflicts.length > 0);
  return to.gitHub && prepareForPush(to.gitHub, { branch: job.branch, base: job.defaultBranch, needsReview });
}

function pushOptions(delivery: Delivery, start: Start): string[] {
  const { job, change, to, result } = delivery;
  if (!to.isGitLab || followsUp(job, start)) return [];
  const title = titleFor(delivery);
  const text = commitMessage(job, title, result, change.cause);
  return mergeRequestOptions({ base: job.defaultBranch, title, text, draft: Boolean(result.proof?.doubts.length) });
}

function offeredAside({ job, to, result: { proof } }: Delivery, sideBranch: string): Unpushed {
  const doubts = proof?.doubts.map(({ message }) => `- ${message}`) ?? [];
  const lead = `Its commit could not be proved, so it is on ${sideBranch} for you to take or leave. ${proof?.question}`;
  // On GitHub the comment gives the commands.
  const howTo = to.gitHub ? [] : [`To take it, run this on ${job.branch}: ${commandsToTake(sideBranch).join(' && ')}`];
  return { outcome: 'handback', sideBranch, detail: listed([lead, ...doubts, ...howTo]) };
}

async function pushTo(delivery: Delivery, branch: string, commit: string, start: Start): Promise<Unpushed | undefined> {
  const { host, job, change, origin } = delivery;
  host.signal.throwIfAborted();
  try {
    await origin.push(commit, branch, ...pushOptions(delivery, start));
  } catch (error) {
    // A review takes long enough for a person to get there first.
    const [latest] = await origin.fetchHeads([job.branch]).catch(() => [change.head]);
    if (branch !== job.branch || latest === change.head || latest === commit) throw error;
    return superseded(job, latest);
  }
  host.say(`Pushed ${branch}`);
  return undefined;
}

/** Has the guard read the change again, has it reviewed, and pushes it. */
export async function push(delivery: Delivery): Promise<Unpushed | undefined> {
  const { host, job, change, to, repository, origin } = delivery;
  const sideBranch = sideBranchOf(job);
  const [base = '', head, sideHead] = await origin.fetchHeads([job.defaultBranch, job.branch, sideBranch]);
  if (!(await repository.contains(base, change.base)))
    return { outcome: 'error', detail: `${change.base} is not on ${job.defaultBranch}.` };
  const start = await startFrom(repository, change.base, change.head, mergeMessage(job));
  const tree = await repository.treeWithPatch(start.commit, Buffer.from(change.patch, 'base64'));
  const draft = await commitOf(delivery, start, tree);
  if (draft === change.base) return refused(['It is empty.']);
  const scope = scopeOf(job, start, { repository, settings: await repository.settingsAt(change.base), env: host.env });
  const { refusals, doubts } = await inspect(scope, draft);
  if (refusals.length) return refused(refusals.map(({ message }) => message));

  const pushed = await earlierPush(delivery, sideHead ?? head, tree);
  if (head !== change.head && !pushed) return superseded(job, head);
  // A clean merge into a fix leaves the proof of that fix as it is.
  if (change.patch || isUnreported(job, start)) {
    const adopted = !change.patch && head ? await repository.git(['log', '-1', '--format=%B', head]) : '';
    const earlierVerdict = verdictIn(pushed?.message ?? adopted);
    const failures = isPullRequest(job) ? (change.failures ?? []) : job.failures;
    const inspected = { scope, commit: draft, doubts, earlierVerdict };
    delivery.result = await finishProof(host, { ...job, failures }, delivery.result, inspected);
  }

  const goesAside = isPullRequest(job) && Boolean(delivery.result.proof?.doubts.length);
  const bases = { old: change.base, current: base };
  const commit =
    pushed?.commit ?? (await withCurrentWorkflows(repository, job, await commitOf(delivery, start, tree), bases));
  if (!pushed) {
    await to.confirm();
    const unwanted = isPullRequest(job) && !goesAside && (await whyNotWanted(delivery, start, base));
    if (unwanted) return { outcome: 'nothing-to-fix', detail: `Nothing was pushed. ${unwanted}` };
    const unpushed = await pushTo(delivery, goesAside ? sideBranch : job.branch, commit, start);
    if (unpushed) return unpushed;
  }
  if (goesAside) return offeredAside(delivery, sideBranch);
  delivery.result = { ...delivery.result, headAfter: commit };
  return undefined;
}
