// JSON that may be too large for one item, compressed and cut into chunks. A sort key is `name#chunk#chunks`.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { messageOf } from '../../util/errors.ts';
import { assertKnownFormat, type Backing } from './rows.ts';
import type { Item, Key } from './store.ts';

const FORMAT = 1;

/** An item may hold 400 KB, which moto counts in base64. Nearly every report fits one chunk. */
const CHUNK_BYTES = 290_000;

export interface Blob {
  name: string;
  chunks: number;
}

export function blobOf({ sk }: Key): Blob {
  const steps = sk.split('#');
  return { name: steps.slice(0, -2).join('#'), chunks: Number(steps.at(-1)) };
}

export const keysOf = (pk: string, { name, chunks }: Blob): Key[] =>
  Array.from({ length: chunks }, (_, chunk) => ({ pk, sk: `${name}#${chunk}#${chunks}` }));

/** A chunk that is already there is left as it is, so `name` has to follow from the content. */
export async function writeBlob(
  { store, newId }: Backing,
  { pk, name }: { pk: string; name: string },
  json: string,
  attributes: Pick<Item, 'arrival' | 'expiresAt'>,
): Promise<void> {
  const body = deflateRawSync(json);
  for (const [chunk, key] of keysOf(pk, { name, chunks: Math.ceil(body.length / CHUNK_BYTES) }).entries()) {
    const data = body.subarray(chunk * CHUNK_BYTES, (chunk + 1) * CHUNK_BYTES);
    await store.put({ ...key, ...attributes, version: newId(), format: FORMAT, data }, undefined);
  }
}

/** Undefined where a chunk is missing or cannot be read. */
export function parseBlob<T>({ log }: Backing, chunks: Item[], parse: (json: string, first: Item) => T): T | undefined {
  const [first] = chunks;
  if (!first || blobOf(first).chunks !== chunks.length) return undefined;
  assertKnownFormat(first, FORMAT);
  const inOrder = chunks.toSorted((a, b) => Number(a.sk.split('#').at(-2)) - Number(b.sk.split('#').at(-2)));
  try {
    return parse(inflateRawSync(Buffer.concat(inOrder.map(({ data }) => data as Uint8Array))).toString(), first);
  } catch (error) {
    log.warn('A stored report cannot be read', { pk: first.pk, sk: first.sk, cause: messageOf(error) });
    return undefined;
  }
}
