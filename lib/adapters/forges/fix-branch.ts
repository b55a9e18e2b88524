import { FIX_BRANCH_PREFIX, hasJobTrailer, verdictIn } from '../../protocol/fix-branch.ts';
import type { Fix, FixState } from '../../service/ports.ts';
import { shellWord } from '../../util/shell.ts';

export type Drop = NonNullable<Extract<FixState, { state: 'open' }>['drop']>;

export const conflict = (head: string, base: string): Drop => ({
  id: `conflict-${head}-${base}`,
  conflictWith: base,
  blamed: true,
});

export interface Commit {
  sha: string;
  message: string;
}

const wasReported = ({ heads }: Fix, sha: string): boolean => heads.some((head) => sha.startsWith(head));

export const isFixers = (fix: Fix, { sha, message }: Commit): boolean =>
  wasReported(fix, sha) || hasJobTrailer(message);

/** A fixer's merge of the base that git made alone, so that nobody wrote a line of it. */
export const isCleanMerge = ({ message }: Commit): boolean => hasJobTrailer(message) && !verdictIn(message);

/** Whether a branch that ends at `tip` and holds `commits` is the work of fixers alone. */
export function mayDelete(fix: Fix, tip: string, commits: Commit[]): boolean {
  // An amended commit keeps its trailer, so every reported head must still be there, and one of them be the tip.
  const isIntact = fix.heads.every((head) => commits.some(({ sha }) => sha.startsWith(head)));
  const tipIsFixers = fix.heads.length ? wasReported(fix, tip) : commits.some(({ sha }) => sha === tip);
  const onlyFixers = isIntact && tipIsFixers && commits.every((commit) => isFixers(fix, commit));
  return onlyFixers && fix.branch.startsWith(FIX_BRANCH_PREFIX);
}

/** What the author runs on their own branch to take a doubted commit, and to delete the branch that held it. */
export const commandsToTake = (sideBranch: string): string[] => [
  `git pull --no-rebase origin ${shellWord(sideBranch)}`,
  `git push origin HEAD :${shellWord(sideBranch)}`,
];
