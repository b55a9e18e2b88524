import fs from 'node:fs';
import { expect, test } from 'vitest';
import { memoryStore } from '../support/memory-store.ts';
import { commit, failure, story } from '../support/story.ts';

// The fixture is what a release with format 1 stored, for failures whose keys have changed since. It is never made again.
const DEBT = [
  failure('place.test.ts', { message: '/ci/a.cpp:12\nno rate' }),
  failure('union.test.ts', { kind: 'type', message: `no rank on '"low" | "high"'. Did you mean 'tank'?` }),
  failure('secret.test.ts', { message: 'tool --password [redacted] failed' }),
  failure('tape.test.ts', { name: 'cart › same', message: 'Error: same\nactual: 1' }),
  failure('muted.test.ts', { name: '"before each" hook for "reads"' }),
];

async function upgraded() {
  const store = memoryStore();
  const lines = fs
    .readFileSync(new URL('fixtures/format-1-changed-keys.jsonl', import.meta.url), 'utf8')
    .trim()
    .split('\n');
  for (const { base64, ...item } of lines.map((line) => JSON.parse(line)))
    await store.put(base64 ? { ...item, data: Buffer.from(base64, 'base64') } : item, undefined);
  const s = story(store, { name: 'acme/shop' });
  await s.wait('10m');
  return s;
}

test('a block, a waiting fix and a mute follow a failure whose key has changed', async () => {
  const s = await upgraded();
  const reordered = { ...DEBT[1], message: `no rank on '"high" | "low"'.` };
  for (const [index, debt] of [DEBT, DEBT.with(1, reordered)].entries())
    for (const run of [1, 2, 3])
      await s.report(debt, { run: `new-${index}-${run}`, commit: commit(10 + 3 * index + run) });
  await s.pass('1m');
  expect(await Promise.all(DEBT.map(({ file }) => s.status(file)))).toEqual([
    'handed-back',
    'handed-back',
    'handed-back',
    'ready',
    'muted',
  ]);
  expect(s.runs).toEqual([]);
});

test('such a failure is still excused, another behind the same place is not, and the secret is gone', async () => {
  const s = await upgraded();
  expect((await s.report(DEBT, { run: 'one', branch: 'topic' })).new).toEqual([]);
  const other = { ...DEBT[0], message: '/ci/a.cpp:12\nno tax' };
  expect((await s.report([other], { run: 'two', branch: 'topic' })).new).toEqual([other]);
  expect(JSON.stringify(await s.overview())).not.toContain('hunter22');
});
