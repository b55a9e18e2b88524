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
  const listed = await runGit(['ls-remote', 'origin', ...refs]);
  const found = refs.filter((ref) => shaOf(ref, listed));
  if (found.length) await runGit([...QUIET_FETCH, 'origin', ...found]);
  return refs.map((ref) => shaOf(ref, listed));
}
