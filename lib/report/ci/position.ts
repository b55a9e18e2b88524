import type { Commit } from '../../protocol/requests.ts';
import { gitMaybe } from '../../util/git.ts';
import { shaOf } from '../../util/git-remote.ts';
import type { Job } from './job.ts';

/** Where the checkout stands in relation to the default branch. */
export interface Position {
  /** Unset on the default branch. */
  branch?: string;
  /** The default-branch commit that was tested, or the one that a branch rests on. */
  commit?: Commit;
  defaultBranch?: string;
  /** The branch that a pull request goes into, if not the default branch. */
  target?: string;
}

const ORIGIN = 'refs/remotes/origin/';
const USUAL_DEFAULTS = ['main', 'master'];

/** How far back a commit's ancestors are named, and renames are looked for. */
export const COMMITS_READ = 20;
const ORIGIN_PATIENCE_MS = 3000;

async function commitIn(repository: string, revision: string): Promise<Commit | undefined> {
  // A shallow clone hides its oldest commit's parents from every format but the raw one.
  const format = ['--format=raw', '--no-abbrev-commit', '--no-color', '--no-show-signature'];
  const raw =
    (await gitMaybe(repository, ['log', `-${COMMITS_READ}`, '--first-parent', ...format, revision, '--'])) ?? '';
  const [sha, time] = [/^commit (\w+)/, /^committer .*> (\d+) /m].map((pattern) => pattern.exec(raw)?.[1]);
  const ancestors = [...raw.matchAll(/^tree \w+\nparent (\w+)/gm)].flatMap(([, parent]) => parent ?? []);
  // The service refuses a time that is far in the future, and one committer's wrong clock should not break the build.
  return sha ? { sha, time: Math.min(Number(time ?? 0), Math.floor(Date.now() / 1000)), ancestors } : undefined;
}

/** The head of a branch on origin at this moment, if origin answers soon and without a password. */
export async function tipOf(repository: string, branch: string | undefined): Promise<string | undefined> {
  if (!branch) return undefined;
  const ref = `refs/heads/${branch}`;
  const env = { ...process.env, GCM_INTERACTIVE: 'never', SSH_ASKPASS: 'false', SSH_ASKPASS_REQUIRE: 'force' };
  const listed = await gitMaybe(repository, ['ls-remote', 'origin', ref], { env, timeoutMs: ORIGIN_PATIENCE_MS });
  return shaOf(ref, listed ?? '');
}

export async function positionOf(repository: string, job: Job): Promise<Position> {
  const git = (...args: string[]) => gitMaybe(repository, args);
  const commitAt = (revision: string) => commitIn(repository, revision);
  const [head, checkedOut, named] = await Promise.all([
    commitAt('HEAD'),
    job.branch || git('branch', '--show-current'),
    job.defaultBranch || defaultBranchIn(repository),
  ]);
  // A clone of one branch knows of no other, so there the name is all that there is to go by.
  const defaultBranch = named ?? USUAL_DEFAULTS.find((name) => name === checkedOut);
  const elsewhere = job.expectedHead && job.expectedHead !== head?.sha;
  if (checkedOut && checkedOut === defaultBranch && !job.pullOrTag && !elsewhere)
    return { commit: head, defaultBranch };

  const forkPoint = async () =>
    defaultBranch &&
    ((await git('merge-base', 'HEAD', ORIGIN + defaultBranch)) ??
      (await git('merge-base', 'HEAD', `refs/heads/${defaultBranch}`)));
  const statedBase = async () => {
    // A shallow clone hides a commit's parents from everything but the raw object.
    const raw = job.merge && job.merge === head?.sha ? await git('cat-file', 'commit', 'HEAD') : undefined;
    const mergedInto = /^parent (\w+)\nparent /m.exec(raw ?? '')?.[1];
    if (mergedInto || !job.base || !/^[0-9a-f]{7,64}$/.test(job.base)) return mergedInto;
    return (await git('merge-base', 'HEAD', job.base)) ?? job.base;
  };
  const target = job.target && defaultBranch && job.target !== defaultBranch ? job.target : undefined;
  // The service knows only the default branch. Where the target is another, the fork point from the default is best.
  const base = target ? (await forkPoint()) || (await statedBase()) : ((await statedBase()) ?? (await forkPoint()));
  if (!checkedOut && !job.pullOrTag && base && base === head?.sha) return { commit: head, defaultBranch };

  const branch = checkedOut === defaultBranch ? `${checkedOut}@${job.pullOrTag ?? 'detached'}` : checkedOut;
  // The time of a base that was not fetched is unknown, but it is no later than that of HEAD.
  const commit = base && head ? ((await commitAt(base)) ?? { sha: base, time: head.time }) : undefined;
  return { branch: (checkedOut && branch) || 'detached', commit, defaultBranch, target };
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
