import type { RepoSettings } from '../protocol/repo-settings.ts';
import type { CheckRun } from './checks/check-run.ts';
import type { Target } from './checks/targets.ts';

/** A git repository's objects. Nothing here runs the repository's code, or touches anyone's checkout. */
export interface Repository {
  readonly dir: string;
  /** Throws where git fails. */
  git(args: string[]): Promise<string>;
  /** Undefined where the commit has no such file. */
  read(commit: string, file: string): Promise<string | undefined>;
  files(commit: string): Promise<string[]>;
  contains(commit: string, ancestor: string): Promise<boolean>;
  changedFiles(from: string, to: string, filter?: string): Promise<string[]>;
  patch(from: string, to: string): Promise<Buffer>;
  /** The tree of `commit` with `patch` applied. Throws where it does not apply. */
  treeWithPatch(commit: string, patch: Buffer): Promise<string>;
  /** The tree of `commit`, with `files` as they are in `other`. */
  treeWithFiles(commit: string, files: string[], other: string): Promise<string>;
  commit(tree: string, parents: string[], message: string): Promise<string>;
}

/** The one folder in which the repository's code runs. */
export interface Workspace {
  readonly repository: Repository;
  readonly settings: RepoSettings;
  /** A folder outside the checkout, which a check can read and write. */
  readonly scratch: { dir: string };
  /** What the checks' environment is made from. It may hold secrets. */
  readonly env: NodeJS.ProcessEnv;
  /** How many checks have run so far. */
  readonly runCount: number;
  say(line: string): void;
  /** Makes the folder hold `commit` and nothing else, and runs setup. Returns what went wrong in setup, if anything. */
  checkOut(commit: string): Promise<string | undefined>;
  /** A check that fails, hangs or is not installed is a result, and no error. `texts` replace files for this run. */
  runCheck(target: Target, texts?: Map<string, string>, timeoutMs?: number): Promise<CheckRun>;
  /** Those of `files` that setup or a check has changed since the checkout. */
  rewrittenOf(files: string[]): Promise<string[]>;
}

/** Starts the clock of one step. The function that it returns says whether another run may start. */
export function startStep({ settings }: Workspace): () => boolean {
  const deadline = Date.now() + settings.timeouts.step;
  return () => Date.now() < deadline;
}
