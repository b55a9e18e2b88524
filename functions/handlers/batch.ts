import type { SQSBatchResponse, SQSRecord } from 'aws-lambda';
import type * as z from 'zod';
import type { Log } from '../../lib/service/ports.ts';
import { messageOf } from '../../lib/util/errors.ts';

export interface Batch {
  Records: Pick<SQSRecord, 'messageId' | 'body'>[];
}

/** Only the records that failed are delivered again. */
export async function consumeBatch<T>(
  { Records }: Batch,
  log: Log,
  schema: z.ZodType<T>,
  consume: (message: T) => Promise<void>,
): Promise<SQSBatchResponse> {
  const batchItemFailures: SQSBatchResponse['batchItemFailures'] = [];
  for (const { messageId, body } of Records) {
    try {
      const { data: message } = schema.safeParse(JSON.parse(body));
      // Another release may have sent it. It is only a hint, and no later delivery would read any better.
      if (message) await consume(message);
      else log.warn('A message of an unknown kind was dropped', { messageId });
    } catch (error) {
      log.error('A message failed', { messageId, cause: messageOf(error) });
      batchItemFailures.push({ itemIdentifier: messageId });
    }
  }
  return { batchItemFailures };
}
