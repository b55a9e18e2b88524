import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { levelStore } from '../../functions/local/level-store.ts';
import { dynamoStore } from '../../lib/adapters/ledger/dynamo-store.ts';
import { openDatabase } from '../support/dynalite-server.ts';
import { sandbox } from '../support/sandbox.ts';

it('opens the folder that an earlier release wrote through dynalite', async () => {
  const folder = path.join(sandbox().dir, 'ledger');
  const items = [
    { pk: 'file#acme/wéb', sk: 'a', version: 'v1', format: 3, data: '{"path":"é.ts"}' },
    { pk: 'file#acme/wéb', sk: 'a#1', version: 'v2', data: Buffer.from([0, 255]), arrival: '', expiresAt: 1800000000 },
  ];
  const minute = { pk: 'rate#1', sk: 'minute' };
  const database = await openDatabase(folder);
  const earlier = dynamoStore(database.client, database.table);
  for (const item of items) await earlier.put(item, undefined);
  await earlier.addToSet(minute, 'run', 1, 1);
  await database.close();

  const store = await levelStore(folder, console);
  onTestFinished(store.close);
  expect(await store.query('file#acme/wéb')).toEqual(items);
  expect([await store.addToSet(minute, 'other', 1, 1), await store.addToSet(minute, 'run', 1, 1)]).toEqual([
    false,
    true,
  ]);
  expect(await store.put({ ...items[0], version: 'v3' }, 'v1')).toBe(true);
});

it('deletes what has expired, and nothing else', async () => {
  const store = await levelStore(path.join(sandbox().dir, 'ledger'), console);
  onTestFinished(store.close);
  const expiries = [undefined, 99, 101];
  const items = Array.from({ length: 1200 }, (_, n) => ({
    pk: 'p',
    sk: `${n}`,
    version: 'v',
    data: n < 30 ? 'x'.repeat(300_000) : '',
    expiresAt: expiries[n % 3],
  }));
  await Promise.all(items.map((item) => store.put(item, undefined)));
  await store.expire(100_000);
  const left = await store.query('p');
  expect([left.length, new Set(left.map(({ expiresAt }) => expiresAt))]).toEqual([800, new Set([undefined, 101])]);
});
