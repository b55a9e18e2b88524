import { expect, it, vi } from 'vitest';
import { notifyHandler } from '../../functions/handlers/notify.ts';
import { failure, quickStory } from '../support/story.ts';

async function setUp(post) {
  const s = quickStory({ mode: 'ask', project: { slack: { channel: 'C0123ABCD', approvers: ['U0123ABCD'] } } });
  await s.confirm([failure('a.test.ts')]);
  const handler = notifyHandler({ ...s.service, chat: { post } });
  return {
    changed: JSON.stringify({ detail: s.events.find(({ type }) => type === 'task-changed') }),
    deliver: (bodies) => handler({ Records: bodies.map((body, index) => ({ messageId: `m${index}`, body })) }, {}),
  };
}

it('returns one message of a burst that failed, so that the card is tried again', async () => {
  const { changed, deliver } = await setUp(vi.fn().mockRejectedValue(new Error('Slack is down')));
  expect(await deliver([changed, changed])).toEqual({ batchItemFailures: [{ itemIdentifier: 'm0' }] });
});

it('fails only the message that it cannot read', async () => {
  const post = vi.fn().mockResolvedValue('card');
  const { changed, deliver } = await setUp(post);
  expect(await deliver(['{"detail": {}}', changed])).toEqual({ batchItemFailures: [{ itemIdentifier: 'm0' }] });
  expect(post).toHaveBeenCalledTimes(1);
});
