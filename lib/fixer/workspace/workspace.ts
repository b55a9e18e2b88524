import { readFile, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { CheckRun } from '../../proof/checks/check-run.ts';
import type { Target } from '../../proof/checks/targets.ts';
import type * as ports from '../../proof/ports.ts';
import type { Failure } from '../../protocol/failure.ts';
import type { RepoSettings } from '../../protocol/repo-settings.ts';
import { type Command, type Ended, runCommand, tailOf } from './command.ts';
import { withoutSecrets } from './environment.ts';
import type { Repository } from './repository.ts';
import { runCheck } from './run-check.ts';
import type { Scratch } from './scratch.ts';
import { Worktree } from './worktree.ts';

export interface WorkspaceOptions {
  repository: Repository;
  settings: RepoSettings;
  scratch: Scratch;
  /** The fixer's own, with its secrets. */
  env: NodeJS.ProcessEnv;
  /** Failures that may go on. */
  spared: Failure[];
  say(line: string): void;
}

/** Where the repository's code runs: one commit at a time, and no secrets. */
export class Workspace implements ports.Workspace {
  readonly repository: Repository;
  readonly settings: RepoSettings;
  readonly scratch: Scratch;
  readonly env: NodeJS.ProcessEnv;
  readonly say: (line: string) => void;
  runCount = 0;
  /** Failures that may go on. A change holds for the runs that follow. */
  spared: Failure[];
  private current?: Worktree;
  /** Missing once the files have been edited. */
  private checkout?: { commit: string; failedSetup?: string };
  /** Files and folders that setup or a check made, at the first commit or before an edit. */
  private readonly generated = new Set<string>();
  private hasNotedGenerated = false;
  private lastWrite = 0;

  constructor({ repository, settings, scratch, env, spared, say }: WorkspaceOptions) {
    this.repository = repository;
    this.settings = settings;
    this.scratch = scratch;
    this.env = env;
    this.spared = spared;
    this.say = say;
  }

  get worktree(): Worktree {
    if (!this.current) throw new Error('Nothing is checked out.');
    return this.current;
  }

  /** Nothing outside `commit`, such as an agent's edit to an installed package, is left to sway a check. */
  async checkOut(commit: string): Promise<string | undefined> {
    if (this.checkout?.commit === commit) return this.checkout.failedSetup;
    const { repository, scratch, settings, current } = this;
    scratch.signal.throwIfAborted();
    if (current && !this.hasNotedGenerated) await this.noteGenerated();
    if (!(await current?.moveTo(commit)))
      [this.current] = await Promise.all([Worktree.create(repository, scratch, commit), current?.remove()]);
    const argv = settings.setup;
    const ended = argv && (await this.run({ argv, timeoutMs: settings.timeouts.setup }));
    const failedSetup =
      ended?.failed && `Setup (${argv?.join(' ')}) ${ended.failed}.\n${tailOf(ended.stdout, ended.stderr)}`;
    this.checkout = { commit, failedSetup };
    return failedSetup;
  }

  run({ cwd = '.', env, ...command }: Omit<Command, 'cwd' | 'env'> & Partial<Command>): Promise<Ended> {
    const { dir, outer, gitConfig } = this.worktree;
    const noLogins = { GIT_CONFIG_GLOBAL: gitConfig, GIT_CONFIG_NOSYSTEM: '1', GH_CONFIG_DIR: outer };
    return runCommand(this.scratch, {
      ...command,
      cwd: path.resolve(dir, cwd),
      env: { ...withoutSecrets(this.env, this.settings.passEnv), ...noLogins, ...env },
    });
  }

  async runCheck(
    target: Target,
    texts = new Map<string, string>(),
    timeoutMs = this.settings.timeouts.check,
  ): Promise<CheckRun> {
    const { worktree, env, spared } = this;
    const originals = new Map<string, Buffer>();
    for (const [name, text] of texts) {
      const file = path.join(worktree.dir, name);
      originals.set(file, await readFile(file));
      await this.write(file, text);
    }
    this.runCount++;
    const run = (argv: string[]) => this.run({ argv, cwd: target.check.cwd, timeoutMs });
    const result = await runCheck(target, { worktree, env, spared, run });
    for (const [file, bytes] of originals) await this.write(file, bytes);
    return result;
  }

  /** Caches such as Python's go by a file's size and its time in seconds, so each write is given a later second. */
  private async write(file: string, content: string | Buffer): Promise<void> {
    this.lastWrite = Math.max(this.lastWrite, Date.now() / 1000) + 1;
    await writeFile(file, content);
    await utimes(file, this.lastWrite, this.lastWrite);
  }

  async rewrittenOf(files: string[]): Promise<string[]> {
    const { worktree, repository, checkout } = this;
    const rewritten: string[] = [];
    for (const file of await worktree.rewritten(files)) {
      // A checkout may change line ends.
      const sides = await Promise.all([worktree.read(file), checkout && repository.read(checkout.commit, file)]);
      const [now, committed] = sides.map((text) => text?.replaceAll('\r', ''));
      if (now !== committed) rewritten.push(file);
    }
    return rewritten;
  }

  /** Has `change` edit the files of `commit`, and returns the tree that it leaves, without what setup and the checks made. */
  async edit<T>(commit: string, change: () => Promise<T>): Promise<[tree: string, outcome: T]> {
    // With conflict markers in its files, setup may well fail. An agent can run it again.
    await this.checkOut(commit);
    const { worktree } = this;
    const [bySetup] = await Promise.all([worktree.modified(), this.noteGenerated()]);
    const touched = new Map<string, string>();
    for (const file of bySetup) touched.set(file, await worktree.digest(file));

    this.checkout = undefined;
    const outcome = await change();

    const [modified, added] = await Promise.all([worktree.modified(), worktree.added()]);
    const files = added.filter((file) => !this.isGenerated(file));
    for (const file of modified)
      if (!touched.has(file) || touched.get(file) !== (await worktree.digest(file))) files.push(file);
    return [await worktree.treeWith(files), outcome];
  }

  private async noteGenerated(): Promise<void> {
    this.hasNotedGenerated = true;
    for (const entry of await this.worktree.untracked()) this.generated.add(entry);
  }

  private isGenerated(file: string): boolean {
    const folders = [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index + 1));
    return [file, ...folders].some((entry) => this.generated.has(entry));
  }
}
