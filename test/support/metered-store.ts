import { dynamoStore } from '../../lib/adapters/ledger/dynamo-store.ts';
import { openDatabase } from './dynalite-server.ts';

const READS = /^(GetItem|BatchGetItem|Query|Scan)/;

/** A store on dynalite that counts its requests, and the capacity units that dynalite says they took. */
export async function meteredStore() {
  const database = await openDatabase();
  let meter;
  const count = (next, context) => async (args) => {
    const result = await next({ ...args, input: { ...args.input, ReturnConsumedCapacity: 'TOTAL' } }).catch(
      (error) => ({ error }),
    );
    // A write whose condition fails is billed too.
    const units = [result.output?.ConsumedCapacity ?? { CapacityUnits: 1 }]
      .flat()
      .reduce((sum, one) => sum + one.CapacityUnits, 0);
    if (meter) {
      const reads = READS.test(context.commandName);
      meter.requests++;
      meter.writes += Number(!reads);
      meter.scans += Number(context.commandName.startsWith('Scan'));
      meter[reads ? 'readUnits' : 'writeUnits'] += units;
    }
    if (result.error) throw result.error;
    return result;
  };
  database.client.middlewareStack.add(count, { step: 'initialize' });

  async function metered(work) {
    meter = { requests: 0, writes: 0, scans: 0, readUnits: 0, writeUnits: 0 };
    await work();
    const result = meter;
    meter = undefined;
    return result;
  }
  return { store: dynamoStore(database.client, database.table), metered, close: database.close };
}
