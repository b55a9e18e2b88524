import path from 'node:path';
import type { Baseline } from '../proof/baseline.ts';
import type { Round } from './job.ts';

const MAX_SUSPECTS = 10;

/** The tracked files that the drop's text names, by a path that may be absolute or relative to a check's folder. */
export async function namedInDrop({ job, start, workspace: { repository, settings } }: Round): Promise<string[]> {
  const tracked = new Set(await repository.files(start.commit));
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

/** Where a check cannot run whole, these files may show why the branch was dropped: those named, and those changed. */
export async function suspectsOf(round: Round): Promise<string[]> {
  const { start, workspace } = round;
  const changed = await workspace.repository.changedFiles(start.base, start.commit, 'AM');
  return [...new Set([...(await namedInDrop(round)), ...changed])].slice(0, MAX_SUSPECTS);
}

/** The files that the drop names and that fail on the default branch too, through no fault of the fix. */
export async function redOnBase(round: Round, { commit, others }: Baseline): Promise<string[]> {
  if (commit !== round.start.base) return [];
  const red = others.flatMap(({ target, onBase }) => onBase?.faults.map(({ file }) => file ?? target.file) ?? []);
  return (await namedInDrop(round)).filter((file) => !round.job.files.includes(file) && red.includes(file));
}
