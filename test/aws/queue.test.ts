import { expect, it, vi } from 'vitest';
import { sqsQueue } from '../../lib/adapters/aws/queue.ts';

it.each([
  [undefined, 0],
  [-5, 0],
  [1, 1],
  [30_000, 30],
  [86_400_000, 900],
])('turns a delay of %s ms into the %s whole seconds that SQS takes', async (delayMs, seconds) => {
  const send = vi.fn();
  await sqsQueue('url', { send }).send({ type: 'check', job: 'j' }, delayMs);
  expect(send.mock.calls[0][0].input).toEqual({
    QueueUrl: 'url',
    MessageBody: '{"type":"check","job":"j"}',
    DelaySeconds: seconds,
  });
});
