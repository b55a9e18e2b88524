import type { Failure } from '../../protocol/failure.ts';
import { shortHash } from '../../util/text.ts';
import { keyOf } from './identity.ts';

/** How many copies there are of each failure, by the hash of its key. */
export type Tally = Map<string, number>;

export const hashOf = (failure: Failure): string => shortHash(keyOf(failure));

/**
 * Splits a branch's failures into its own and the default branch's. Each known copy excuses one failure, so a surplus
 * copy of a known lint error is new. Tallies are views of one branch at different times, so they do not add up.
 */
export const classify = <F extends Failure>(failures: F[], ...known: Tally[]) => classifyPage({ failures }, ...known);

/** The same for one page of a report, whose first failure may have used up copies on earlier pages. */
export function classifyPage<F extends Failure>(
  { failures, page }: { failures: F[]; page?: { repeats?: number } },
  ...known: Tally[]
): { new: F[]; preExisting: F[] } {
  const verdict = { new: [] as F[], preExisting: [] as F[] };
  const met: Tally = new Map(failures.slice(0, 1).map((first) => [hashOf(first), page?.repeats ?? 0]));
  for (const failure of failures) {
    const hash = hashOf(failure);
    const copy = (met.get(hash) ?? 0) + 1;
    met.set(hash, copy);
    const excused = known.some((tally) => copy <= (tally.get(hash) ?? 0));
    verdict[excused ? 'preExisting' : 'new'].push(failure);
  }
  return verdict;
}
