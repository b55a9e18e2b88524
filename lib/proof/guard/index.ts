import { evaluateChange, isJudged, steersTools } from './evaluate-change.ts';
import type { Verdict } from './finding.ts';
import { readChanges } from './work-tree.ts';

export type { Finding, Verdict } from './finding.ts';

/** Judges the work tree, new files included, against exactly the commit `base`. It writes nothing. */
export async function guard(repoDir: string, base: string): Promise<Verdict> {
  const { changes, listing } = await readChanges(repoDir, base, { judged: isJudged, evenIfIgnored: steersTools });
  return evaluateChange(changes, listing);
}
