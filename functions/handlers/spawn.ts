import middy from '@middy/core';
import type { SQSBatchResponse, SQSRecord } from 'aws-lambda';
import * as z from 'zod';
import type { Service, WithRunners, WithSecrets } from '../../lib/service/context.ts';
import type { Message } from '../../lib/service/ports.ts';
import { consume } from '../../lib/service/reconcile/consume.ts';
import { messageOf } from '../../lib/util/errors.ts';
import { parseJson } from '../../lib/util/parse.ts';

const messageSchema: z.ZodType<Message> = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['spawn', 'check']), job: z.string() }),
  z.object({ type: z.literal('advance'), project: z.string() }),
  z.object({ type: z.literal('tend'), project: z.string(), file: z.string() }),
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
        await consume(service, parseJson(messageSchema, body, 'The message'));
      } catch (error) {
        service.log.error('A message failed', { messageId, cause: messageOf(error) });
        batchItemFailures.push({ itemIdentifier: messageId });
      }
    }
    return { batchItemFailures };
  });
