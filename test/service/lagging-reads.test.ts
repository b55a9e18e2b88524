import { expect, it } from 'vitest';
import { memoryStore } from '../support/memory-store.ts';
import { failure, story } from '../support/story.ts';

/** The worst that DynamoDB could do: a read that may lag sees no write at all. */
function laggingStore() {
  const [store, empty] = [memoryStore(), memoryStore()];
  const read = (method) => (what, options) => (options?.mayLag ? empty : store)[method](what, options);
  return { ...store, get: read('get'), getMany: read('getMany'), query: read('query') };
}

const [A, B] = [failure('a.test.ts'), failure('b.test.ts')];

it("a read that lags changes neither a branch's verdict nor its vote", async () => {
  const s = story(laggingStore());
  await s.report([A]);
  await s.report([A], { branch: 'one' });
  const answer = await s.report([A, B], { branch: 'two' });
  expect(answer).toMatchObject({ preExisting: [A], new: [B], files: [{ file: A.file, seen: 3, status: 'fixing' }] });
});

it('a read that lags neither counts a run twice nor lets in one too many', async () => {
  const s = story(laggingStore(), { runsPerMinute: 1 });
  const send = async (run) =>
    (await s.call('/triage', { body: { v: 1, failures: [] }, headers: { 'x-master-debt-run': run } })).code;
  expect([await send('first'), await send('first'), await send('second')]).toEqual([200, 200, 429]);
});
