import pMap from 'p-map';
import { taskSchema } from '../../../core/task/task.ts';
import type { Backing } from '../rows.ts';
import type { Item, Key, Store } from '../store.ts';
import { debtOfFile, taskOfFile } from './file-row.ts';

const SPLITS_AT_ONCE = 16;
const FORMATS = { whole: 1, frozen: 2, split: 3 };

/** Undefined where the row is of a later format, holds no work, or cannot be read, which its reader then reports. */
function halvesOf({ pk, sk, format = 1, data }: Item) {
  if (!pk.startsWith('file#') || format >= FORMATS.split) return undefined;
  try {
    const row = JSON.parse(String(data));
    const task = taskOfFile(row, sk);
    return task && { task: taskSchema.parse(task), debt: debtOfFile(row, sk) };
  } catch {
    return undefined;
  }
}

/**
 * A store on which a format 1 file's task gets a row of its own as soon as either is read, so a deploy needs no pause.
 *
 * The file's row is first frozen under a format that the earlier release refuses, since one of its processes may still
 * be running. Then the task is written, and then the debt. Whoever reads a frozen row finishes the job.
 */
export function splittingFiles({ store, newId }: Backing): Store {
  async function split(stored: Item | undefined): Promise<Item | undefined> {
    const halves = stored && halvesOf(stored);
    if (!halves) return stored;
    const { pk, sk, version } = stored;
    const put = (key: Key, format: number, data: Item['data'], expected?: string) =>
      store.put({ ...key, format, data, version: newId() }, expected);
    if (stored.format === FORMATS.frozen) {
      await put({ pk: pk.replace('file#', 'task#'), sk }, 1, JSON.stringify(halves.task));
      await put({ pk, sk }, FORMATS.split, JSON.stringify(halves.debt), version);
    } else {
      await put({ pk, sk }, FORMATS.frozen, stored.data, version);
    }
    return split(await store.get({ pk, sk }));
  }

  async function splitAll(items: Item[]): Promise<Item[]> {
    if (!items.some(halvesOf)) return items;
    return (await pMap(items, split, { concurrency: SPLITS_AT_ONCE })).filter((item) => item !== undefined);
  }

  /** The tasks among `keys` that were not found because they were still on their files' rows. */
  async function tasksSplitOff(keys: Key[], found: Item[]): Promise<Item[]> {
    const have = new Set(found.map(({ sk }) => sk));
    const missing = keys.filter(({ pk, sk }) => pk.startsWith('task#') && !have.has(sk));
    if (missing.length === 0) return [];
    const files = await splitAll(
      await store.getMany(missing.map(({ pk, sk }) => ({ pk: pk.replace('task#', 'file#'), sk }))),
    );
    return files.length > 0 ? store.getMany(missing) : [];
  }

  return {
    ...store,
    get: async (key, reading) => (await split(await store.get(key, reading))) ?? (await tasksSplitOff([key], []))[0],
    async getMany(keys, reading) {
      const found = await splitAll(await store.getMany(keys, reading));
      return [...found, ...(await tasksSplitOff(keys, found))];
    },
    query: async (pk, range) => splitAll(await store.query(pk, range)),
  };
}
