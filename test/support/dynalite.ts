import { afterAll, beforeAll } from 'vitest';
import { openDatabase } from '../../functions/local/database.ts';
import { dynamoStore } from '../../lib/adapters/ledger/dynamo-store.ts';

/** One dynalite for the test file. Returns a function that gives its store. */
export function useDynalite() {
  let database;
  beforeAll(async () => {
    database = await openDatabase();
  });
  afterAll(() => database.close());
  return () => dynamoStore(database.client, database.table);
}
