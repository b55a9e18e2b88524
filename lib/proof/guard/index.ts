import { evaluateChange } from './evaluate-change.ts';
import type { Evaluation } from './finding.ts';
import { readChanges } from './work-tree.ts';

export type { Evaluation, Finding } from './finding.ts';
export { isJudged, isTestCode, isTestSettings } from './paths.ts';
export { childOf, closest, holds, type Node, outward, type Span, statementOf, targetOf } from './syntax/node.ts';
export { parse } from './syntax/parse.ts';
export { contentOf, quoteOf, type Source, tokensOf, unquoted, wordsOf } from './syntax/source.ts';
export { valuesIn } from './tests/data.ts';
export { type Test, type TestCode, testCodeOf } from './tests/inventory.ts';

/** Judges the work tree, new files included, against exactly the commit `base`. It writes nothing. */
export async function guard(repoDir: string, base: string): Promise<Evaluation> {
  const { changes, listing } = await readChanges(repoDir, base);
  return evaluateChange(changes, listing);
}
