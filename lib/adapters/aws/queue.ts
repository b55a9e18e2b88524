import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import type { Queue } from '../../service/ports.ts';
import { CLIENT_OPTIONS } from './client-options.ts';

/** SQS refuses a longer delay. A message is only a hint, so one that comes early does no harm. */
const MAX_DELAY_SECONDS = 900;

/** By default the SDK calls the host in the queue's URL, whatever endpoint is configured. */
const OPTIONS = { ...CLIENT_OPTIONS, useQueueUrlAsEndpoint: false };

export function sqsQueue(url: string, client = new SQSClient(OPTIONS)): Queue {
  return {
    async send(message, delayMs = 0) {
      const seconds = Math.min(Math.max(Math.ceil(delayMs / 1000), 0), MAX_DELAY_SECONDS);
      await client.send(
        new SendMessageCommand({ QueueUrl: url, MessageBody: JSON.stringify(message), DelaySeconds: seconds }),
      );
    },
  };
}
