import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { fileKey } from '../../lib/core/debt/debt.ts';
import { click } from '../../lib/service/schedule/act.ts';
import { jobToken } from '../../lib/service/tokens.ts';
import { useDynalite } from '../support/dynalite.ts';
import { memoryStore } from '../support/memory-store.ts';
import { commit, failure, filesNamed, SECRETS, START, story } from '../support/story.ts';

const storeOf = useDynalite();

// The fixtures are what a release with format 1 stored and showed. They are never made again: later releases must open
// them as they are.
const linesOf = (name) =>
  fs
    .readFileSync(new URL(`fixtures/${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

async function filled(store, name) {
  for (const { base64, ...item } of linesOf(name)) {
    await store.put(base64 ? { ...item, data: Buffer.from(base64, 'base64') } : item, undefined);
  }
  return store;
}

it('opens a format 1 ledger whole, and carries on from it', async () => {
  const store = await filled(storeOf(), 'format-1');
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
  expect((await s.service.ledger.chatCards(s.name).list()).map((row) => row.value.posted.ref)).toHaveLength(4);
  expect(s.logged).toEqual([]);
});

it("opens a file's row of format 3, which has no former names", async () => {
  const s = story(memoryStore());
  await s.report(filesNamed('a'));
  const [row] = await s.store.query(`file#${s.name}`);
  await s.store.put({ ...row, version: 'older', format: 3 }, row.version);
  await s.report(filesNamed('a'));
  expect([(await s.overview()).files, s.logged]).toMatchObject([[{ status: 'watching', seen: 2 }], []]);
});

describe('a format 1 ledger with a file in every state', () => {
  const [{ now, job, button, landed, ...totals }, ...files] = linesOf('format-1-every-state.status');

  async function upgraded(wrap = (store) => store) {
    const told = [];
    const tell = (what) => async (fix) => told.push(`${what} ${fix.branch.replace(/^.*\/|-test.*/g, '')}`);
    const forge = {
      inspect: async () => ({ state: 'open', head: 'e'.repeat(40), base: 'ba5e' }),
      ...{ putBack: tell('put back'), comment: tell('comment'), retire: tell('retire') },
    };
    const chat = { post: async () => told.push('post'), edit: async () => {}, alert: async () => told.push('alert') };
    const store = await filled(memoryStore(), 'format-1-every-state');
    const project = { slack: { channel: 'C1', approvers: ['U1'] } };
    const s = story(wrap(store), {
      name: 'acme/shop',
      mode: 'ask',
      maxInFlight: 2,
      maxOpenCards: 0,
      forge,
      chat,
      project,
    });
    await s.wait(`${now - START}ms`);
    s.runs.push({ id: job, token: jobToken(SECRETS, job), alive: true, brief: 'taken' });
    return { s, told, store };
  }

  it('shows what the release showed, to racing readers', async () => {
    const { s } = await upgraded();
    for (const overview of await Promise.all([s.overview(), s.overview(), s.overview()])) {
      expect(overview).toMatchObject({ ...totals, files });
      // A merged fix now counts before the default branch has reported.
      expect(overview.landed).toMatchObject([...landed, { file: 'merged.test.ts' }]);
    }
    expect(s.logged).toEqual([]);
  });

  it('does what the release still owed, and nothing else', async () => {
    const { s, told } = await upgraded();
    await s.pass('1m');
    await s.pass('1m');
    expect(told.sort()).toEqual(['comment handed-back', 'put back put-back', 'retire retried']);
    expect(await s.overview()).toMatchObject({ slots: totals.slots, budget: totals.budget, files });
  });

  it("takes the result of the release's fixer, and a click on its card, before anything has read their rows", async () => {
    const { s } = await upgraded();
    await s.finish(1, { outcome: 'fixed', costUsd: 1 });
    const decision = { action: 'approve', by: 'U1', ticket: button };
    expect(await click(s.service, s.service.projects[0], fileKey('offered.test.ts'), decision)).toBeUndefined();
    await s.act('resume');
    for (let nth = 2; nth <= s.runs.length; nth++) await s.finish(nth, { outcome: 'handback', costUsd: 0 });
    const started = s.runs.slice(1).map(({ file, round }) => `${file} ${round}`);
    expect(started.sort()).toEqual(['approved.test.ts 1', 'dropped.test.ts 2', 'offered.test.ts 1']);
    expect((await s.overview()).budget.spentTodayUsd).toBe(totals.budget.spentTodayUsd + 1);
  });

  it('keeps an earlier block, which a retry lifts', async () => {
    const { s } = await upgraded();
    const blocked = failure('blocked.test.ts');
    await s.confirm([blocked], { partial: true, passed: [blocked.file] });
    expect(await s.file(blocked.file)).toMatchObject({
      status: 'handed-back',
      reason: expect.stringMatching(/needs a key/),
    });
    expect((await s.act('retry', blocked.file)).json.status).toBe('queued');
  });

  it.each([1, 2, 3])('loses nothing when a process dies at write %i of a split', async (fatal) => {
    let writes = 0;
    const { s } = await upgraded((store) => ({
      ...store,
      put: (item, expected) =>
        item.sk === fileKey('ready.test.ts') && ++writes === fatal
          ? Promise.reject(new Error('It died.'))
          : store.put(item, expected),
    }));
    s.expectedErrors = /It died/;
    expect((await s.call('/status')).code).toBe(500);
    expect((await s.overview()).files).toMatchObject(files);
  });

  it('keeps what a process of the release writes just as a row is being split', async () => {
    const key = { pk: 'file#acme/shop', sk: fileKey('ready.test.ts') };
    const { s } = await upgraded((store) => ({
      ...store,
      async put(item, expected) {
        const old = store.peek(key);
        if (item.sk === key.sk && old.format === 1 && old.version !== 'late') {
          await store.put({ ...old, version: 'late', data: old.data.replace('pull/1', 'pull/2') }, old.version);
        }
        return store.put(item, expected);
      },
    }));
    await s.drop({ branch: (await s.file('ready.test.ts')).branch });
    expect((await s.file('ready.test.ts')).pullRequest).toBe('https://example.com/pull/2');
  });
});
