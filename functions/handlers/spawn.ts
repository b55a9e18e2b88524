import middy from '@middy/core';
import type { SQSBatchResponse } from 'aws-lambda';
import * as z from 'zod';
import type { Service, WithRunners, WithSecrets } from '../../lib/service/context.ts';
import type { WorkMessage } from '../../lib/service/ports.ts';
import { consumeWork } from '../../lib/service/reconcile/consume.ts';
import { type Batch, consumeBatch } from './batch.ts';

const messageSchema: z.ZodType<WorkMessage> = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['spawn', 'check']), job: z.string() }),
  z.object({ type: z.literal('schedule'), project: z.string() }),
  z.object({ type: z.literal('sync'), project: z.string(), task: z.string() }),
]);

export const spawnHandler = (service: Service & WithRunners & WithSecrets) =>
  middy<Batch, SQSBatchResponse>().handler((batch) =>
    consumeBatch(batch, service.log, messageSchema, (message) => consumeWork(service, message)),
  );
