import middy from '@middy/core';
import type { SQSBatchResponse } from 'aws-lambda';
import pMap from 'p-map';
import * as z from 'zod';
import { STATUSES } from '../../lib/protocol/answers.ts';
import type { Announcer } from '../../lib/service/notify/announce.ts';
import { notify } from '../../lib/service/notify/notify.ts';
import type { DebtEvent } from '../../lib/service/ports.ts';
import { messageOf } from '../../lib/util/errors.ts';
import { parseJson } from '../../lib/util/parse.ts';
import type { Batch } from './batch.ts';

const about = { project: z.string(), file: z.string() };
const status = z.enum(STATUSES).nullable();

const envelopeSchema: z.ZodType<{ detail: DebtEvent }> = z.object({
  detail: z.discriminatedUnion('type', [
    z.object({ type: z.literal('status-changed'), ...about, id: z.string(), from: status, to: status, at: z.string() }),
    z.object({ type: z.literal('claim-changed'), ...about }),
    z.object({ type: z.literal('task-changed'), project: z.string(), task: z.string() }),
    z.object({ type: z.literal('project-changed'), project: z.string() }),
  ]),
});

/** Takes the bus's events from a queue. Those that say the same are handled once. */
export const notifyHandler = (service: Announcer) =>
  middy<Batch, SQSBatchResponse>().handler(async ({ Records }) => {
    const seen = new Set<string>();
    const batchItemFailures: SQSBatchResponse['batchItemFailures'] = [];
    const handle = async ({ messageId, body }: Batch['Records'][number]) => {
      try {
        const { detail } = parseJson(envelopeSchema, body, 'The event');
        const key = JSON.stringify(detail);
        if (seen.has(key)) return;
        seen.add(key);
        await notify(service, detail);
      } catch (error) {
        service.log.error('An event failed', { messageId, cause: messageOf(error) });
        batchItemFailures.push({ itemIdentifier: messageId });
      }
    };
    await pMap(Records, handle, { concurrency: 3 });
    return { batchItemFailures };
  });
