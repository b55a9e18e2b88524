import { reworded } from '../../core/evidence/renames.ts';
import type { Failure } from '../../protocol/failure.ts';
import type { Rename } from '../../protocol/requests.ts';
import { gitMaybe } from '../../util/git.ts';
import { chunksOf, groupBy } from '../../util/lists.ts';
import type { CheckReport } from './checks.ts';
import type { Verdict } from './delivery.ts';
import { COMMITS_READ, type Position } from './position.ts';

const PATIENCE_MS = 10_000;

/**
 * The files that a branch has renamed since its base, and those that the default branch has in its last commits, newest
 * first. Git sees a rename only where the clone has the commit before it.
 */
export async function renamesIn(repository: string, { branch, commit }: Position, tracked: readonly string[]) {
  if (!commit) return [];
  const options = { env: { ...process.env, GIT_NO_LAZY_FETCH: '1' }, timeoutMs: PATIENCE_MS };
  const list = (command: string[], ...commits: string[]) =>
    gitMaybe(repository, [...command, '-M', '--diff-filter=R', '--name-status', '-z', ...commits, '--'], options);
  const log = ['-c', 'log.showRoot=false', 'log', '--first-parent', '-m', '--no-show-signature', '--format='];
  const lists = await Promise.all([
    branch && list(['diff'], commit.sha, 'HEAD'),
    list(log, `-${COMMITS_READ}`, commit.sha),
  ]);
  const listed = lists.join('');
  if (!listed) return [];

  const present = new Set(tracked);
  const presentNames = new Map<string, string>();
  for (const [, from, to] of chunksOf(listed.split('\0'), 3)) {
    // An old name that is in use again is another file's.
    const now = from && to && !present.has(from) && (present.has(to) ? to : presentNames.get(to));
    if (now && !presentNames.has(from)) presentNames.set(from, now);
  }
  return [...presentNames].map(([from, to]): Rename => ({ from, to }));
}

/** Has the new failures of renamed files judged again, under the names that the default branch knows. */
export async function withRenames(
  verdict: Verdict,
  report: CheckReport,
  renames: Rename[],
  judge: (report: CheckReport) => Promise<Verdict>,
): Promise<Verdict> {
  const blamed = new Set(verdict.new.map(({ file }) => file));
  // Where a file has pre-existing failures, the default branch knows it by its new name already.
  for (const { file } of verdict.preExisting) blamed.delete(file);
  const moved = [...groupBy(renames, ({ to }) => to)].flatMap(([to, all]) => (blamed.has(to) ? all.slice(0, 1) : []));
  if (moved.length === 0) return verdict;

  const renamed = (failures: Failure[], all: Rename[]) => {
    const byOldName = new Map(all.map((rename) => [rename.from, rename]));
    return failures.flatMap((failure) => {
      const rename = byOldName.get(failure.file);
      return rename ? [{ ...reworded(failure, rename), file: rename.to }] : [];
    });
  };
  const undone = moved.map(({ from, to }) => ({ from: to, to: from }));
  const again = await judge({ ...report, failures: renamed(verdict.new, undone) });
  const movedTo = new Set(moved.map(({ to }) => to));
  return {
    new: [...verdict.new.filter(({ file }) => !movedTo.has(file)), ...renamed(again.new, moved)],
    preExisting: [...verdict.preExisting, ...renamed(again.preExisting, moved)],
    flaky: [...(verdict.flaky ?? []), ...renamed(again.flaky ?? [], moved)],
    gaps: again.gaps,
  };
}
