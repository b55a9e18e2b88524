/** Objects arrive, and nothing that the checkout's user can see changes: no ref, no tag, no FETCH_HEAD. */
const QUIET_FETCH = [
  'fetch',
  '--no-write-fetch-head',
  // With nowhere to store a ref, there is also no lock for two processes to race for.
  '--refmap=',
  '--no-tags',
  '--no-prune',
  '--no-recurse-submodules',
  '--no-auto-gc',
];

/** A branch may be deleted or rewritten between its listing and its fetch, and both are then done again. */
const MAX_TRIES = 3;

/** Finds a ref in lines of `SHA<tab>REF`. */
export const shaOf = (ref: string, listed: string): string | undefined =>
  listed
    .split('\n')
    .find((line) => line.endsWith(`\t${ref}`))
    ?.split('\t')[0];

/** The head of each branch on origin, with its history fetched. Undefined for a branch that is not there. */
export async function fetchHeads(
  runGit: (args: string[]) => Promise<string>,
  branches: string[],
): Promise<(string | undefined)[]> {
  const refs = branches.map((branch) => `refs/heads/${branch}`);
  const list = () => runGit(['ls-remote', 'origin', ...refs]);
  let listed = await list();
  for (let tries = 1; ; tries++) {
    const heads = refs.map((ref) => shaOf(ref, listed));
    const found = refs.filter((_, index) => heads[index]);
    if (!found.length) return heads;
    try {
      await runGit([...QUIET_FETCH, 'origin', ...found]);
      // After a forced push, the fetch succeeds and brings another commit than the one listed.
      await runGit(['rev-list', '--no-walk', ...heads.filter((head) => head !== undefined), '--']);
      return heads;
    } catch (error) {
      const latest = await list();
      if (latest === listed || tries === MAX_TRIES) throw error;
      listed = latest;
    }
  }
}
