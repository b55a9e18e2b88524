/** What the process gives a fixer. */
export interface Host {
  /** A folder of the checkout. */
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Aborted when the job is cancelled. */
  signal: AbortSignal;
  /** How long a fix that was paid for waits for origin to come back. */
  patienceMs: number;
  say(line: string): void;
}
