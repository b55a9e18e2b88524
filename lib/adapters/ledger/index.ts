import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { capacitySchema } from '../../core/capacity/capacity.ts';
import { fileSchema } from '../../core/debt/file.ts';
import { type Evidence, evidenceSchema, openSet } from '../../core/evidence/evidence.ts';
import { runRefSchema, toldSchema, unfinishedSchema } from '../../core/evidence/records.ts';
import { statsSchema } from '../../core/view/stats.ts';
import type { Ledger } from '../../service/ledger.ts';
import type { Log } from '../../service/ports.ts';
import { shortHash } from '../../util/text.ts';
import { dynamoStore } from './dynamo-store.ts';
import { inDays, partsIn, REPORT_DAYS } from './parts.ts';
import { type Backing, FORMAT, rowsOf } from './rows.ts';

/** Cleared evidence is kept only so that a late part of its run can undo the clearing. */
const CLEARED_DAYS = 7;

const sortable = (number: number) => String(number).padStart(15, '0');

/** The table's layout: one partition for each kind of row in each project, so that every read is a get or a query. */
export function ledgerOn(backing: Backing): Ledger {
  const { store, now, newId } = backing;
  const historyKey = (project: string, check: string) => `history#${project}#${check}`;
  const expiry = (evidence: Evidence) => (openSet(evidence) ? undefined : inDays(now(), CLEARED_DAYS));

  return {
    files: (project) => rowsOf(backing, `file#${project}`, fileSchema),
    evidence: (project, check) => rowsOf(backing, `evidence#${project}#${check}`, evidenceSchema, expiry),
    told: (project) => rowsOf(backing, `told#${project}`, toldSchema),
    newest: (project) => rowsOf(backing, `newest#${project}`, runRefSchema),
    unfinished: (project) => rowsOf(backing, `unfinished#${project}`, unfinishedSchema),
    books: rowsOf(backing, 'books', capacitySchema),
    stats: rowsOf(backing, 'stats', statsSchema),
    ...partsIn(backing),

    async addToHistory(project, check, ref) {
      const key = {
        pk: historyKey(project, check),
        sk: `${sortable(ref.time)}#${sortable(ref.at)}#${shortHash(ref.run)}`,
      };
      const item = { ...key, version: newId(), format: FORMAT, data: JSON.stringify(ref) };
      await store.put({ ...item, expiresAt: inDays(now(), REPORT_DAYS) }, undefined);
    },

    async history(project, check, upTo, most) {
      const items = await store.query(historyKey(project, check), { downFrom: `${sortable(upTo)}$`, limit: most });
      return items.map((item) => runRefSchema.parse(JSON.parse(String(item.data))));
    },

    admit: (bucket, member, limit) =>
      store.addToSet({ pk: `rate#${bucket}`, sk: 'minute' }, shortHash(member), limit, inDays(now(), 1)),
  };
}

export const randomId = (): string => randomBytes(8).toString('hex');

export const dynamoLedger = (client: DynamoDBClient, table: string, log: Log, now = Date.now): Ledger =>
  ledgerOn({ store: dynamoStore(client, table), log, now, newId: randomId, jitter: (ms) => sleep(Math.random() * ms) });
