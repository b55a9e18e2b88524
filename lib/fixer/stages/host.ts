import { Repository } from '../workspace/repository.ts';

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

const repositories = new WeakMap<Host, Promise<Repository>>();

/** The host's checkout. Stages that run in one process share it, and so what it has read. */
export function repositoryOf(host: Host): Promise<Repository> {
  const repository = repositories.get(host) ?? Repository.open(host.cwd, host.env);
  repositories.set(host, repository);
  return repository;
}
