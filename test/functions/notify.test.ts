import { expect, it, vi } from 'vitest';
import { notifyHandler } from '../../functions/handlers/notify.ts';
import { memoryStore } from '../support/memory-store.ts';
import { story } from '../support/story.ts';

function setUp(save) {
  const { service } = story(memoryStore());
  const handler = notifyHandler({ ...service, trackers: { save } });
  return {
    changed: JSON.stringify({ detail: { type: 'project-changed', project: service.projects[0].name } }),
    deliver: (bodies) => handler({ Records: bodies.map((body, index) => ({ messageId: `m${index}`, body })) }, {}),
  };
}

it('rebuilds a tracker once for a burst of changes', async () => {
  const save = vi.fn();
  const { changed, deliver } = setUp(save);
  expect(await deliver(Array(50).fill(changed))).toEqual({ batchItemFailures: [] });
  expect(save).toHaveBeenCalledTimes(1);
});

it('returns one message of a burst that failed, so that the rebuild is tried again', async () => {
  const { changed, deliver } = setUp(vi.fn().mockRejectedValue(new Error('S3 is down')));
  expect(await deliver([changed, changed])).toEqual({ batchItemFailures: [{ itemIdentifier: 'm0' }] });
});

it('fails only the message that it cannot read', async () => {
  const save = vi.fn();
  const { changed, deliver } = setUp(save);
  expect(await deliver(['{"detail": {}}', changed])).toEqual({ batchItemFailures: [{ itemIdentifier: 'm0' }] });
  expect(save).toHaveBeenCalledTimes(1);
});
