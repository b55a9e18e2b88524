import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { background } from '../../functions/local/background.ts';
import { localQueue } from '../../functions/local/messaging.ts';
import { requestsFirst } from '../../functions/local/priority.ts';

/** A queue whose consumers hang until they are let go. */
function stalledQueue() {
  const begun = [];
  const letGo = [];
  const consume = ({ Records }) => {
    begun.push(Object.values(JSON.parse(Records[0].body)).join(' '));
    return new Promise((resolve) => letGo.push(resolve));
  };
  const tasks = background(console);
  return { begun, letGo, tasks, queue: localQueue(tasks, { work: consume, upkeep: consume }) };
}

it('gives a project whose pass hangs one place, and keeps fixers and other projects going', async () => {
  const { begun, queue } = stalledQueue();
  for (let period = 0; period < 20; period++) await queue.send({ type: 'reconcile', project: 'stuck' });
  await queue.send({ type: 'reconcile', project: 'other' });
  await queue.send({ type: 'spawn', job: 'one' });
  await vi.waitFor(() => expect(begun).toEqual(['reconcile stuck', 'reconcile other', 'spawn one']));
});

it('delivers a message that came during its like once more, afterwards, unless it is stopping', async () => {
  const { begun, letGo, queue, tasks } = stalledQueue();
  const send = async () => {
    await queue.send({ type: 'ingest', project: 'shop', check: 'unit' });
    await sleep(5);
  };
  for (let count = 0; count < 3; count++) await send();
  expect(begun).toHaveLength(1);
  letGo[0]();
  await vi.waitFor(() => expect(begun).toHaveLength(2));
  await send();
  const stopped = tasks.stop();
  letGo[1]();
  await stopped;
  expect(begun).toHaveLength(2);
});

it('has background work wait for a request, but not for ever', async () => {
  const { answering, giveWay } = requestsFirst();
  const order = [];
  await Promise.all([
    answering(sleep(5).then(() => order.push('request'))),
    giveWay().then(() => order.push('background')),
  ]);
  answering(new Promise(() => {}));
  await sleep(5);
  await giveWay();
  expect(order).toEqual(['request', 'background']);
});
