import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { ledgerOn, randomId } from '../../lib/adapters/ledger/index.ts';
import { UNUSED_CAPACITY } from '../../lib/core/capacity/capacity.ts';
import { fileKey } from '../../lib/core/debt/debt.ts';
import { reportSchema } from '../../lib/protocol/requests.ts';

const log = { info() {}, warn() {}, error() {}, count() {} };
const times = (count, work) => Promise.all(Array.from({ length: count }, (_, index) => work(index)));

/** What the ledger needs of any store. Every test uses keys of its own, so they can share one table. */
export function ledgerContract(storeOf) {
  const open = () => {
    const store = storeOf();
    const ledger = ledgerOn({ store, log, now: Date.now, newId: randomId, jitter: (ms) => sleep(Math.random() * ms) });
    const name = randomId();
    return { store, ledger, name, key: { pk: name, sk: 'row' } };
  };

  it('writes only over the version that was read', async () => {
    const { store, key } = open();
    expect(await store.put({ ...key, version: 'a' }, 'never-written')).toBe(false);
    expect(await store.put({ ...key, version: 'a' }, undefined)).toBe(true);
    expect(await store.put({ ...key, version: 'b' }, undefined)).toBe(false);
    expect(await store.put({ ...key, version: 'b' }, 'a')).toBe(true);
    expect(await store.put({ ...key, version: 'c' }, 'a')).toBe(false);
    expect((await store.get(key)).version).toBe('b');
  });

  it('accepts the repeat of a write whose answer was lost', async () => {
    const { store, key } = open();
    await store.put({ ...key, version: 'a' }, undefined);
    expect(await store.put({ ...key, version: 'a' }, undefined)).toBe(true);
  });

  it('deletes only the version that was read', async () => {
    const { store, key } = open();
    await store.put({ ...key, version: 'a' }, undefined);
    expect(await store.delete(key, 'b')).toBe(false);
    expect(await store.delete(key, undefined)).toBe(false);
    expect(await store.delete(key, 'a')).toBe(true);
    expect(await store.get(key)).toBeUndefined();
  });

  it('gives three slots to three of fifty racers', async () => {
    const { ledger, name } = open();
    const take =
      (id) =>
      (capacity = UNUSED_CAPACITY) =>
        Object.keys(capacity.reservations).length < 3
          ? {
              ...capacity,
              reservations: { ...capacity.reservations, [id]: { kind: 'slot', task: 't', at: 0, usd: 2, causes: [] } },
            }
          : capacity;
    const updates = await times(50, (index) => ledger.capacity.update(name, take(index)));
    expect(updates.filter((update) => update.changed)).toHaveLength(3);
    expect(Object.keys((await ledger.capacity.get(name)).value.reservations)).toHaveLength(3);
  });

  it('loses no update under contention', async () => {
    const { ledger, name } = open();
    const addOne = (capacity = UNUSED_CAPACITY) => ({
      ...capacity,
      spentByDay: { day: (capacity.spentByDay.day ?? 0) + 1 },
    });
    await times(12, () => ledger.capacity.update(name, addOne));
    expect((await ledger.capacity.get(name)).value.spentByDay.day).toBe(12);
  });

  it('admits up to the limit, and a member again for free', async () => {
    const { ledger, name } = open();
    const admitted = await times(20, (index) => ledger.admit(name, `run ${index}`, 3));
    expect(admitted.filter(Boolean)).toHaveLength(3);
    expect(await ledger.admit(name, `run ${admitted.indexOf(true)}`, 3)).toBe(true);
    expect(await ledger.admit(`${name}-stopped`, 'run', 0)).toBe(false);
  });

  it('reads past a page, and past a batch', async () => {
    const { store, name } = open();
    const keys = Array.from({ length: 120 }, (_, index) => ({ pk: name, sk: `k${index}` }));
    for (const key of keys) await store.put({ ...key, version: 'a', data: 'x'.repeat(15_000) }, undefined);
    expect(await store.query(name)).toHaveLength(120);
    expect(await store.getMany([...keys, { pk: name, sk: 'absent' }])).toHaveLength(120);
    expect(await store.getMany([])).toEqual([]);
    expect((await store.query(name, { after: 'k1', limit: 2 })).map(({ sk }) => sk)).toEqual(['k10', 'k100']);
    expect((await store.query(name, { bytes: 20_000 })).length).toBeLessThan(120);
  });

  it('gives rows in the order of their keys, however many batches they take', async () => {
    const { ledger, name } = open();
    const keys = Array.from({ length: 130 }, (_, index) => `${name}-${index % 110}`);
    await ledger.capacity.update(keys[10], () => UNUSED_CAPACITY);
    for (const read of ['getMany', 'peek']) {
      const rows = await ledger.capacity[read](keys);
      expect(rows.map(({ key }) => key)).toEqual(keys);
      expect(rows.flatMap(({ value }, index) => (value ? index : []))).toEqual([10, 120]);
    }
  });

  it('marks a row that it cannot read, and replaces it', async () => {
    const { store, ledger, name } = open();
    await store.put({ pk: 'books', sk: name, version: 7, data: '{"paused":"perhaps"}' }, undefined);
    expect((await ledger.capacity.get(name)).unreadable).toBe(true);
    await ledger.capacity.update(name, () => UNUSED_CAPACITY);
    expect((await ledger.capacity.get(name)).value).toEqual(UNUSED_CAPACITY);
  });

  it('refuses a row from a later release instead of replacing it', async () => {
    const { store, ledger, name } = open();
    await store.put({ pk: 'books', sk: name, version: 'a', format: 99, data: '{}' }, undefined);
    await expect(ledger.capacity.update(name, () => UNUSED_CAPACITY)).rejects.toThrow(/later release/);
  });

  it('stores a report whole, even one larger than an item, and keeps its first arrival', async () => {
    const { ledger, name } = open();
    const stream = { project: name, check: 'unit', onBranch: false };
    const failures = [{ kind: 'test', file: 'é.ts', message: randomBytes(600_000).toString('base64') }];
    const part = { run: 'r1', time: 5, at: 10, report: reportSchema.parse({ v: 1, failures }) };
    expect(await ledger.knowsRun(name, 'r1')).toBe(false);
    await ledger.addPart(stream, part);
    await ledger.addPart(stream, { ...part, at: 20 });
    expect(await (await ledger.openRun(stream, 'r1')).read([fileKey('é.ts')])).toEqual([part]);
    expect((await ledger.openRun({ ...stream, onBranch: true }, 'r1')).parts).toEqual([]);
    expect(await ledger.knowsRun(name, 'r1')).toBe(true);
  });

  it('lists history downwards and upwards from a commit time', async () => {
    const { ledger, name } = open();
    for (const [run, time, at] of [
      ['a', 9, 1],
      ['b', 10, 2],
      ['c', 10, 3],
      ['d', 11, 4],
    ]) {
      await ledger.addToHistory(name, 'unit', { run, time, at });
    }
    expect((await ledger.history(name, 'unit', 10, 2)).map((ref) => ref.run)).toEqual(['c', 'b']);
    await ledger.addToHistory(name, 'unit', { run: 'between', time: 10.001, at: 0 });
    expect((await ledger.historyAfter(name, 'unit', 10, 2)).map((ref) => ref.run)).toEqual(['between', 'd']);
    expect(await ledger.history(name, 'unit', 8, 2)).toEqual([]);
  });
}
