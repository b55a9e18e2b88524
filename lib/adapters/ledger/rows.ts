import type * as z from 'zod';
import type { Row, Rows } from '../../service/ledger.ts';
import type { Log } from '../../service/ports.ts';
import { messageOf } from '../../util/errors.ts';
import type { Item, Store } from './store.ts';

/** The layout of every row's `data`. Raise it, and migrate in `decode`, whenever old rows would no longer parse. */
export const FORMAT = 1;

const TRIES = 60;

export interface Backing {
  store: Store;
  log: Log;
  now(): number;
  newId(): string;
  /** Waits for a random time up to `mostMs`, so that racers spread out. */
  jitter(mostMs: number): Promise<void>;
}

/** A rolled-back service must stop at a newer row, not replace it as a bad one. */
export function assertKnownFormat({ format, pk }: Item): void {
  if (typeof format === 'number' && format > FORMAT) {
    throw new Error(`The ledger's ${pk} rows have format ${format}, from a later release. Upgrade master-debt.`);
  }
}

export function rowsOf<T>(
  { store, log, newId, jitter }: Backing,
  pk: string,
  schema: z.ZodType<T>,
  expiryOf?: (value: T) => number | undefined,
): Rows<T> {
  function decode(key: string, item: Item | undefined): Row<T> {
    if (!item) return { key };
    assertKnownFormat(item);
    const version = typeof item.version === 'string' ? item.version : undefined;
    try {
      return { key, version, value: schema.parse(JSON.parse(String(item.data))) };
    } catch (error) {
      log.warn('A ledger row cannot be read', { pk, sk: key, cause: messageOf(error).slice(0, 500) });
      return { key, version, unreadable: true };
    }
  }

  async function save({ key, version: expected }: Row<T>, value: T | undefined): Promise<Row<T> | undefined> {
    if (value === undefined) return (await store.delete({ pk, sk: key }, expected)) ? { key } : undefined;
    const version = newId();
    const item = { pk, sk: key, version, format: FORMAT, data: JSON.stringify(value), expiresAt: expiryOf?.(value) };
    return (await store.put(item, expected)) ? { key, version, value } : undefined;
  }

  const get = async (key: string) => decode(key, await store.get({ pk, sk: key }));

  return {
    get,

    async getMany(keys) {
      const items = await store.getMany([...new Set(keys)].map((sk) => ({ pk, sk })));
      const byKey = new Map(items.map((item) => [item.sk, item]));
      return keys.map((key) => decode(key, byKey.get(key)));
    },

    list: async () => (await store.query(pk)).map((item) => decode(item.sk, item)),

    async update(target, decide) {
      let row = typeof target === 'string' ? await get(target) : target;
      for (let attempt = 0; attempt < TRIES; attempt++) {
        const before = row.value;
        const value = decide(before, row);
        if (value === before) return { before, row, changed: false };
        const saved = await save(row, value);
        if (saved) return { before, row: saved, changed: true };
        if (attempt > 0) await jitter(Math.min(400, 10 * 2 ** attempt));
        row = await get(row.key);
      }
      throw new Error(`Gave up writing ${pk} ${row.key}: others wrote first ${TRIES} times`);
    },
  };
}
