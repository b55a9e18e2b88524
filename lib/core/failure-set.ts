import * as z from 'zod';
import { causeOf } from './cause.ts';
import { type Failure, KINDS } from './failure.ts';
import { fingerprintOf, nameOf } from './identity.ts';
import { clip, shortHash, withoutColour } from './text.ts';
import { hashOf } from './whose-fault.ts';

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

export function withinBytes<T>(items: T[], bytes: number): T[] {
  let left = bytes;
  const overflow = items.findIndex((item) => {
    left -= Buffer.byteLength(JSON.stringify(item)) + 1;
    return left < 0;
  });
  return overflow < 0 ? items : items.slice(0, overflow);
}

/** The known failures that a run skipped instead of passing. */
export function skippedAmong(known: FailureSet | undefined, names: (string | undefined)[] = []): StoredFailure[] {
  if (!known || names.length === 0) return [];
  const skipped = new Set(names.map((name) => name && clip(name, NAME_CHARACTERS)));
  return known.failures.filter(({ name }) => !name || skipped.has(undefined) || skipped.has(name));
}

/**
 * Names the set of `reported` and `carried` failures. The id tells copies apart, which the fingerprint does not.
 * Most sets are already stored, so the rest is only built on request.
 */
export function nameSet(reported: Failure[], carried: StoredFailure[]): { id: string; build(): FailureSet } {
  const hashed = reported.map((failure) => ({ failure, hash: hashOf(failure) }));
  const reportedNames = new Set(
    carried.length ? reported.map((failure) => clip(nameOf(failure), NAME_CHARACTERS)) : [],
  );
  const kept = carried.filter(({ name = '' }) => !reportedNames.has(name));
  const hashes = [...hashed, ...kept].map(({ hash }) => hash).sort();

  const build = (): FailureSet => {
    const { inAll, most, least } = MESSAGE_CHARACTERS;
    const room = Math.max(least, Math.min(most, Math.floor(inAll / hashes.length)));
    const stored = hashed.map(({ failure, hash }) => ({
      hash,
      kind: failure.kind,
      name: clip(nameOf(failure), NAME_CHARACTERS) || undefined,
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
