import type * as z from 'zod';
import type { Service } from '../../service/context.ts';
import type { Row, Rows } from '../../service/ledger.ts';
import type { Log } from '../../service/ports.ts';
import { messageOf } from '../../util/errors.ts';
import { chunksOf } from '../../util/lists.ts';
import { BY_KEY, bytesOf, type Item, pageOf, type Reading, type Store } from './store.ts';

/** How one kind of row is stored. */
export interface Kind<T> {
  schema: z.ZodType<T>;
  /**
   * Each turns the data of one format into that of the next, starting from format 1. A new field or a new value of an
   * enum needs one too, if only `unchanged`: without the higher number, an earlier release would drop the field.
   */
  upgrades: ((data: never, key: string) => unknown)[];
  /** When the table may delete the row, in seconds since 1970. */
  expiryOf?(value: T): number | undefined;
  /** Called before a write, and again after it in case it was slow. `value` is the new one, or the one deleted. */
  onChange?(key: string, value: T | undefined): Promise<void>;
}

export const unchanged = (data: unknown): unknown => data;

export const formatOf = ({ upgrades }: Pick<Kind<unknown>, 'upgrades'>): number => upgrades.length + 1;

const TRIES = 60;
const DECODED_AT_ONCE = 50;
const LARGE_ROWS_AT_ONCE = 25;
const SMALL_ROW_BYTES = 20_000;

export interface Backing {
  store: Store;
  log: Log;
  now(): number;
  newId(): string;
  /** Waits for a random time up to `mostMs`, so that racers spread out. */
  jitter(mostMs: number): Promise<void>;
  giveWay?: Service['giveWay'];
}

/** A rolled-back service must stop at a newer row, not replace it as a bad one. */
export function assertKnownFormat({ format, pk }: Item, known: number): void {
  if (typeof format === 'number' && format > known) {
    throw new Error(`The ledger's ${pk} rows have format ${format}, from a later release. Upgrade master-debt.`);
  }
}

/** Checks a stored row, and upgrades it as it is read. It is only written in the new format when it next changes. */
export function decoded<T>(log: Log, kind: Kind<T>, item: Item): Row<T> {
  const { pk, sk: key, format = 1 } = item;
  assertKnownFormat(item, formatOf(kind));
  const version = typeof item.version === 'string' ? item.version : undefined;
  try {
    const stored: unknown = JSON.parse(String(item.data));
    const data = kind.upgrades.slice(format - 1).reduce((older, upgrade) => upgrade(older as never, key), stored);
    return { key, version, value: kind.schema.parse(data) };
  } catch (error) {
    log.warn('A ledger row cannot be read', { pk, sk: key, cause: messageOf(error).slice(0, 500) });
    return { key, version, unreadable: true };
  }
}

export function rowsOf<T>({ store, log, newId, jitter, giveWay }: Backing, pk: string, kind: Kind<T>): Rows<T> {
  const decode = (key: string, item: Item | undefined): Row<T> => (item ? decoded(log, kind, item) : { key });

  async function save({ key, version: expected }: Row<T>, value: T | undefined): Promise<Row<T> | undefined> {
    if (value === undefined) return (await store.delete({ pk, sk: key }, expected)) ? { key } : undefined;
    const version = newId();
    const item = {
      pk,
      sk: key,
      version,
      format: formatOf(kind),
      data: JSON.stringify(value),
      expiresAt: kind.expiryOf?.(value),
    };
    return (await store.put(item, expected)) ? { key, version, value } : undefined;
  }

  async function decodeAll(items: Item[]): Promise<Row<T>[]> {
    const rows: Row<T>[] = [];
    for (const some of chunksOf(items, DECODED_AT_ONCE)) {
      await giveWay?.();
      rows.push(...some.map((item) => decoded(log, kind, item)));
    }
    return rows;
  }

  const get = async (key: string) => decode(key, await store.get({ pk, sk: key }));

  /** Reads in batches, since a row takes several times its size until it is decoded. Stops once it has `mostBytes`. */
  async function load(keys: string[], reading?: Reading, mostBytes = Number.POSITIVE_INFINITY): Promise<Row<T>[]> {
    const rows: Row<T>[] = [];
    let bytes = 0;
    while (rows.length < keys.length && bytes < mostBytes) {
      const areSmall = rows.length > 0 && bytes / rows.length < SMALL_ROW_BYTES;
      const size = areSmall ? BY_KEY.limit : Math.min(BY_KEY.limit, LARGE_ROWS_AT_ONCE);
      const batch = keys.slice(rows.length, rows.length + size);
      const items = await store.getMany(
        [...new Set(batch)].map((sk) => ({ pk, sk })),
        reading,
      );
      const byKey = new Map((await decodeAll(items)).map((row) => [row.key, row]));
      rows.push(...batch.map((key) => byKey.get(key) ?? { key }));
      bytes += bytesOf(items);
    }
    return rows;
  }

  return {
    get,
    getMany: (keys) => load(keys),
    peek: (keys) => load(keys, { mayLag: true }),
    getFirst: (keys) => load(keys, {}, BY_KEY.bytes),
    list: async () => decodeAll(await store.query(pk)),

    async page(after) {
      const { items, next } = await pageOf(store, pk, { after });
      return { rows: await decodeAll(items), next };
    },

    async update(target, decide) {
      let row = typeof target === 'string' ? await get(target) : target;
      for (let attempt = 0; attempt < TRIES; attempt++) {
        await giveWay?.();
        const before = row.value;
        const value = await decide(before, row);
        if (value === before) return { before, row, changed: false };
        const changing = () => kind.onChange?.(row.key, value ?? before);
        await changing();
        const saved = await save(row, value);
        await changing();
        if (saved) return { before, row: saved, changed: true };
        if (attempt > 0) await jitter(Math.min(400, 10 * 2 ** attempt));
        row = await get(row.key);
      }
      throw new Error(`Gave up writing ${pk} ${row.key}: others wrote first ${TRIES} times`);
    },
  };
}
