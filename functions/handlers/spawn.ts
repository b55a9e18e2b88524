import middy from '@middy/core';
import type { SQSBatchResponse, SQSRecord } from 'aws-lambda';
import * as z from 'zod';
import type { Service, WithRunners, WithSecrets } from '../../lib/service/context.ts';
import type { Message } from '../../lib/service/ports.ts';
import { consume } from '../../lib/service/reconcile/consume.ts';
import { messageOf } from '../../lib/util/errors.ts';

const messageSchema: z.ZodType<Message> = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['spawn', 'check']), job: z.string() }),
  z.object({ type: z.literal('schedule'), project: z.string() }),
  z.object({ type: z.literal('sync'), project: z.string(), task: z.string() }),
]);

export interface Batch {
  Records: Pick<SQSRecord, 'messageId' | 'body'>[];
}

/** Only the records that failed are delivered again. */
export const spawnHandler = (service: Service & WithRunners & WithSecrets) =>
  middy<Batch, SQSBatchResponse>().handler(async ({ Records }) => {
    const batchItemFailures: SQSBatchResponse['batchItemFailures'] = [];
    for (const { messageId, body } of Records) {
      try {
        const { data: message } = messageSchema.safeParse(JSON.parse(body));
        // Another release may have sent it. It is only a hint, and no later delivery would read any better.
        if (message) await consume(service, message);
        else service.log.warn('A message of an unknown kind was dropped', { messageId });
      } catch (error) {
        service.log.error('A message failed', { messageId, cause: messageOf(error) });
        batchItemFailures.push({ itemIdentifier: messageId });
      }
    }
    return { batchItemFailures };
  });
