import { describe } from 'vitest';
import { memoryStore } from '../support/memory-store.ts';
import { useDynalite } from '../support/story.ts';
import { ledgerContract } from './contract.ts';

describe('the ledger on dynalite', () => ledgerContract(useDynalite()));
describe("the ledger on the simulation's store", () => ledgerContract(memoryStore));
