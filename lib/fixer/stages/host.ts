/** What the process gives a fixer. */
export interface Host {
  /** A folder of the checkout. */
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Aborted when the job is cancelled. */
  signal: AbortSignal;
  say(line: string): void;
}
