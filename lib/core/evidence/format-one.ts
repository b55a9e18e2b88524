import type { Failure } from '../../protocol/failure.ts';
import { tally } from '../../util/lists.ts';
import type { StoredFailure } from './failure-set.ts';
import { formatOneHashOf } from './identity.ts';
import { hashOf, type Tally } from './whose-fault.ts';

// Claims, blocks and votes name failures by their hashes, and format 1 made some of those by another rule. Such a
// failure keeps its stored hash for as long as its file's evidence has it, so nothing that names it has to change.

/** Gives the hash that one of a file's failures is stored under, or is to be. */
export function hashAmong(stored: StoredFailure[]): (failure: Failure) => string {
  const hashes = new Set(stored.map(({ hash }) => hash));
  let byPresentHash: Map<string, string> | undefined;
  return (failure) => {
    const hash = hashOf(failure);
    if (hashes.size === 0 || hashes.has(hash)) return hash;
    const former = formatOneHashOf(failure);
    if (hashes.has(former)) return former;
    byPresentHash ??= new Map(stored.map((one) => [hashOf({ ...one, file: failure.file }), one.hash]));
    return byPresentHash.get(hash) ?? hash;
  };
}

/**
 * Stored failures by the hashes that a branch's `failures` have now. The old rule excuses only where it is the report's
 * wording that has changed since: where the rule has, the old one took different failures for the same.
 */
export function tallyByPresentHash(stored: (StoredFailure & Failure)[], failures: Failure[]): Tally {
  const reworded = new Map(failures.map((failure) => [formatOneHashOf(failure), hashOf(failure)]));
  const reported = new Set(reworded.values());
  return tally(
    stored.map((one) => {
      const hash = hashOf(one);
      return hash === one.hash && !reported.has(hash) ? (reworded.get(hash) ?? hash) : hash;
    }),
  );
}
