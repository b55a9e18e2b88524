import { evaluateChange } from './evaluate-change.ts';
import type { Evaluation } from './finding.ts';
import { readChanges } from './work-tree.ts';

export { readCode } from './code-file.ts';
export type { Evaluation, Finding, Verdict } from './finding.ts';
export { languageOf } from './languages/index.ts';
export { isTestCode, isTestSettings } from './paths.ts';
export { childOf, closest, holds, type Node, outward, type Span, statementOf, targetOf } from './syntax/node.ts';
export { type Source, unquoted } from './syntax/source.ts';
export { valuesIn } from './syntax/values.ts';
export type { Test, TestCode } from './tests/inventory.ts';

/** Judges the work tree, new files included, against exactly the commit `base`. It writes nothing. */
export async function guard(repoDir: string, base: string): Promise<Evaluation> {
  const { changes, listing } = await readChanges(repoDir, base);
  return evaluateChange(changes, listing);
}
