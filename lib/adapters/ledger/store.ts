import { sum } from '../../util/lists.ts';

export interface Key {
  pk: string;
  sk: string;
}

export interface Item extends Key {
  /** Unique to the write that made it, so a row that is deleted and made again is never taken for the old one. */
  version?: string;
  format?: number;
  data?: string | Uint8Array;
  /** When and in which run a stored report came. It is kept apart so that `data` is the same for every repeat. */
  arrival?: string;
  /** What `addToSet` has added. */
  members?: Set<string>;
  /** Seconds since 1970, after which the table may delete it. */
  expiresAt?: number;
}

export interface Reading {
  /** The answer may lack the writes of about the last second. DynamoDB charges half for such a read. */
  mayLag?: boolean;
}

export interface Range extends Reading {
  prefix?: string;
  /** Descends from this sort key. */
  downFrom?: string;
  /** Ascends from this sort key. */
  upFrom?: string;
  /** Ascends from the sort key that follows this one. */
  after?: string;
  limit?: number;
  /** Stops once the items hold this much, or up to a megabyte more. */
  bytes?: number;
}

export const bytesOf = (items: Item[]): number => sum(items, ({ data }) => data?.length ?? 0);

export const PAGE = { limit: 1000, bytes: 4_000_000 };

/** For reading rows by their keys: how many at a time, and how much is enough. */
export const BY_KEY = { limit: 100, bytes: 8_000_000 };

/** As much of a partition as is safe to hold at once. `next` is set where more may follow. */
export async function pageOf(
  store: Store,
  pk: string,
  range: Pick<Range, 'prefix' | 'after'>,
): Promise<{ items: Item[]; next?: string }> {
  const items = await store.query(pk, { ...PAGE, ...range });
  const isFull = items.length === PAGE.limit || bytesOf(items) >= PAGE.bytes;
  return { items, next: isFull ? items.at(-1)?.sk : undefined };
}

/** The few things that the ledger asks of DynamoDB. Writes answer false where their condition fails. */
export interface Store {
  get(key: Key, reading?: Reading): Promise<Item | undefined>;
  /** In any order, without those that are absent. */
  getMany(keys: Key[], reading?: Reading): Promise<Item[]>;
  query(pk: string, range?: Range): Promise<Item[]>;
  /** Writes if the stored item has the `expected` version. Undefined expects none, so it also replaces a foreign item. */
  put(item: Item & { version: string }, expected: string | undefined): Promise<boolean>;
  delete(key: Key, expected: string | undefined): Promise<boolean>;
  /** Adds to a set unless it holds `limit` others. */
  addToSet(key: Key, member: string, limit: number, expiresAt: number): Promise<boolean>;
}
