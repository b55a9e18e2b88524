import { existsSync } from 'node:fs';
import { lstat, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import pMap from 'p-map';
import { sha1 } from '../../util/text.ts';
import { Decoy } from './decoy.ts';
import { FALLBACK_IDENTITY } from './git-settings.ts';
import { fields, nulEnded, type Repository } from './repository.ts';
import type { Scratch } from './scratch.ts';

const remove = (file: string): Promise<void> => rm(file, { recursive: true, force: true });

/** The files of one commit, in a folder of the fixer's own. Git reads them by way of the checkout's `.git`. */
export class Worktree {
  readonly dir: string;
  /** Holds `dir`, and what must stay out of it. */
  readonly outer: string;
  private readonly repository: Repository;
  private readonly decoy: Decoy;
  /** The commit's files. */
  tracked: string[] = [];
  private checkedOutAt = 0;
  private hasSubmodules = false;

  private constructor(repository: Repository, outer: string) {
    this.repository = repository;
    this.outer = outer;
    this.dir = path.join(outer, path.basename(repository.dir) || 'repository');
    this.decoy = new Decoy(repository, this.dir);
  }

  static async create(repository: Repository, scratch: Scratch, commit: string): Promise<Worktree> {
    const worktree = new Worktree(repository, await mkdtemp(`${scratch.dir}/`));
    await mkdir(worktree.dir);
    await worktree.fill(commit);
    return worktree;
  }

  /**
   * Leaves the folder as `create` would for `commit`, and writes only the files that differ. Returns false where that
   * cannot be done: git does not clean inside a submodule, and a read-only cache cannot be removed.
   */
  async moveTo(commit: string): Promise<boolean> {
    if (this.hasSubmodules) return false;
    try {
      const beside = (await readdir(this.outer)).map((name) => path.join(this.outer, name));
      await Promise.all([...beside.filter((entry) => entry !== this.dir), this.decoy.dir].map(remove));
      await this.git(['clean', '-ffdxq']);
    } catch {
      return false;
    }
    await this.fill(commit);
    return true;
  }

  private async fill(commit: string): Promise<void> {
    [this.tracked] = await Promise.all([
      this.repository.files(commit),
      this.git(['read-tree', '--reset', '-u', commit]),
    ]);
    await this.decoy.write(commit, this.index);
    await writeFile(this.gitConfig, `[user]\nname = ${FALLBACK_IDENTITY.name}\nemail = ${FALLBACK_IDENTITY.email}\n`);
    this.hasSubmodules = existsSync(path.join(this.dir, '.gitmodules'));
    this.checkedOutAt = (await lstat(this.gitConfig)).ctimeMs;
  }

  /** Takes the place of the user's own git settings, which may name credentials. */
  get gitConfig(): string {
    return path.join(this.outer, '.gitconfig');
  }

  private get index(): string {
    return `${this.outer}.index`;
  }

  private git(args: string[], input?: string | Buffer): Promise<string> {
    const env = { GIT_DIR: this.repository.gitDir, GIT_WORK_TREE: this.dir, GIT_INDEX_FILE: this.index };
    return this.repository.git(args, { cwd: this.dir, env, input });
  }

  private async list(...options: string[]): Promise<string[]> {
    return fields(await this.git(['ls-files', '-z', ...options]));
  }

  /** Tracked files that were changed or deleted. */
  modified = (): Promise<string[]> => this.list('--modified');

  /** What git does not track, ignored or not. A wholly new folder is listed once, with a slash at its end. */
  untracked = (): Promise<string[]> => this.list('--others', '--directory', '--no-empty-directory');

  /** New files that git does not ignore. A nested repository is none. */
  added = async (): Promise<string[]> =>
    (await this.list('--others', '--exclude-standard')).filter((file) => !file.endsWith('/'));

  /** A file's text, or nothing where it is missing. */
  read = (file: string): Promise<string | undefined> =>
    readFile(path.join(this.dir, file), 'utf8').catch(() => undefined);

  /** Tells a missing file from an empty one. */
  digest = async (file: string): Promise<string> => sha1(JSON.stringify([await this.read(file)]));

  /** Those of `files` that are gone, or that something wrote after the checkout, even if with the same content. */
  async rewritten(files: string[]): Promise<string[]> {
    const written = await pMap(files, (file) => lstat(path.join(this.dir, file)).catch(() => undefined));
    return files.filter((_, index) => (written[index]?.ctimeMs ?? this.checkedOutAt) >= this.checkedOutAt);
  }

  /** The tree of the commit, with `files` as they are now. */
  async treeWith(files: string[]): Promise<string> {
    await this.git(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], nulEnded(files));
    return this.git(['write-tree']);
  }

  /** What cannot go now, such as a read-only cache, goes with the scratch folder. */
  remove = (): Promise<void> => remove(this.outer).catch(() => {});
}
