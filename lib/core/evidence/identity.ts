import type { Failure, Kind } from '../../protocol/failure.ts';
import { headlineOf } from '../../protocol/headline.ts';
import { firstLine, sha1, shortHash, withoutColour } from '../../util/text.ts';
import { withoutAddresses, withoutNumbers, withoutRandomParameters, withSteadyWording } from './masks.ts';

// The coarse level of identity, which counts votes. The fine level, which a branch must also meet, is in details.ts.

/** Masks change the length, so far more is read than is kept: the cut must not depend on what was masked. */
const LENGTH = { read: 2000, kept: 500 };

/** tsc gives an error another code when it has a name to suggest. */
const CODES_WITHOUT_HINT = new Map([
  ['TS2551', 'TS2339'],
  ['TS2552', 'TS2304'],
  ['TS2561', 'TS2353'],
  ['TS2724', 'TS2305'],
  ['TS2820', 'TS2322'],
  ['TS2833', 'TS2503'],
]);

/** The line of a message that says what is wrong, with every number and all else that may vary masked. */
export const maskedMessage = (message = '', kind: Kind = 'test'): string =>
  withoutNumbers(withSteadyWording(headlineOf(message).slice(0, LENGTH.read)), kind).slice(0, LENGTH.kept);

export const nameOf = (failure: Pick<Failure, 'name'>): string =>
  withoutRandomParameters(withoutColour(failure.name ?? '')).trim();

const joined = ({ kind, file }: Failure, name: string, line: string): string => `${kind}::${file}::${name}\n${line}`;

/** Masking is most of the cost of judging a large report, and each failure is asked for its key several times. */
const keys = new WeakMap<Failure, string>();

export function keyOf(failure: Failure): string {
  let key = keys.get(failure);
  if (key === undefined) {
    const name = nameOf(failure);
    key = joined(failure, CODES_WITHOUT_HINT.get(name) ?? name, maskedMessage(failure.message, failure.kind));
    keys.set(failure, key);
  }
  return key;
}

/** The hash under which ledgers and baselines of format 1 hold a failure: that of its first line, whatever that says. */
export function formatOneHashOf(failure: Failure): string {
  let name = withoutAddresses(withoutColour(failure.name ?? '')).trim();
  let line = firstLine(withoutColour((failure.message ?? '').trimStart().slice(0, 2 * LENGTH.read)));
  // They have an assertion of tape's without its test, and its error as a frame.
  const assertion = name.slice(name.indexOf(' › ') + 3);
  if (line === `Error: ${assertion}`) [name, line] = [assertion, `at ${line}`];
  return shortHash(
    joined(failure, name, withoutNumbers(line.slice(0, LENGTH.read), failure.kind).slice(0, LENGTH.kept)),
  );
}

export const fingerprintOf = (hashes: Iterable<string>): string => sha1(JSON.stringify([...new Set(hashes)].sort()));
