import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe } from 'vitest';
import { levelStore } from '../../functions/local/level-store.ts';
import { useDynalite } from '../support/dynalite.ts';
import { memoryStore } from '../support/memory-store.ts';
import { ledgerContract } from './contract.ts';

describe('the ledger on dynalite', () => ledgerContract(useDynalite()));
describe('the ledger of `serve`', () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'master-debt-test-'));
  let store;
  beforeAll(async () => {
    store = await levelStore(folder, console);
  });
  afterAll(() => store.close().then(() => fs.rmSync(folder, { recursive: true })));
  ledgerContract(() => store);
});
describe("the ledger on the simulation's store", () => ledgerContract(memoryStore));
