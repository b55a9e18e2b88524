import { setTimeout as sleep } from 'node:timers/promises';
import { GitError } from '../../util/git.ts';
import { fetchHeads, shaOf } from '../../util/git-remote.ts';
import type { Repository } from './repository.ts';

/** How `push --porcelain` marks a branch that origin turned down. Trying again would change nothing. */
const TURNED_DOWN = /^!\t/m;

/** The checkout's remote. */
export class Origin {
  private readonly repository: Repository;
  /** How long a call is tried again where the connection fails. */
  private readonly patienceMs: number;

  constructor(repository: Repository, patienceMs = 2500) {
    this.repository = repository;
    this.patienceMs = patienceMs;
  }

  /** The head of each branch on origin, with its history fetched. */
  fetchHeads(branches: string[]): Promise<(string | undefined)[]> {
    return fetchHeads((args) => this.call(args), branches);
  }

  /** The same as of the checkout's last fetch, for a stage that has no credentials. */
  async knownHeads(branches: string[]): Promise<(string | undefined)[]> {
    if (!branches.length) return [];
    const refs = branches.map((branch) => `refs/remotes/origin/${branch}`);
    const listed = await this.repository.git(['for-each-ref', '--format=%(objectname)%09%(refname)', ...refs]);
    return refs.map((ref) => shaOf(ref, listed));
  }

  /** Never forced: git refuses it if a person got there first. */
  async push(commit: string, branch: string, ...options: string[]): Promise<void> {
    await this.call([
      'push',
      '--porcelain',
      '--no-follow-tags',
      ...options,
      'origin',
      `${commit}:refs/heads/${branch}`,
    ]);
  }

  /** A fix that was paid for must not be lost to a dropped connection. Each call here is safe to repeat. */
  private async call(args: string[]): Promise<string> {
    const deadline = Date.now() + this.patienceMs;
    for (let waitMs = 200; ; waitMs = Math.min(4 * waitMs, 10_000)) {
      try {
        return await this.repository.git(args);
      } catch (error) {
        if (!(error instanceof GitError)) throw error;
        const turnedDown = error.stdout.split('\n').find((line) => TURNED_DOWN.test(line));
        if (turnedDown) error.message += `\n${turnedDown.split('\t').at(-1)}`;
        if (turnedDown || Date.now() + waitMs > deadline) throw error;
        await sleep(waitMs);
      }
    }
  }
}
