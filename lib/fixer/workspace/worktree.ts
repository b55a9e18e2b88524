import { existsSync } from 'node:fs';
import { copyFile, lstat, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import pMap from 'p-map';
import { sha1 } from '../../util/text.ts';
import { FALLBACK_IDENTITY, fields, nulEnded, type Repository } from './repository.ts';
import type { Scratch } from './scratch.ts';

const remove = (file: string): Promise<void> => rm(file, { recursive: true, force: true });

/**
 * The files of one commit, in a folder of the fixer's own. The `.git` in it is a decoy with history and no remote, for the agent and
 * the repository's tools. The fixer reads the files through the checkout, so no commit, hook or setting made in the
 * decoy has any effect.
 */
export class Worktree {
  readonly dir: string;
  /** Holds `dir`, and what must stay out of it. */
  readonly outer: string;
  private readonly repository: Repository;
  private checkedOutAt = 0;
  private hasSubmodules = false;
  private files?: Promise<string[]>;

  private constructor(repository: Repository, outer: string) {
    this.repository = repository;
    this.outer = outer;
    this.dir = path.join(outer, path.basename(repository.dir) || 'repository');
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
      await Promise.all([...beside.filter((entry) => entry !== this.dir), path.join(this.dir, '.git')].map(remove));
      await this.git(['clean', '-ffdxq']);
    } catch {
      return false;
    }
    await this.fill(commit);
    return true;
  }

  private async fill(commit: string): Promise<void> {
    await this.git(['read-tree', '--reset', '-u', commit]);
    await this.addDecoy(commit);
    this.hasSubmodules = existsSync(path.join(this.dir, '.gitmodules'));
    this.checkedOutAt = (await lstat(this.gitConfig)).ctimeMs;
    this.files = undefined;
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

  private async addDecoy(commit: string): Promise<void> {
    const { repository, dir } = this;
    const inside = (name: string) => path.join(dir, '.git', name);
    const format = commit.length > 40 ? 'sha256' : 'sha1';
    const [tags] = await Promise.all([
      // Builds take their version from tags.
      repository.git(['for-each-ref', '--format=%(objectname) %(refname)', 'refs/tags']),
      repository.git(['init', '--template=', `--object-format=${format}`, '--initial-branch=fix', dir], {
        env: { GIT_DEFAULT_REF_FORMAT: 'files' },
      }),
    ]);
    await Promise.all([
      writeFile(inside('objects/info/alternates'), `${repository.commonDir}/objects\n`),
      writeFile(inside('packed-refs'), tags && `${tags}\n`),
      writeFile(inside('refs/heads/fix'), `${commit}\n`),
      copyFile(this.index, inside('index')),
      mkdir(inside('hooks')),
      // Only a shallow clone has this file.
      copyFile(path.join(repository.commonDir, 'shallow'), inside('shallow')).catch(() => {}),
      writeFile(this.gitConfig, `[user]\nname = ${FALLBACK_IDENTITY.name}\nemail = ${FALLBACK_IDENTITY.email}\n`),
    ]);
  }

  private async list(...options: string[]): Promise<string[]> {
    return fields(await this.git(['ls-files', '-z', ...options]));
  }

  tracked(): Promise<string[]> {
    this.files ??= this.list();
    return this.files;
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
