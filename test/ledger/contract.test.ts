import { describe } from 'vitest';
import { useDynalite } from '../support/dynalite.ts';
import { memoryStore } from '../support/memory-store.ts';
import { ledgerContract } from './contract.ts';

describe('the ledger on dynalite', () => ledgerContract(useDynalite()));
describe("the ledger on the simulation's store", () => ledgerContract(memoryStore));
