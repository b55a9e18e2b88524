import { expect, it, vi } from 'vitest';
import { eventBridgeBus } from '../../lib/adapters/aws/bus.ts';

const events = (count) =>
  Array.from({ length: count }, (_, index) => ({ type: 'project-changed', project: `p${index}` }));

function setUp(refuses = () => false) {
  const accepted = [];
  const send = vi.fn(async ({ input: { Entries } }) => ({
    Entries: Entries.map(({ Detail }) => {
      const event = JSON.parse(Detail);
      if (refuses(event)) return { ErrorCode: 'ThrottlingException', ErrorMessage: 'Slow down' };
      return { EventId: String(accepted.push(event)) };
    }),
  }));
  return { bus: eventBridgeBus('debt', { send }), send, accepted };
}

it('sends ten entries to a request, and no request for nothing', async () => {
  const { bus, send, accepted } = setUp();
  await bus.publish([]);
  await bus.publish(events(25));
  expect(send.mock.calls.map(([{ input }]) => input.Entries.length)).toEqual([10, 10, 5]);
  expect(accepted).toEqual(events(25));
});

it('sends again only the entry that was refused', async () => {
  const { bus, accepted } = setUp(vi.fn().mockReturnValueOnce(false).mockReturnValueOnce(true));
  await bus.publish(events(3));
  expect(accepted.map(({ project }) => project)).toEqual(['p0', 'p2', 'p1']);
});

it('throws where an entry stays refused, although the answer is a 200', async () => {
  const { bus } = setUp(({ project }) => project === 'p1');
  await expect(bus.publish(events(3))).rejects.toThrow('ThrottlingException: Slow down');
});
