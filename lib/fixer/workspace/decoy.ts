import { copyFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Repository } from './repository.ts';

const BRANCH = 'refs/heads/fix';

/**
 * The `.git` of a worktree, for the agent and the repository's tools. It has the checkout's history and no remote. The
 * fixer never reads it, so no commit, hook or setting that is made there has any effect.
 */
export class Decoy {
  readonly dir: string;
  private readonly repository: Repository;
  private template?: Promise<Record<string, string>>;

  constructor(repository: Repository, worktreeDir: string) {
    this.repository = repository;
    this.dir = path.join(worktreeDir, '.git');
  }

  /** The files that are the same at every commit. Only `git init` knows which settings the file system needs. */
  private async makeTemplate(commit: string): Promise<Record<string, string>> {
    const { repository, dir } = this;
    const format = commit.length > 40 ? 'sha256' : 'sha1';
    const [tags] = await Promise.all([
      // Builds take their version from tags.
      repository.git(['for-each-ref', '--format=%(objectname) %(refname)', 'refs/tags']),
      repository.git(['init', '--template=', `--object-format=${format}`, path.dirname(dir)], {
        env: { GIT_DEFAULT_REF_FORMAT: 'files' },
      }),
    ]);
    return {
      HEAD: `ref: ${BRANCH}\n`,
      config: await readFile(path.join(dir, 'config'), 'utf8'),
      'packed-refs': tags && `${tags}\n`,
      'objects/info/alternates': `${repository.commonDir}/objects\n`,
    };
  }

  /** Writes it where there is none, with `commit` checked out as the file `index` says. */
  async write(commit: string, index: string): Promise<void> {
    const inside = (name: string) => path.join(this.dir, name);
    this.template ??= this.makeTemplate(commit);
    const files = { ...(await this.template), [BRANCH]: `${commit}\n` };
    for (const folder of ['hooks', 'objects/info', 'refs/heads']) await mkdir(inside(folder), { recursive: true });
    await Promise.all([
      ...Object.entries(files).map(([name, text]) => writeFile(inside(name), text)),
      copyFile(index, inside('index')),
      // Only a shallow clone has this file.
      copyFile(path.join(this.repository.commonDir, 'shallow'), inside('shallow')).catch(() => {}),
    ]);
  }
}
