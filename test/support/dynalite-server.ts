import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { Agent } from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { CreateTableCommand, DescribeTableCommand, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import dynalite from 'dynalite';
import { TABLE_SHAPE } from '../../lib/adapters/ledger/dynamo-store.ts';

export interface Database {
  client: DynamoDBClient;
  table: string;
  close(): Promise<void>;
}

const TableName = 'master-debt';

/** Dynalite wants these headers and checks no signature, so computing one would only cost time. */
const UNSIGNED = {
  authorization: 'AWS4-HMAC-SHA256 Credential=local,SignedHeaders=host,Signature=none',
  'x-amz-date': 'none',
};

async function ensureTable(client: DynamoDBClient): Promise<void> {
  await client.send(new CreateTableCommand({ TableName, ...TABLE_SHAPE })).catch((error: Error) => {
    if (error.name !== 'ResourceInUseException') throw error;
  });
  for (let tries = 0; tries < 500; tries++, await sleep(10)) {
    const { Table } = await client.send(new DescribeTableCommand({ TableName }));
    if (Table?.TableStatus === 'ACTIVE') return;
  }
  throw new Error('The ledger table did not become active');
}

/** Runs dynalite on `folder`, or in memory. It listens on a socket in a private folder, out of other users' reach. */
export async function openDatabase(folder?: string): Promise<Database> {
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const socketFolder = await mkdtemp(path.join(tmpdir(), 'md-db-'));
  const socketPath = path.join(socketFolder, 's');
  const server = dynalite({ path: folder, createTableMs: 0 });
  server.keepAliveTimeout = 0;
  await once(server.listen(socketPath), 'listening');

  const client = new DynamoDBClient({
    endpoint: 'http://127.0.0.1',
    region: 'local',
    credentials: { accessKeyId: 'local', secretAccessKey: 'local' },
    // Each of these would otherwise be looked up in the user's AWS settings, or at the instance metadata address.
    defaultsMode: 'standard',
    useFipsEndpoint: false,
    useDualstackEndpoint: false,
    signer: { sign: async (request) => Object.assign(request, { headers: { ...request.headers, ...UNSIGNED } }) },
    requestHandler: { httpAgent: new Agent({ keepAlive: true, maxSockets: 64, ...{ socketPath } }) },
  });
  await ensureTable(client);

  return {
    client,
    table: TableName,

    async close() {
      client.destroy();
      await promisify(server.close.bind(server))();
      await rm(socketFolder, { recursive: true, force: true });
    },
  };
}
