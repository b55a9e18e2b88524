import middy from '@middy/core';
import type { SQSBatchResponse } from 'aws-lambda';
import * as z from 'zod';
import type { UpkeepMessage } from '../../lib/service/ports.ts';
import { consumeUpkeep } from '../../lib/service/reconcile/consume.ts';
import type { Reconciler } from '../../lib/service/reconcile/pass.ts';
import { reconcile } from '../../lib/service/reconcile/reconcile.ts';
import { type Batch, consumeBatch } from './batch.ts';

const messageSchema: z.ZodType<UpkeepMessage> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ingest'), project: z.string(), check: z.string() }),
  z.object({ type: z.literal('reconcile'), project: z.string() }),
]);

/** The timer calls it with no records, and the upkeep queue with some. */
export const reconcileHandler = (service: Reconciler) =>
  middy<Partial<Batch>, SQSBatchResponse | undefined>().handler(async ({ Records }) => {
    if (Records) return consumeBatch({ Records }, service.log, messageSchema, (one) => consumeUpkeep(service, one));
    await reconcile(service);
  });
