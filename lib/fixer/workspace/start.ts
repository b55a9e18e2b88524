import type { Assignment } from '../../protocol/answers.ts';
import { jobTrailer } from '../../protocol/fix-branch.ts';
import { GitError } from '../../util/git.ts';
import { defuse } from '../../util/markdown.ts';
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
}

export const titleOf = (job: Assignment): string => `Fix master-branch debt in ${job.file}`;

/** The agent's words stay out of commits, where nothing can be quoted. */
export const commitMessage = (job: Assignment, subject: string): string =>
  `${defuse(subject)}\n\n${jobTrailer(job.job)}\n`;

export const mergeMessage = (job: Assignment): string =>
  commitMessage(job, `Merge ${job.defaultBranch} into ${job.branch}`);

export async function startFrom(repository: Repository, job: Assignment, base: string, head?: string): Promise<Start> {
  if (!head || (await repository.contains(base, head))) return { base, head, commit: base, conflicts: [] };
  if (await repository.contains(head, base)) return { base, head, commit: head, conflicts: [] };
  // A conflict is exit code 1 with the usual output.
  const merged = await repository
    .git(['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', head, base])
    .catch((error) =>
      error instanceof GitError && error.exitCode === 1 && error.stdout ? error.stdout : Promise.reject(error),
    );
  const [tree = '', ...conflicts] = fields(merged);
  return { base, head, commit: await repository.commit(tree, [head, base], mergeMessage(job)), conflicts };
}
