import * as z from 'zod';
import { type Failure, KINDS } from '../../protocol/failure.ts';
import { withinBytes } from '../../util/lists.ts';
import { clip, shortHash, withoutColour } from '../../util/text.ts';
import { causeOf } from './cause.ts';
import { hashAmong } from './format-one.ts';
import { fingerprintOf, nameOf } from './identity.ts';

/** Three of these fit in one ledger row. Failures beyond it still count, and still shape the fingerprint. */
export const SET_BYTES = 90_000;
const MESSAGE_CHARACTERS = { inAll: 24_000, most: 1500, least: 40 };
const NAME_CHARACTERS = 300;
const MAX_CAUSES = 8;

export const storedFailureSchema = z.object({
  hash: z.string(),
  kind: z.enum(KINDS),
  name: z.string().optional(),
  message: z.string().optional(),
  line: z.number().optional(),
});
export type StoredFailure = z.output<typeof storedFailureSchema>;

/** The failures of one file in one run of one check. */
export const failureSetSchema = z.object({
  fingerprint: z.string(),
  count: z.number(),
  failures: z.array(storedFailureSchema),
  causes: z.array(z.string()),
});
export type FailureSet = z.output<typeof failureSetSchema>;

export const storedName = (test: Pick<Failure, 'name'>): string | undefined =>
  clip(nameOf(test), NAME_CHARACTERS) || undefined;

/** The known failures that a run skipped instead of passing. */
export function skippedAmong(
  known: FailureSet | undefined,
  inFile?: Set<string | undefined>,
  anywhere?: Set<string | undefined>,
) {
  if (!known || !(inFile || anywhere)) return [];
  if (inFile?.has(undefined)) return known.failures;
  // A failure with no name is the whole file's, so a test of it that is now merely skipped shows that it loads.
  return known.failures.filter(
    ({ name }) => name && namesCovering(name).some((one) => inFile?.has(one) || anywhere?.has(one)),
  );
}

/** A skipped group hides the tests in it. */
const namesCovering = (name: string): string[] => [
  name,
  ...[...name.matchAll(/ › |\//g)].map(({ index }) => name.slice(0, index)),
];

/**
 * The id of the set of `reported` failures and those `carried` over from earlier runs. It tells copies apart, which the
 * fingerprint does not. Most sets are stored already, so the set itself is only built on request.
 */
export function identifySet(
  reported: Failure[],
  carried: StoredFailure[],
  known: Record<string, FailureSet>,
): { id: string; build(): FailureSet } {
  const hashOf = hashAmong(Object.values(known).flatMap(({ failures }) => failures));
  const hashed = reported.map((failure) => ({ failure, hash: hashOf(failure) }));
  const reportedNames = new Set(carried.length ? reported.map(storedName) : []);
  const kept = carried.filter(({ name }) => !reportedNames.has(name));
  const hashes = [...hashed, ...kept].map(({ hash }) => hash).sort();

  const build = (): FailureSet => {
    const { inAll, most, least } = MESSAGE_CHARACTERS;
    const room = Math.max(least, Math.min(most, Math.floor(inAll / hashes.length)));
    const stored = hashed.map(({ failure, hash }) => ({
      hash,
      kind: failure.kind,
      name: storedName(failure),
      message: failure.message && clip(withoutColour(failure.message).trim(), room),
      line: failure.line,
    }));
    const causes = new Set([...reported, ...kept].flatMap((failure) => causeOf(failure) ?? []));
    return {
      fingerprint: fingerprintOf(hashes),
      count: hashes.length,
      failures: withinBytes([...stored, ...kept], SET_BYTES),
      causes: [...causes].slice(0, MAX_CAUSES),
    };
  };
  return { id: shortHash(hashes.join()), build };
}
