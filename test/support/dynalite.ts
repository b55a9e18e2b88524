import { afterAll, beforeAll } from 'vitest';
import { dynamoStore } from '../../lib/adapters/ledger/dynamo-store.ts';
import { openDatabase } from './dynalite-server.ts';

/** One dynalite for the test file. Returns a function that gives its store. */
export function useDynalite() {
  let database;
  beforeAll(async () => {
    database = await openDatabase();
  });
  afterAll(() => database.close());
  return () => dynamoStore(database.client, database.table);
}
