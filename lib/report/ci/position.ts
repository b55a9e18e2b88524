import { gitMaybe } from '../../util/git.ts';
import type { Job } from './job.ts';

/** Where the checkout stands in relation to the default branch. */
export interface Position {
  /** Unset on the default branch. */
  branch?: string;
  /** The default-branch commit that was tested, or the one that a branch rests on. */
  commit?: { sha: string; time: number };
}

const ORIGIN = 'refs/remotes/origin/';
const USUAL_DEFAULTS = ['main', 'master'];

export async function positionOf(repository: string, job: Job): Promise<Position> {
  const git = (...args: string[]) => gitMaybe(repository, args);
  const commitAt = async (revision: string) => {
    const [sha, time] =
      (await git('log', '-1', '--no-show-signature', '--format=%H %ct', revision, '--'))?.split(' ') ?? [];
    // The service refuses a time in the future, and one committer's wrong clock should not break the build.
    return sha ? { sha, time: Math.min(Number(time), Math.floor(Date.now() / 1000)) } : undefined;
  };
  const [head, checkedOut, named] = await Promise.all([
    commitAt('HEAD'),
    job.branch || git('branch', '--show-current'),
    job.defaultBranch || defaultBranchIn(repository),
  ]);
  // A clone of one branch knows of no other, so there the name is all that there is to go by.
  const defaultBranch = named ?? USUAL_DEFAULTS.find((name) => name === checkedOut);
  const elsewhere = job.expectedHead && job.expectedHead !== head?.sha;
  if (checkedOut && checkedOut === defaultBranch && !job.aside && !elsewhere) return { commit: head };

  const forkPoint = async () =>
    defaultBranch &&
    ((await git('merge-base', 'HEAD', ORIGIN + defaultBranch)) ??
      (await git('merge-base', 'HEAD', `refs/heads/${defaultBranch}`)));
  const statedBase = async () => {
    if (job.target && defaultBranch && job.target !== defaultBranch) return undefined;
    // A shallow clone hides a commit's parents from everything but the raw object.
    const raw = job.merge && job.merge === head?.sha ? await git('cat-file', 'commit', 'HEAD') : undefined;
    const mergedInto = /^parent (\w+)\nparent /m.exec(raw ?? '')?.[1];
    if (mergedInto || !job.base || !/^[0-9a-f]{7,64}$/.test(job.base)) return mergedInto;
    return (await git('merge-base', 'HEAD', job.base)) ?? job.base;
  };
  const base = (await statedBase()) ?? (await forkPoint());
  if (!checkedOut && !job.aside && base && base === head?.sha) return { commit: head };

  const branch = checkedOut === defaultBranch ? `${checkedOut}@${job.aside ?? 'detached'}` : checkedOut;
  // Where the base was not fetched, it is at least no younger than what was built on it.
  const commit = base && head ? ((await commitAt(base)) ?? { sha: base, time: head.time }) : undefined;
  return { branch: (checkedOut && branch) || 'detached', commit };
}

export async function defaultBranchIn(repository: string): Promise<string | undefined> {
  const candidates = [
    `${ORIGIN}HEAD`,
    ...['refs/heads/', ORIGIN].flatMap((at) => USUAL_DEFAULTS.map((name) => at + name)),
  ];
  const listed = await gitMaybe(repository, ['for-each-ref', '--format=%(refname) %(symref)', ...candidates]);
  const targets = new Map(listed?.split('\n').map((line) => [line.split(' ')[0], line.trim().split(' ').at(-1)]));
  const found = candidates.map((ref) => targets.get(ref)).find((ref) => ref && ref !== `${ORIGIN}HEAD`);
  return found?.replace(/^refs\/(?:heads|remotes\/origin)\//, '');
}
