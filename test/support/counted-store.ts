import { memoryStore } from './memory-store.ts';

/** A store in memory that counts the items read and written. `fails(item)` can break a write. */
export function countedStore() {
  const store = memoryStore();
  const counts = { reads: 0, writes: 0 };
  const reading =
    (read) =>
    async (...args) => {
      const found = await read(...args);
      counts.reads += Math.max(1, [found].flat().length);
      return found;
    };
  const writing =
    (write) =>
    async (item, ...args) => {
      if (counted.fails?.(item)) throw new Error('The process died.');
      counts.writes++;
      return write(item, ...args);
    };
  const counted = {
    ...store,
    get: reading(store.get),
    getMany: reading(store.getMany),
    query: reading(store.query),
    put: writing(store.put),
    delete: writing(store.delete),
    addToSet: writing(store.addToSet),
    async during(work) {
      Object.assign(counts, { reads: 0, writes: 0 });
      await work();
      return { ...counts };
    },
  };
  return counted;
}
