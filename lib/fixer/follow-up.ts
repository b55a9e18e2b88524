import path from 'node:path';
import { mayHoldTests } from '../util/test-files.ts';
import { type Baseline, exists } from './baseline.ts';
import { runCheck } from './run-check.ts';
import { labelOf, type Target, takesFile, targetsAt } from './targets.ts';
import { runsTests } from './verify.ts';
import { fields } from './workspace/repository.ts';
import type { Workspace } from './workspace/workspace.ts';

const MAX_SUSPECTS = 10;

/** The tracked files that the drop's text names, by a path that may be absolute or relative to a check's folder. */
async function namedInDrop({ context: { job, repository, settings, start } }: Workspace): Promise<string[]> {
  const tracked = new Set(
    fields(await repository.git(['ls-tree', '-r', '-z', '--name-only', '--full-tree', start.commit])),
  );
  const folders = [...new Set(['.', ...Object.values(settings.checks).map(({ cwd }) => cwd)])];
  const words = new Set(`${job.drop?.failure ?? ''} ${job.drop?.log ?? ''}`.split(/[\s:()'"`,]+/));
  return [...words].flatMap((word) => {
    const steps = word.split('/').slice(-20);
    const endings = steps.map((_, index) => steps.slice(index).join('/'));
    return (
      endings.flatMap((end) => folders.map((dir) => path.posix.join(dir, end))).find((file) => tracked.has(file)) ?? []
    );
  });
}

/**
 * A fix is often dropped for a failure beside the debt. So a later round is also held to every other check, on the
 * files that the drop names and that the fix changed. The workspace must be at the default branch.
 */
export async function widen(workspace: Workspace, baselines: Baseline[]): Promise<Baseline[]> {
  const { job, repository, settings, start } = workspace.context;
  const changed = await repository.changedFiles(start.base, start.commit, 'AM');
  const suspects = [...new Set([...(await namedInDrop(workspace)), ...changed])].slice(0, MAX_SUSPECTS);
  const all = [...baselines];
  const add = async (target: Target) => {
    if (all.some((known) => labelOf(known.target) === labelOf(target))) return;
    const onBase = !takesFile(target) || exists(workspace, target.file) ? await runCheck(workspace, target) : undefined;
    if (!onBase?.stopped) all.push({ target, onBase, roster: onBase, showsDebt: false });
  };
  for (const file of [job.file, ...suspects]) {
    for (const target of targetsAt(settings, file)) {
      const testsFiles = all.some(({ onBase }) => onBase?.target.name === target.name && runsTests(onBase));
      // A test runner would execute any other file as a script.
      if (!testsFiles || mayHoldTests(file)) await add(target);
    }
  }
  return all;
}

/** The files that the drop names and that fail on the default branch too, through no fault of the fix. */
export async function redOnBase(workspace: Workspace, baselines: Baseline[]): Promise<string[]> {
  const red = baselines.flatMap(({ target, onBase }) => onBase?.faults.map(({ file }) => file ?? target.file) ?? []);
  return (await namedInDrop(workspace)).filter((file) => file !== workspace.context.job.file && red.includes(file));
}
