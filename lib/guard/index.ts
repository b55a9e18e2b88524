import type { Verdict } from './finding.ts';
import { judge } from './judge.ts';
import { readChanges } from './work-tree.ts';

export type { Finding, Verdict } from './finding.ts';

/** Judges the work tree, new files included, against exactly the commit `base`. It writes nothing. */
export async function guard(repoDir: string, base: string): Promise<Verdict> {
  const { changes } = await readChanges(repoDir, base, { judged: () => true, evenIfIgnored: () => false });
  return judge(changes);
}
