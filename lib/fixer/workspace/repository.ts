import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { REPO_SETTINGS_FILE, type RepoSettings, repoSettingsSchema } from '../../protocol/repo-settings.ts';
import { InputError } from '../../util/errors.ts';
import { GitError, type GitOptions, git, gitBytes, gitMaybe } from '../../util/git.ts';
import { fetchHeads, shaOf } from '../../util/git-remote.ts';
import { parseSettings } from '../../util/settings-file.ts';

/** Hooks would run with the fixer's credentials. The rest would tie a worktree's index to the checkout. */
const OVERRIDES = {
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  'core.sparseCheckout': 'false',
  'core.splitIndex': 'false',
  'core.ignoreStat': 'false',
  'submodule.recurse': 'false',
  'maintenance.auto': 'false',
};

/** A remote that hangs must not hold a slot. */
const GIT_TIMEOUT_MS = 15 * 60_000;

/** Git's exit code where it cannot reach a remote, or sign in to it. A push that is turned down ends in 1. */
const CANNOT_CONNECT = 128;
const RETRY_AFTER_MS = [200, 2000];

export const FALLBACK_IDENTITY = { name: 'master-debt', email: 'master-debt@noreply.invalid' };

/** Adds git settings to an environment, where no process list shows them. */
export function withGitConfig(env: NodeJS.ProcessEnv, config: Record<string, string>): NodeJS.ProcessEnv {
  const added = { ...env };
  let count = Number(env.GIT_CONFIG_COUNT ?? 0);
  for (const [key, value] of Object.entries(config)) {
    added[`GIT_CONFIG_KEY_${count}`] = key;
    added[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...added, GIT_CONFIG_COUNT: String(count) };
}

export const fields = (output: string): string[] => output.split('\0').filter(Boolean);

/**
 * The checkout that the fixer was started in. Only objects are added to it: its files, index, branches and settings
 * stay as they are, so people and any number of fixers can share it.
 */
export class Repository {
  readonly dir: string;
  readonly gitDir: string;
  /** Where the objects are. It differs from `gitDir` in a linked worktree. */
  readonly commonDir: string;
  private readonly env: NodeJS.ProcessEnv;

  private constructor(dir: string, gitDir: string, commonDir: string, env: NodeJS.ProcessEnv) {
    this.dir = dir;
    this.gitDir = gitDir;
    this.commonDir = commonDir;
    this.env = env;
  }

  static async open(cwd: string, env: NodeJS.ProcessEnv): Promise<Repository> {
    const paths = await git(
      cwd,
      ['rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir', '--show-cdup'],
      { env },
    );
    const [gitDir = '', commonDir = '', up = ''] = paths.split('\n');
    const strict = withGitConfig(env, { 'user.useConfigOnly': 'true' });
    const known = await gitMaybe(cwd, ['var', 'GIT_AUTHOR_IDENT'], { env: strict });
    const identity = { 'user.name': FALLBACK_IDENTITY.name, 'user.email': FALLBACK_IDENTITY.email };
    return new Repository(
      path.resolve(cwd, up),
      gitDir,
      commonDir,
      withGitConfig(env, { ...OVERRIDES, ...(!known && identity) }),
    );
  }

  bytes(args: string[], { env, input, cwd = this.dir }: GitOptions & { cwd?: string } = {}): Promise<Buffer> {
    return gitBytes(cwd, args, { env: { ...this.env, ...env }, input, timeoutMs: GIT_TIMEOUT_MS });
  }

  async git(args: string[], options?: GitOptions & { cwd?: string }): Promise<string> {
    return (await this.bytes(args, options)).toString().trimEnd();
  }

  /** The head of each branch on origin, with its history fetched. */
  fetchHeads(branches: string[]): Promise<(string | undefined)[]> {
    return fetchHeads((args) => this.remote(args), branches);
  }

  /** The same as of the checkout's last fetch, for a stage that has no credentials. */
  async knownHeads(branches: string[]): Promise<(string | undefined)[]> {
    const refs = branches.map((branch) => `refs/remotes/origin/${branch}`);
    const listed = await this.git(['for-each-ref', '--format=%(objectname)%09%(refname)', ...refs]);
    return refs.map((ref) => shaOf(ref, listed));
  }

  /** Never forced: git refuses it if a person got there first. */
  async push(commit: string, branch: string, ...options: string[]): Promise<void> {
    await this.remote(['push', '--no-follow-tags', ...options, 'origin', `${commit}:refs/heads/${branch}`]);
  }

  /** A fix that was paid for must not be lost to a dropped connection. Each call here is safe to repeat. */
  private async remote(args: string[]): Promise<string> {
    for (const waitMs of RETRY_AFTER_MS) {
      try {
        return await this.git(args);
      } catch (error) {
        if (!(error instanceof GitError) || error.exitCode !== CANNOT_CONNECT) throw error;
        await sleep(waitMs);
      }
    }
    return this.git(args);
  }

  async settingsAt(commit: string): Promise<RepoSettings> {
    const bytes = await this.bytes(['cat-file', 'blob', `${commit}:${REPO_SETTINGS_FILE}`]).catch(() => {
      throw new InputError(`The default branch has no ${REPO_SETTINGS_FILE}. \`master-debt init\` writes one.`);
    });
    return parseSettings(repoSettingsSchema, bytes, REPO_SETTINGS_FILE);
  }

  async contains(commit: string, ancestor: string): Promise<boolean> {
    return (await gitMaybe(this.dir, ['merge-base', '--is-ancestor', ancestor, commit], { env: this.env })) === '';
  }

  async changedFiles(from: string, to: string, filter = 'AMDT'): Promise<string[]> {
    return fields(await this.git(['diff-tree', '-r', '-z', '--name-only', `--diff-filter=${filter}`, from, to]));
  }

  patch(from: string, to: string): Promise<Buffer> {
    return this.bytes(['diff-tree', '-r', '--patch', '--binary', '--full-index', from, to]);
  }

  commit(tree: string, parents: string[], message: string): Promise<string> {
    return this.git(['commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent])], { input: message });
  }
}
