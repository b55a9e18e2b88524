import { jobIn } from '../../protocol/fix-branch.ts';
import { GitError } from '../../util/git.ts';
import { fields, type Repository } from './repository.ts';

/** What a round builds on: the default branch, merged into the fix's branch if there is one. */
export interface Start {
  /** The head of the default branch. */
  base: string;
  /** The head of the fix's branch. */
  head?: string;
  /** Holds both. Where they conflict, its files hold conflict markers, and it is never pushed. */
  commit: string;
  conflicts: string[];
  /** A person has committed to the branch. */
  isShared: boolean;
  /** The job that made `head`, if one did. */
  lastJob?: string;
}

/** `message` is for the merge commit, where one is needed. */
export async function startFrom(
  repository: Repository,
  base: string,
  head: string | undefined,
  message: string,
): Promise<Start> {
  if (!head || (await repository.contains(base, head)))
    return { base, head, commit: base, conflicts: [], isShared: false };
  const messages = fields(
    await repository.git(['log', '-z', '--no-show-signature', '--format=%B', `${base}..${head}`]),
  );
  const jobs = messages.map(jobIn);
  const branch = { base, head, isShared: jobs.includes(undefined), lastJob: jobs[0] };
  if (await repository.contains(head, base)) return { ...branch, commit: head, conflicts: [] };
  // A conflict is exit code 1 with the usual output.
  const merged = await repository
    .git(['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', head, base])
    .catch((error) =>
      error instanceof GitError && error.exitCode === 1 && error.stdout ? error.stdout : Promise.reject(error),
    );
  const [tree = '', ...conflicts] = fields(merged);
  return { ...branch, commit: await repository.commit(tree, [head, base], message), conflicts };
}
