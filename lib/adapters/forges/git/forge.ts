import { hasJobTrailer } from '../../../protocol/fix-branch.ts';
import type { Fix, Forge } from '../../../service/ports.ts';
import { GitError, git } from '../../../util/git.ts';
import { fetchHeads } from '../../../util/git-remote.ts';
import { type Commit, conflict, mayDelete } from '../fix-branch.ts';

const TIMEOUT_MS = 60_000;

/** For a plain git `origin`, where the pushed branch is the fix. Needs git 2.38, for `merge-tree`. */
export function gitForge(cwd: string, defaultBranch: string, env: NodeJS.ProcessEnv): Forge {
  const run = (args: string[], input?: string) => git(cwd, args, { env, input, timeoutMs: TIMEOUT_MS });
  const lines = async (args: string[], input?: string) => (await run(args, input)).split('\n').filter(Boolean);
  /** For commands that answer "no" with exit code 1. Any other failure is still an error. */
  const ask = (args: string[]) =>
    run(args).catch((error) => {
      if (error instanceof GitError && error.exitCode === 1) return undefined;
      throw error;
    });
  const has = (sha: string) => ask(['rev-parse', '--quiet', '--verify', `${sha}^{commit}`]);
  const mergedTree = (onto: string, head: string) => ask(['merge-tree', '--write-tree', '--no-messages', onto, head]);
  const timeOf = async (sha: string) => Number(await run(['log', '-1', '--no-show-signature', '--format=%ct', sha]));
  /** By branch: its tip when we last looked. */
  const lastSeen = new Map<string, string>();
  /** By head: the commit of the default branch up to which it had not landed. */
  const searchedTo = new Map<string, string>();

  async function fetchTips(branch: string): Promise<{ base: string; tip?: string }> {
    const [base, tip] = await fetchHeads(run, [defaultBranch, branch]);
    if (!base) throw new GitError(`The origin of ${cwd} has no branch ${defaultBranch}`);
    return { base, tip };
  }

  async function commitsIn(range: string[]): Promise<Commit[]> {
    const entries = (await run(['log', '-z', '--no-show-signature', '--format=%H %B', ...range, '--']))
      .split('\0')
      .filter(Boolean);
    return entries.map((entry) => ({
      sha: entry.slice(0, entry.indexOf(' ')),
      message: entry.slice(entry.indexOf(' ') + 1),
    }));
  }

  /** The last head of a branch that is gone, if it was ever there. Our fixer reports a head only after pushing it. */
  async function lastPushed({ branch, heads, head }: Fix): Promise<string | undefined> {
    if (lastSeen.has(branch)) return lastSeen.get(branch);
    const reported = heads.at(-1);
    // A person's own head is known only by having been seen on origin, perhaps before a restart.
    if (head && head !== reported && (await has(head))) return head;
    if (!reported || !(await has(reported))) return undefined;
    const [commit] = await commitsIn(['-1', reported]);
    return commit && hasJobTrailer(commit.message) ? commit.sha : undefined;
  }

  /** The first commit of the default branch to which `head` adds nothing: that finds squashes and rebases too. */
  async function landing(head: string, base: string): Promise<string | undefined> {
    const mainline = ['rev-list', '--first-parent', '--reverse', base];
    if ((await ask(['merge-base', '--is-ancestor', head, base])) !== undefined) {
      const holders = new Set([head, ...(await lines(['rev-list', '--ancestry-path', `${head}..${base}`]))]);
      return (await lines([...mainline, '--not', `${head}^@`])).find((sha) => holders.has(sha));
    }
    const paths = (await run(['diff', '-z', '--name-only', '--no-renames', `${base}...${head}`]))
      .split('\0')
      .filter(Boolean);
    if (!paths.length) return undefined;
    const unsearched = [`^${head}`, `^${searchedTo.get(head) ?? head}`];
    const pathspec = `--\n${paths.map((path) => `:(top,literal)${path}\n`).join('')}`;
    const touching = await lines(
      [...mainline, ...unsearched, '--no-commit-header', '--format=%H %T', '--stdin'],
      pathspec,
    );
    for (const [sha = '', tree] of touching.map((line) => line.split(' ')))
      if ((await mergedTree(sha, head)) === tree) return sha;
    searchedTo.set(head, base);
    return undefined;
  }

  return {
    async inspect(fix) {
      const { base, tip } = await fetchTips(fix.branch);
      if (tip) lastSeen.set(fix.branch, tip);
      const head = tip ?? (await lastPushed(fix));
      if (!head) return { state: 'open', head: fix.heads.at(-1) ?? '', base };
      const landed = await landing(head, base);
      if (landed) return { state: 'merged', commitTime: await timeOf(landed) };
      if (!tip) return { state: 'closed' };
      return { state: 'open', head, base, drop: (await mergedTree(base, head)) ? undefined : conflict(head, base) };
    },

    // Plain git has no checks to run again, nowhere to write a comment, and no drafts.
    putBack: async () => true,
    comment: async () => {},
    setDraft: async () => {},

    async retire(fix) {
      const { base, tip } = await fetchTips(fix.branch);
      lastSeen.delete(fix.branch);
      if (!tip) return;
      const [first] = fix.heads;
      const unmerged = await commitsIn([`${base}..${tip}`]);
      // After a merge the default branch has them all, so also look at the fixer's first push and what followed.
      const sinceFirst = await commitsIn(
        first && (await has(first)) ? ['--first-parent', tip, '--not', `${first}^@`] : ['-1', tip],
      );
      if (!mayDelete(fix, tip, [...unmerged, ...sinceFirst])) return;
      const ref = `refs/heads/${fix.branch}`;
      const push = ['push', '--no-verify', '--no-follow-tags', `--force-with-lease=${ref}:${tip}`, 'origin', `:${ref}`];
      await run(push).catch(async (error) => {
        // It is no fault if somebody else has just deleted it, or pushed to it.
        if ((await fetchTips(fix.branch)).tip === tip) throw error;
      });
    },
  };
}
