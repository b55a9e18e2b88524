import { hash } from 'node:crypto';
import { bytesOf, type Item, type Key, type Range, type Store } from '../../lib/adapters/ledger/store.ts';
import type { Log } from '../../lib/service/ports.ts';
import { DurableLevel } from './durable-level.ts';

export interface LevelStore extends Store {
  /** Deletes what has outlived its `expiresAt`, as DynamoDB does by itself. */
  expire(now: number): Promise<void>;
  close(): Promise<void>;
}

// Keys and values are laid out as the DynamoDB emulator dynalite does, since earlier releases kept their data in that.
type Attribute = { S?: string; N?: string; B?: string; SS?: string[] };
type Stored = Record<string, Attribute | undefined>;

const TABLE = 'item-master-debt~';
/** Sorts after every character that follows `TABLE` in a key. */
const END = '~';

const hex = (text: string): string => Buffer.from(text).toString('hex');
const partitionOf = (pk: string): string => `${TABLE}${hash('md5', `Outliers${pk}`).slice(0, 6)}/${hex(pk)}/`;
const keyOf = ({ pk, sk }: Key): string => `${partitionOf(pk)}${hex(sk)}/`;

function attributeOf(value: string | number | Uint8Array | undefined): Attribute | undefined {
  if (typeof value === 'string') return { S: value };
  if (typeof value === 'number') return { N: String(value) };
  return value && { B: Buffer.from(value).toString('base64') };
}

function plain({ S, N, B, SS }: Attribute = {}) {
  if (N !== undefined) return Number(N);
  if (B !== undefined) return Buffer.from(B, 'base64');
  return SS ? new Set(SS) : S;
}

const storedOf = (item: Item): Stored =>
  Object.fromEntries(Object.entries(item).map(([name, value]) => [name, attributeOf(value)]));

const itemOf = (stored: Stored): Item =>
  Object.fromEntries(Object.entries(stored).map(([name, attribute]) => [name, plain(attribute)])) as unknown as Item;

function boundsOf(pk: string, { prefix = '', downFrom, upFrom, after, limit }: Range) {
  const start = partitionOf(pk) + hex(prefix);
  return {
    ...(after ? { gt: keyOf({ pk, sk: after }) } : { gte: upFrom ? keyOf({ pk, sk: upFrom }) : start }),
    lte: downFrom ? keyOf({ pk, sk: downFrom }) : start + END,
    reverse: Boolean(downFrom),
    limit,
    highWaterMarkBytes: 256 * 1024,
  };
}

async function itemsOf(values: AsyncIterable<Stored>, mostBytes = Number.POSITIVE_INFINITY): Promise<Item[]> {
  const items: Item[] = [];
  let bytes = 0;
  for await (const stored of values) {
    const item = itemOf(stored);
    items.push(item);
    bytes += bytesOf([item]);
    if (bytes >= mostBytes) break;
  }
  return items;
}

const EXPIRED_AT_ONCE = { items: 500, bytes: 4_000_000 };

/** The ledger's store for `serve`, in `folder`. */
export async function levelStore(folder: string, log: Log): Promise<LevelStore> {
  const level = await DurableLevel.open<Stored>(folder, log);

  async function getMany(keys: Key[]): Promise<Item[]> {
    const found = await level.read((db) => db.getMany(keys.map(keyOf)));
    return found.flatMap((stored) => (stored ? itemOf(stored) : []));
  }

  return {
    get: async (key) => (await getMany([key]))[0],
    getMany,
    query: (pk, range = {}) => level.read((db) => itemsOf(db.values(boundsOf(pk, range)), range.bytes)),

    put: (item, expected) =>
      level.write(keyOf(item), (stored) => [expected, item.version].includes(stored?.version?.S) && storedOf(item)),

    delete: (key, expected) =>
      level.write(keyOf(key), (stored) => (stored?.version?.S === expected ? undefined : false)),

    addToSet: (key, member, limit, expiresAt) =>
      level.write(keyOf(key), (stored) => {
        const members = stored?.members?.SS ?? [];
        if (members.includes(member)) return stored;
        return members.length < limit && { ...storedOf({ ...key, expiresAt }), members: { SS: [...members, member] } };
      }),

    async expire(now) {
      const hasExpired = (stored?: Stored) => Number(stored?.expiresAt?.N) < now / 1000;
      for (let after: string | undefined = TABLE; after; ) {
        const range = { gt: after, lt: TABLE + END, highWaterMarkBytes: EXPIRED_AT_ONCE.bytes };
        const entries: [string, Stored][] = await level.read((db) => {
          const iterator = db.iterator(range);
          return iterator.nextv(EXPIRED_AT_ONCE.items).finally(() => iterator.close());
        });
        const expired = entries.filter(([, stored]) => hasExpired(stored));
        await Promise.all(
          expired.map(([key]) => level.write(key, (stored) => (hasExpired(stored) ? undefined : false))),
        );
        after = entries.at(-1)?.[0];
      }
    },

    close: () => level.close(),
  };
}
