import path from 'node:path';
import type { Assignment } from '../../protocol/answers.ts';
import type { RepoSettings } from '../../protocol/repo-settings.ts';
import { type Command, type Ended, runCommand, tailOf } from './command.ts';
import { withoutSecrets } from './environment.ts';
import type { Repository } from './repository.ts';
import type { Scratch } from './scratch.ts';
import type { Start } from './start.ts';
import { Worktree } from './worktree.ts';

/** All that stays the same through one job's work. */
export interface Context {
  job: Assignment;
  repository: Repository;
  settings: RepoSettings;
  start: Start;
  scratch: Scratch;
  env: NodeJS.ProcessEnv;
  say(line: string): void;
}

/** Where the repository's code runs: one fresh worktree at a time, and no secrets. */
export class Workspace {
  readonly context: Context;
  worktree: Worktree;
  private setup?: Promise<string | undefined>;
  /** Files and folders that setup or a check made, in any worktree so far. */
  private readonly generated = new Set<string>();

  private constructor(context: Context, worktree: Worktree) {
    this.context = context;
    this.worktree = worktree;
  }

  static async at(context: Context, commit: string): Promise<Workspace> {
    return new Workspace(context, await Worktree.create(context.repository, context.scratch, commit));
  }

  /** Starts afresh, so that nothing outside `commit`, such as an edit to an installed package, can sway a check. */
  async checkOut(commit: string): Promise<void> {
    const { repository, scratch } = this.context;
    [this.worktree] = await Promise.all([Worktree.create(repository, scratch, commit), this.worktree.remove()]);
    this.setup = undefined;
  }

  run({ cwd = '.', env, ...command }: Omit<Command, 'cwd' | 'env'> & Partial<Command>): Promise<Ended> {
    const { scratch, settings, env: own } = this.context;
    const { dir, outer, gitConfig } = this.worktree;
    const noLogins = { GIT_CONFIG_GLOBAL: gitConfig, GIT_CONFIG_NOSYSTEM: '1', GH_CONFIG_DIR: outer };
    return runCommand(scratch, {
      ...command,
      cwd: path.resolve(dir, cwd),
      env: { ...withoutSecrets(own, settings.passEnv), ...noLogins, ...env },
    });
  }

  /** Runs setup, once per worktree. Says what went wrong, if anything did. */
  setUp(): Promise<string | undefined> {
    const { setup: argv, timeouts } = this.context.settings;
    if (argv)
      this.setup ??= this.run({ argv, timeoutMs: timeouts.setup }).then(
        ({ failed, stdout, stderr }) => failed && `Setup (${argv.join(' ')}) ${failed}.\n${tailOf(stdout, stderr)}`,
      );
    return this.setup ?? Promise.resolve(undefined);
  }

  /** Lets `change` loose on the files, and returns the tree that it leaves, without what setup and the checks made. */
  async edit<T>(change: () => Promise<T>): Promise<[tree: string, outcome: T]> {
    const { worktree } = this;
    for (const entry of await worktree.untracked()) this.generated.add(entry);
    const touched = new Map<string, string>();
    for (const file of await worktree.modified()) touched.set(file, await worktree.digest(file));

    const outcome = await change();

    const files: string[] = [];
    for (const file of await worktree.modified())
      if (!touched.has(file) || touched.get(file) !== (await worktree.digest(file))) files.push(file);
    const added = (await worktree.added()).filter((file) => !this.isGenerated(file));
    return [await worktree.treeWith([...files, ...added]), outcome];
  }

  private isGenerated(file: string): boolean {
    const folders = [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index + 1));
    return [file, ...folders].some((entry) => this.generated.has(entry));
  }
}
