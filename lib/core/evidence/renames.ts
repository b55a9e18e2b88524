import type { Failure } from '../../protocol/failure.ts';
import type { Rename } from '../../protocol/requests.ts';
import type { Evidence } from './evidence.ts';
import type { Order } from './run.ts';

const stemOf = (path: string): string => path.replace(/^.*\/|\.[^./]*$/g, '');

/** Takes each old name to the end of its chain of renames. Names that go round in a circle stay as they are. */
export function toPresentNames(renames: Rename[]): Rename[] {
  const next = new Map(renames.map(({ from, to }) => [from, to]));
  return [...next.keys()].flatMap((from) => {
    let to = from;
    for (let steps = 0; steps < next.size && next.has(to); steps++) to = next.get(to) ?? to;
    return next.has(to) ? [] : { from, to };
  });
}

/** A failure's wording after its file is renamed. Tools put the path in messages, and name classes and modules by it. */
export function reworded<F extends Omit<Failure, 'file'>>(failure: F, { from, to }: Rename): F {
  const [oldStem, newStem] = [stemOf(from), stemOf(to)];
  const name = failure.name?.replaceAll(from, () => to);
  return {
    ...failure,
    name: failure.kind === 'test' ? name?.replace(/\w+/g, (word) => (word === oldStem ? newStem : word)) : name,
    message: failure.message?.replaceAll(from, () => to),
  };
}

/**
 * Its failures keep the hashes that they have, so that the votes and claims which name them still hold. Runs from before
 * the one that told of the rename know another name, and would seem to pass the file, so the log takes no more of them.
 */
export function movedEvidence(evidence: Evidence, rename: Rename, { time, at }: Order): Evidence {
  const sets = Object.entries(evidence.sets).map(([id, set]) => [
    id,
    { ...set, failures: set.failures.map((failure) => reworded(failure, rename)) },
  ]);
  return {
    ...evidence,
    file: rename.to,
    before: { ...evidence.before, last: { run: '', time, at } },
    sets: Object.fromEntries(sets),
    flakes: evidence.flakes?.map((flake) => ({ ...flake, failure: reworded(flake.failure, rename) })),
  };
}
