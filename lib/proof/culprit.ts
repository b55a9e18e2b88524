import { maskedMessage } from '../core/evidence/identity.ts';
import type { Culprit } from '../protocol/requests.ts';
import { InputError } from '../util/errors.ts';
import { clip, shortSha } from '../util/text.ts';
import { type CheckRun, type Fault, failedBlindly, isRed, ownFaults } from './checks/check-run.ts';
import { type Repository, startStep, type Workspace } from './ports.ts';
import type { Debt } from './reproduce.ts';
import { RunLog } from './run-log.ts';

/** A culprit, with what it says and does. Where it is a range, `message` and `diff` are those of all its commits. */
export interface CulpritDetails extends Culprit {
  /** The commit before it, which does not have the failure. */
  green: string;
  message: string;
  diff: string;
}

/** How a commit stands to one failure. It is `unclear` where it cannot run, or fails in another way. */
type Standing = 'same' | 'absent' | 'unclear';

const maskedLines = ({ output }: CheckRun): string[] => output.split('\n').flatMap((line) => maskedMessage(line) || []);

/** With no report, only the output can tell one failure from another. */
function crashesAlike(one: CheckRun, other: CheckRun): boolean {
  const [lines, others] = [maskedLines(one), new Set(maskedLines(other))];
  const shared = lines.filter((line) => others.has(line)).length;
  return one.failed === other.failed && 2 * shared >= Math.max(lines.length, others.size);
}

/** A long word in quotes may be a random id that does not look like one, and would make each commit's failure its own. */
const identity = ({ name, message, kind }: Fault): string =>
  `${name}\n${maskedMessage(kind === 'test' ? message.replace(/(['"])[\w-]{8,}\1/g, '') : message, kind)}`;

async function standingOf(log: RunLog, debt: Debt): Promise<Standing> {
  if (!(await log.canRun(debt.target))) return 'absent';
  const run = await log.run(debt.target).catch((error) => {
    if (!(error instanceof InputError)) throw error;
  });
  if (!run) return 'unclear';
  if (!isRed(run, debt)) return 'absent';
  if (failedBlindly(debt.onBase)) return failedBlindly(run) && crashesAlike(run, debt.onBase) ? 'same' : 'unclear';
  const [known, faults] = [ownFaults(debt.onBase, debt), ownFaults(run, debt)];
  if (faults.some((fault) => known.some((one) => identity(one) === identity(fault)))) return 'same';
  // Only other tests or rules fail, so this commit does not have the debt.
  const isElsewhere = ({ name, wholeFile }: Fault) => !wholeFile && !known.some((one) => one.name === name);
  return faults.length && faults.every(isElsewhere) ? 'absent' : 'unclear';
}

export async function describeCulprit(repository: Repository, sha: string, since?: string): Promise<CulpritDetails> {
  const log = (...args: string[]) => repository.git(['log', '--no-show-signature', ...args, '--']);
  const [parents = '', author = '', subject = ''] = (await log('-1', '--format=%P%n%an%n%s', sha)).split('\n');
  const green = since ?? parents.split(' ')[0] ?? '';
  const [message, diff] = await Promise.all([
    log('-20', '--format=%B', `${green}..${sha}`),
    repository.git(['diff-tree', '-r', '--patch', '--find-renames', green, sha]),
  ]);
  return { sha, subject: clip(subject, 300), author: clip(author, 200), since, green, message, diff };
}

export const culpritOf = ({ sha, subject, author, since }: Culprit): Culprit => ({ sha, subject, author, since });

export const culpritInWords = ({ sha, subject, author, since }: Culprit): string =>
  since ? `a commit after ${shortSha(since)}, up to ${shortSha(sha)}` : `${shortSha(sha)} by ${author}: ${subject}`;

/**
 * Finds the commit that brought `debt` in. It goes back from `base`, first to `lastGreen` and then in doubling steps,
 * until a commit lacks the failure, and then bisects. There is none where no such commit is found in time.
 */
export async function findCulprit(
  workspace: Workspace,
  debt: Debt,
  base: string,
  lastGreen?: string,
): Promise<CulpritDetails | undefined> {
  const { repository } = workspace;
  const inTime = startStep(workspace);
  const lines = async (...args: string[]) =>
    (await repository.git(['rev-list', ...args, '--'])).match(/^\w+/gm) ?? ([] as string[]);
  const tried = new Set([base]);
  const good: string[] = [];
  let bad = base;
  const test = async (commit: string) => {
    tried.add(commit);
    const standing = await standingOf(new RunLog(workspace, commit), debt);
    if (standing === 'same') bad = commit;
    if (standing === 'absent') good.push(commit);
  };

  if (lastGreen && lastGreen !== base && (await repository.contains(base, lastGreen))) await test(lastGreen);
  const from = bad;
  for (let distance = 1; !good.length; distance *= 2) {
    const commit = (await lines('--first-parent', `--max-count=${distance + 1}`, from)).at(-1);
    // The history ends here.
    if (!commit || tried.has(commit) || !inTime()) return undefined;
    await test(commit);
  }
  for (;;) {
    // Git lists the suspects with those first that halve them best.
    const suspects = await lines('--bisect-all', bad, '--not', ...good);
    if (suspects.length === 1) return describeCulprit(repository, bad);
    const next = suspects.find((commit) => !tried.has(commit));
    if (!next || !inTime()) break;
    await test(next);
  }
  for (const commit of good.toReversed())
    if (await repository.contains(bad, commit)) return describeCulprit(repository, bad, commit);
  return undefined;
}

/** The first debt, and those of the others that are not shown to have an earlier or a later culprit. */
export async function sharingCulprit(workspace: Workspace, debts: Debt[], culprit: CulpritDetails): Promise<Debt[]> {
  const inTime = startStep(workspace);
  const strangers = new Set<Debt>();
  const sides = [
    [culprit.green, 'same'],
    [culprit.sha, 'absent'],
  ] as const;
  for (const [commit, telling] of sides) {
    const log = new RunLog(workspace, commit);
    for (const debt of debts.slice(1))
      if (!strangers.has(debt) && inTime() && (await standingOf(log, debt)) === telling) strangers.add(debt);
  }
  // A file is repaired only as a whole.
  const files = new Set(debts.filter((debt) => !strangers.has(debt)).map(({ file }) => file));
  return debts.filter(({ file }) => files.has(file));
}

/** Whether going from `base` to `commit` takes back all that the culprit did, and does nothing else. */
export async function undoes(repository: Repository, culprit: CulpritDetails, base: string, commit: string) {
  const [broke, mended] = await Promise.all([
    repository.changedFiles(culprit.green, culprit.sha),
    repository.changedFiles(base, commit),
  ]);
  if (culprit.since || broke.join() !== mended.join()) return false;
  const [since, unlikeGreen] = await Promise.all([
    repository.changedFiles(culprit.sha, base),
    repository.changedFiles(culprit.green, commit),
  ]);
  // Applying a patch reads the whole tree, and is needed only where the culprit's files have changed again.
  if (!broke.some((file) => since.includes(file))) return !broke.some((file) => unlikeGreen.includes(file));
  const reverse = await repository.patch(culprit.sha, culprit.green);
  const undone = await repository.treeWithPatch(base, reverse).catch(() => undefined);
  return undone !== undefined && !(await repository.changedFiles(undone, commit)).length;
}
