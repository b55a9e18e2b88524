import fs from 'node:fs';
import { expect, it } from 'vitest';
import { useDynalite } from '../support/dynalite.ts';
import { commit, filesNamed, story } from '../support/story.ts';

const storeOf = useDynalite();

// The fixture is what a release with format 1 stored. It is never made again: later releases must open it as it is.
it('opens a format 1 ledger whole, and carries on from it', async () => {
  const store = storeOf();
  for (const line of fs
    .readFileSync(new URL('fixtures/format-1.jsonl', import.meta.url), 'utf8')
    .trim()
    .split('\n')) {
    const { base64, ...item } = JSON.parse(line);
    await store.put(base64 ? { ...item, data: Buffer.from(base64, 'base64') } : item, undefined);
  }
  const s = story(store, { name: 'acme/web', mode: 'ask' });
  await s.wait('2m');
  expect(await s.overview()).toMatchObject({
    slots: { used: 1 },
    budget: { spentTodayUsd: 0.75, reservedTodayUsd: 2 },
  });

  // The stored failures must keep their identity, or every block would be lifted and every count restarted.
  await s.report([], { run: 'sharded', commit: commit(3), shard: { index: 2, total: 2 } });
  expect((await s.overview()).files.map(({ status, seen }) => `${status} ${seen}`)).toEqual([
    'ready 3',
    'handed-back 3',
    'fixing 3',
    'awaiting-approval 3',
    'watching 2',
  ]);
  expect((await s.report(filesNamed('a'), { branch: 'topic', commit: commit(1) })).new).toEqual([]);
  expect((await s.service.ledger.told(s.name).list()).map((row) => row.value.card.ref)).toHaveLength(4);
  expect(s.logged).toEqual([]);
});
