import { evaluateChange } from './evaluate-change.ts';
import type { Evaluation } from './finding.ts';
import { readChanges } from './work-tree.ts';

export type { Evaluation, Finding, Verdict } from './finding.ts';
export { type Literal, literalsIn } from './literals.ts';
export { isTestCode, isTestSettings } from './paths.ts';

/** Judges the work tree, new files included, against exactly the commit `base`. It writes nothing. */
export async function guard(repoDir: string, base: string): Promise<Evaluation> {
  const { changes, listing } = await readChanges(repoDir, base);
  return evaluateChange(changes, listing);
}
