import { CreateTableCommand, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { afterAll, beforeAll, describe } from 'vitest';
import { dynamoStore, TABLE_SHAPE } from '../../../lib/adapters/ledger/dynamo-store.ts';
import { ledgerContract } from '../../ledger/contract.ts';
import { startMoto } from '../../support/aws/moto.ts';

let moto;
let client;

beforeAll(async () => {
  moto = await startMoto();
  client = new DynamoDBClient(moto.config);
  await client.send(new CreateTableCommand({ TableName: 'ledger', ...TABLE_SHAPE }));
});

afterAll(() => moto?.stop());

describe('the ledger on moto', () => ledgerContract(() => dynamoStore(client, 'ledger')));
