import type { Assignment } from '../../protocol/answers.ts';
import { jobTrailer } from '../../protocol/fix-branch.ts';
import type { Repository } from '../workspace/repository.ts';
import { startFrom } from '../workspace/start.ts';
import { mergeMessage } from './commit-message.ts';

/**
 * Returns `commit` in a form that GitHub takes. A token without the Workflows permission may push only workflow files
 * that another branch has too. So where the default branch has changed one since `old`, it is merged in.
 */
export async function withCurrentWorkflows(
  repository: Repository,
  job: Assignment,
  commit: string,
  bases: { old: string; current: string },
): Promise<string> {
  const { old, current } = bases;
  const workflows = (await repository.changedFiles(old, current)).filter((file) =>
    file.startsWith('.github/workflows/'),
  );
  if (!workflows.length) return commit;
  const merged = await startFrom(repository, current, commit, mergeMessage(job));
  if (!merged.conflicts.length) return merged.commit;

  // The next round resolves the conflict. For this push, it is enough to copy the newer workflow files in.
  const own = await repository.changedFiles(old, commit);
  const stale = workflows.filter((file) => !own.includes(file));
  if (!stale.length) return commit;
  const message = `Take the workflows of the default branch\n\n${jobTrailer(job.job)}\n`;
  return repository.commit(await repository.treeWithFiles(commit, stale, current), [commit], message);
}
