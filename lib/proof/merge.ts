import { changesBetween } from './changes.ts';
import { evaluateChange } from './guard/evaluate-change.ts';
import type { Evaluation, Finding } from './guard/finding.ts';
import { isJudged } from './guard/index.ts';
import type { Repository } from './ports.ts';

interface Merge {
  repository: Repository;
  /** The merge of a branch and `base`, with conflict markers in `conflicts`. */
  start: string;
  base: string;
  conflicts: string[];
}

const keyOf = ({ file, rule, message }: Finding): string => JSON.stringify([file, rule, message]);

/**
 * What the guard says of the way that `commit` resolves a merge of people's work. Files with conflict markers cannot be
 * parsed. So it is compared with each side, less what the other side's own commits did.
 */
export async function evaluateMerge(
  { repository, start, base, conflicts }: Merge,
  commit: string,
): Promise<Evaluation> {
  const touched = new Set([...conflicts, ...(await repository.changedFiles(start, commit))]);
  const evaluate = async (from: string, to: string) => {
    const { changes, listing } = await changesBetween(repository, from, to);
    return evaluateChange(
      changes.filter(({ file }) => touched.has(file) && isJudged(file)),
      listing,
    );
  };
  const head = `${start}^1`;
  const fork = await repository.git(['merge-base', head, base]);
  const sides = [
    [await evaluate(base, commit), await evaluate(fork, head)],
    [await evaluate(head, commit), await evaluate(fork, base)],
  ] as const;
  const own = (list: 'findings' | 'notices'): Finding[] => {
    const all = sides.flatMap(([merged, theirs]) => {
      const known = new Set(theirs[list].map(keyOf));
      return merged[list].filter((finding) => !known.has(keyOf(finding)));
    });
    return [...new Map(all.map((finding) => [keyOf(finding), finding])).values()];
  };
  return { ...sides[0][0], findings: own('findings'), notices: own('notices') };
}
