import { placeOf } from '../../core/evidence/receipts.ts';
import type { Part } from '../../core/evidence/run.ts';
import type { Commit } from '../../protocol/requests.ts';
import type { Ledger, StoredRun } from '../../service/ledger.ts';
import { chunksOf, groupBy, sum } from '../../util/lists.ts';
import { once } from '../../util/once.ts';
import { shortHash } from '../../util/text.ts';
import { type Blob, blobOf, keysOf, parseBlob, writeBlob } from './blobs.ts';
import { parsePart, runKey, streamKey } from './parts.ts';
import type { Backing } from './rows.ts';
import { bytesOf, type Contents, contentsOf, failingIn, keepingOnly, speaksOf, withoutLists } from './run-index.ts';
import { type Item, pageOf } from './store.ts';

/** A run of so few items is read whole, and has no index. */
const FEW_ITEMS = 2;
const PARTS_READ_AT_ONCE = 25;
/** What one read holds. Where its files have more failures, they share the room evenly. */
export const READ_BYTES = { failures: 16_000_000, skipped: 32_000_000 };

interface Index {
  /** Every part names its commit with all its ancestors, so each commit is kept once. */
  commits: Commit[];
  entries: (Contents & { blob: Blob; head: Part; commit: number })[];
}

interface Address {
  pk: string;
  prefix: string;
}

const byBlob = (items: Item[]) => groupBy(items, (item) => blobOf(item).name);

const namesIn = (contents: () => Contents[]): Pick<StoredRun, 'failing' | 'passed'> => ({
  failing: once(() => failingIn(contents())),
  passed: once(() => new Set(contents().flatMap(({ passed }) => passed))),
});

function wholeRun(backing: Backing, items: Item[]): StoredRun {
  const parts = [...byBlob(items).values()].flatMap((chunks) => parsePart(backing, chunks) ?? []);
  return { parts, read: async () => parts, ...namesIn(() => parts.map(({ report }) => contentsOf(report))) };
}

/** Failures are left out from the end of this order. It is the same in every run, so a file's fingerprint is too. */
function keptFirst(one: Part, other: Part): number {
  const [a, b] = [placeOf(one.report), placeOf(other.report)];
  return b.attempt - a.attempt || a.shard - b.shard || a.page - b.page;
}

const passingNothing = ({ report, ...arrival }: Part): Part => ({
  ...arrival,
  report: { ...report, partial: true, passed: [], skipped: [] },
});

function indexedRun(backing: Backing, { pk }: Address, { commits, entries }: Index): StoredRun {
  const heads = new Map(
    entries.map((entry) => [entry, { ...entry.head, report: { ...entry.head.report, commit: commits[entry.commit] } }]),
  );

  async function read(keys: string[]): Promise<Part[]> {
    const topics = new Set(keys);
    const wanted = entries.filter((entry) => speaksOf(entry, topics)).sort((a, b) => keptFirst(a.head, b.head));
    const sizes = [...failingIn(wanted)].filter(([key]) => topics.has(key)).map(([, bytes]) => bytes);
    const fits = sum(sizes, (bytes) => bytes) <= READ_BYTES.failures;
    const cut = keepingOnly(topics, fits ? undefined : READ_BYTES.failures / sizes.length);

    const parts = new Map<unknown, Part>(heads);
    let roomForSkipped = READ_BYTES.skipped;
    for (const batch of chunksOf(wanted, PARTS_READ_AT_ONCE)) {
      const found = byBlob(await backing.store.getMany(batch.flatMap(({ blob }) => keysOf(pk, blob))));
      for (const entry of batch) {
        await backing.giveWay?.();
        const part = parsePart(backing, found.get(entry.blob.name) ?? []);
        // A part that is lost must not look like one in which everything passed.
        const kept = part ? cut(part) : passingNothing(entry.head);
        roomForSkipped -= sum(kept.report.skipped, bytesOf);
        parts.set(entry, roomForSkipped >= 0 ? kept : passingNothing(kept));
      }
    }
    if (roomForSkipped >= 0) return [...parts.values()];
    backing.log.warn('A run has too many skipped tests to tell what it has passed', { pk });
    return [...parts.values()].map(passingNothing);
  }
  return { parts: [...heads.values()], read, ...namesIn(() => entries) };
}

/** The chunks of each of a run's parts in turn. */
async function* eachPart({ store }: Backing, { pk, prefix }: Address): AsyncGenerator<Item[]> {
  let unfinished: Item[] = [];
  let after: string | undefined;
  do {
    const { items, next } = await pageOf(store, pk, { prefix, after });
    const blobs = [...byBlob([...unfinished, ...items]).values()];
    unfinished = (next && blobs.pop()) || [];
    yield* blobs;
    after = next;
  } while (after);
}

const indexKey = ({ pk, prefix }: Address) => `index#${pk}#${prefix}`;

/** Reads every part, one at a time. An index is named by how many it has seen, so the fullest sorts last. */
async function buildIndex(backing: Backing, address: Address): Promise<Index> {
  const index: Index = { commits: [], entries: [] };
  const commits = new Map<string, number>();
  let expiresAt = Number.MAX_SAFE_INTEGER;
  for await (const chunks of eachPart(backing, address)) {
    await backing.giveWay?.();
    const [first] = chunks;
    const part = parsePart(backing, chunks);
    if (!first || !part) continue;
    const { commit, ...report } = part.report;
    const named = JSON.stringify(commit ?? null);
    if (commit && !commits.has(named)) commits.set(named, index.commits.push(commit) - 1);
    const head = withoutLists({ ...part, report });
    index.entries.push({ ...contentsOf(report), blob: blobOf(first), head, commit: commits.get(named) ?? -1 });
    expiresAt = Math.min(expiresAt, first.expiresAt ?? expiresAt);
  }
  const json = JSON.stringify(index);
  const name = `${String(index.entries.length).padStart(6, '0')}#${shortHash(json)}`;
  await writeBlob(backing, { pk: indexKey(address), name }, json, { expiresAt });
  return index;
}

async function readIndex(backing: Backing, last: Item): Promise<Index | undefined> {
  const others = keysOf(last.pk, blobOf(last)).filter(({ sk }) => sk !== last.sk);
  return parseBlob(backing, [last, ...(await backing.store.getMany(others))], (json) => JSON.parse(json));
}

export function runsIn(backing: Backing): Ledger['openRun'] {
  // Each piece of a run and each page of a branch opens the same index, and an index never changes under its name.
  let latest: { key: string; run: StoredRun } | undefined;

  async function byStoredIndex(address: Address): Promise<StoredRun | undefined> {
    const [last] = await backing.store.query(indexKey(address), { downFrom: '~', limit: 1 });
    if (!last) return undefined;
    const key = `${last.pk} ${last.sk}`;
    if (latest?.key === key) return latest.run;
    const index = await readIndex(backing, last);
    latest = index && { key, run: indexedRun(backing, address, index) };
    return latest?.run;
  }

  return async (stream, run, { fresh = false } = {}) => {
    const address = { pk: runKey(stream.project, run), prefix: streamKey(stream) };
    const items = await backing.store.query(address.pk, { prefix: address.prefix, limit: FEW_ITEMS + 1 });
    if (items.length <= FEW_ITEMS) return wholeRun(backing, items);
    const stored = fresh ? undefined : await byStoredIndex(address);
    return stored ?? indexedRun(backing, address, await buildIndex(backing, address));
  };
}
