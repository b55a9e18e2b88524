import { cp, mkdtemp, rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import type * as ports from '../../proof/ports.ts';
import { REPO_SETTINGS_FILE, type RepoSettings, repoSettingsSchema } from '../../protocol/repo-settings.ts';
import { InputError } from '../../util/errors.ts';
import { type GitOptions, git, gitBytes, gitMaybe } from '../../util/git.ts';
import { parseSettings } from '../../util/settings-file.ts';
import { shortSha } from '../../util/text.ts';
import { withFixerSettings } from './git-settings.ts';

/** A remote that hangs must not hold a slot. */
const GIT_TIMEOUT_MS = 15 * 60_000;

/** A longer answer is not remembered. This is enough for the names of 100,000 files. */
const MAX_ANSWER_BYTES = 8 * 2 ** 20;
const BY_SHA = /^[0-9a-f]{40,64}\b/;

export const fields = (output: string): string[] => output.split('\0').filter(Boolean);

export const nulEnded = (names: string[]): string => names.map((name) => `${name}\0`).join('');

/** A file's name as a pathspec, so that no character of it is a pattern. */
const literally = (file: string): string => `:(literal)${file}`;

/**
 * The checkout that the fixer was started in. Only objects are added to it: its files, index, branches and settings
 * stay as they are, so people and any number of fixers can share it.
 */
export class Repository implements ports.Repository {
  readonly dir: string;
  readonly gitDir: string;
  /** Where the objects are. It differs from `gitDir` in a linked worktree. */
  readonly commonDir: string;
  private readonly env: NodeJS.ProcessEnv;
  private readonly answers = new Map<string, Buffer>();

  private constructor(dir: string, gitDir: string, commonDir: string, env: NodeJS.ProcessEnv) {
    this.dir = dir;
    this.gitDir = gitDir;
    this.commonDir = commonDir;
    this.env = env;
  }

  static async open(cwd: string, env: NodeJS.ProcessEnv): Promise<Repository> {
    const [paths, settings] = await Promise.all([
      git(cwd, ['rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir', '--show-cdup'], { env }),
      withFixerSettings(cwd, env),
    ]);
    const [gitDir = '', commonDir = '', up = ''] = paths.split('\n');
    return new Repository(path.resolve(cwd, up), gitDir, commonDir, settings);
  }

  bytes(args: string[], { env, input, cwd = this.dir }: GitOptions & { cwd?: string } = {}): Promise<Buffer> {
    return gitBytes(cwd, args, { env: { ...this.env, ...env }, input, timeoutMs: GIT_TIMEOUT_MS });
  }

  async git(args: string[], options?: GitOptions & { cwd?: string }): Promise<string> {
    return (await this.bytes(args, options)).toString().trimEnd();
  }

  /** Asks git about `objects`. What a SHA names never changes, so such a question is asked only once. */
  private async ask(args: string[], ...objects: string[]): Promise<Buffer> {
    const question = [...args, ...objects];
    const key = question.join('\0');
    const answer = this.answers.get(key) ?? (await this.bytes(question));
    if (answer.length <= MAX_ANSWER_BYTES && objects.every((object) => BY_SHA.test(object)))
      this.answers.set(key, answer);
    return answer;
  }

  read(commit: string, file: string): Promise<string | undefined> {
    return this.ask(['cat-file', 'blob'], `${commit}:${file}`).then(String, () => undefined);
  }

  async files(commit: string): Promise<string[]> {
    return fields(String(await this.ask(['ls-tree', '-r', '-z', '--name-only', '--full-tree'], commit)));
  }

  async settingsAt(commit: string): Promise<RepoSettings> {
    const bytes = await this.ask(['cat-file', 'blob'], `${commit}:${REPO_SETTINGS_FILE}`).catch(() => {
      throw new InputError(
        `There is no ${REPO_SETTINGS_FILE} at ${shortSha(commit)}. \`master-debt init\` writes one.`,
      );
    });
    return parseSettings(repoSettingsSchema, bytes, REPO_SETTINGS_FILE);
  }

  async contains(commit: string, ancestor: string): Promise<boolean> {
    if (commit === ancestor) return true;
    return (await gitMaybe(this.dir, ['merge-base', '--is-ancestor', ancestor, commit], { env: this.env })) === '';
  }

  /** `filter` holds the letters of `git diff --name-status`. */
  async changedFiles(from: string, to: string, filter = 'AMDT'): Promise<string[]> {
    if (from === to) return [];
    const listed = String(await this.ask(['diff-tree', '-r', '-z', '--name-status'], from, to));
    const changes = [...listed.matchAll(/(\w)\0([^\0]+)\0/g)];
    return changes.flatMap(([, status = '', file = '']) => (filter.includes(status) ? file : []));
  }

  patch(from: string, to: string): Promise<Buffer> {
    return this.ask(['diff-tree', '-r', '--patch', '--binary', '--full-index'], from, to);
  }

  /** A patch for people and models to read. */
  async diff(from: string, to: string): Promise<string> {
    return String(await this.ask(['diff-tree', '-r', '--patch', '--find-renames'], from, to)).trimEnd();
  }

  /** The tree that `fill` leaves in an index of its own. */
  private async withIndex(fill: (env: { GIT_INDEX_FILE: string }) => Promise<void>): Promise<string> {
    const folder = await mkdtemp(path.join(os.tmpdir(), 'master-debt-index-'));
    const env = { GIT_INDEX_FILE: path.join(folder, 'index') };
    try {
      await fill(env);
      return await this.git(['write-tree'], { env });
    } finally {
      await rm(folder, { recursive: true });
    }
  }

  private treeAfter(commit: string, args: string[], input: string | Buffer): Promise<string> {
    return this.withIndex(async (env) => {
      await this.git(['read-tree', commit], { env });
      await this.git(args, { env, input });
    });
  }

  treeWithPatch(commit: string, patch: Buffer): Promise<string> {
    if (!patch.length) return this.treeOf(commit);
    return this.treeAfter(commit, ['apply', '--cached', '--whitespace=nowarn'], patch);
  }

  treeWithFiles(commit: string, files: string[], other: string): Promise<string> {
    const restore = ['restore', '--staged', `--source=${other}`, '--pathspec-from-file=-', '--pathspec-file-nul'];
    return this.treeAfter(commit, restore, nulEnded(files.map(literally)));
  }

  /** The checkout's files as they are now, with new ones and without ignored ones. */
  async snapshot(): Promise<string> {
    const index = path.join(this.gitDir, 'index');
    return this.withIndex(async (env) => {
      // The copy knows what is staged, what a sparse checkout leaves out, and which files need no reading.
      await cp(index, env.GIT_INDEX_FILE, { preserveTimestamps: true });
      await this.git(['add', '--all'], { env });
    });
  }

  async treeOf(commit: string): Promise<string> {
    return String(await this.ask(['rev-parse'], `${commit}^{tree}`)).trimEnd();
  }

  commit(tree: string, parents: string[], message: string): Promise<string> {
    return this.git(['commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent])], { input: message });
  }
}
