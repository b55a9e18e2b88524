import { copyFile, lstat, mkdir, mkdtemp, readFile, readlink, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import pMap from 'p-map';
import { sha1 } from '../../util/text.ts';
import { FALLBACK_IDENTITY, fields, type Repository } from './repository.ts';
import type { Scratch } from './scratch.ts';

const nulEnded = (names: string[]): string => names.map((name) => `${name}\0`).join('');

/**
 * The files of one commit in a new folder. The `.git` in it is a decoy with history and no remote, for the agent and
 * the repository's tools. The fixer reads the files through the checkout, so no commit, hook or setting made in the
 * decoy has any effect.
 */
export class Worktree {
  readonly dir: string;
  /** Holds `dir`, and what must stay out of it. */
  readonly outer: string;
  private readonly repository: Repository;
  private checkedOutAt = 0;
  private files?: Promise<string[]>;

  private constructor(repository: Repository, outer: string) {
    this.repository = repository;
    this.outer = outer;
    this.dir = path.join(outer, path.basename(repository.dir) || 'repository');
  }

  /** With `only`, the checkout is sparse: no other file is written. */
  static async create(repository: Repository, scratch: Scratch, commit: string, only?: string[]): Promise<Worktree> {
    scratch.signal.throwIfAborted();
    const worktree = new Worktree(repository, await mkdtemp(`${scratch.dir}/`));
    await mkdir(worktree.dir);
    await (only ? worktree.checkOutOnly(commit, new Set(only)) : worktree.git(['read-tree', '--reset', '-u', commit]));
    await worktree.addDecoy(commit);
    worktree.checkedOutAt = (await lstat(worktree.gitConfig)).mtimeMs;
    return worktree;
  }

  /** Takes the place of the user's own git settings, which may name credentials. */
  get gitConfig(): string {
    return path.join(this.outer, '.gitconfig');
  }

  private get index(): string {
    return path.join(this.outer, '.index');
  }

  private git(args: string[], input?: string | Buffer): Promise<string> {
    const env = { GIT_DIR: this.repository.gitDir, GIT_WORK_TREE: this.dir, GIT_INDEX_FILE: this.index };
    return this.repository.git(args, { cwd: this.dir, env, input });
  }

  private async checkOutOnly(commit: string, files: Set<string>): Promise<void> {
    await this.git(['read-tree', commit]);
    // Latin-1 keeps the bytes of a name that is not UTF-8.
    const all = await this.repository.bytes(['ls-tree', '-r', '-z', '--name-only', '--full-tree', commit]);
    const others = fields(all.toString('latin1')).filter((name) => !files.has(Buffer.from(name, 'latin1').toString()));
    await this.git(['update-index', '--skip-worktree', '-z', '--stdin'], Buffer.from(nulEnded(others), 'latin1'));
    await this.git(['checkout-index', '--all']);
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

  /** Whether `file` is a link to something outside the repository. */
  async linksOut(file: string): Promise<boolean> {
    const target = await readlink(path.join(this.dir, file)).catch(() => undefined);
    return target !== undefined && (path.isAbsolute(target) || /^\.\.(\/|$)/.test(path.join(file, '..', target)));
  }

  digest = async (file: string): Promise<string> => sha1(JSON.stringify([await this.read(file)]));

  /** Those of `files` that something wrote after the checkout, even if with the same content. */
  async rewritten(files: string[]): Promise<string[]> {
    const written = await pMap(files, (file) => lstat(path.join(this.dir, file)).catch(() => undefined));
    return files.filter((_, index) => (written[index]?.mtimeMs ?? 0) > this.checkedOutAt);
  }

  /** The tree of the commit, with `files` as they are now. */
  async treeWith(files: string[]): Promise<string> {
    await this.git(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], nulEnded(files));
    return this.git(['write-tree']);
  }

  /** The tree of the commit, with `files` as they are in `other`. */
  async treeWithout(files: string[], other: string): Promise<string> {
    const literal = nulEnded(files.map((file) => `:(literal)${file}`));
    await this.git(
      ['restore', '--staged', `--source=${other}`, '--pathspec-from-file=-', '--pathspec-file-nul'],
      literal,
    );
    return this.git(['write-tree']);
  }

  /** What cannot go now, such as a read-only cache, goes with the scratch folder. */
  remove = (): Promise<void> => rm(this.outer, { recursive: true, force: true }).catch(() => {});
}
