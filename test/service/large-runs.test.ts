import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { BY_KEY, PAGE } from '../../lib/adapters/ledger/store.ts';
import { READ_BYTES } from '../../lib/adapters/ledger/stored-run.ts';
import { fileKey } from '../../lib/core/debt/debt.ts';
import { whyFull } from '../../lib/core/evidence/receipts.ts';
import { PIECE } from '../../lib/service/ingest/pieces.ts';
import { chunksOf } from '../../lib/util/lists.ts';
import { consume } from '../support/consume.ts';
import { countedStore } from '../support/counted-store.ts';
import { commit, failure, story } from '../support/story.ts';

// Ten files stand for the thousand of a real piece.
const real = { files: PIECE.files, limit: PAGE.limit };
beforeAll(() => {
  PIECE.files = 10;
  PAGE.limit = 10;
});
afterAll(() => {
  PIECE.files = real.files;
  PAGE.limit = real.limit;
});

function lower(limits, lowered) {
  const before = { ...limits };
  Object.assign(limits, lowered);
  onTestFinished(() => void Object.assign(limits, before));
}

const word = (number) => String(number).replace(/\d/g, (digit) => 'abcdefghij'[digit]);
const failing = (count, from = 0) => Array.from({ length: count }, (_, index) => failure(`${word(from + index)}.ts`));
const start = (settings) => story(countedStore(), { mode: 'watch', ...settings });

async function inPages(s, failures, more, size = 5) {
  const pages = chunksOf(failures, size);
  const answers = [];
  for (const [index, page] of pages.entries())
    answers.push(await s.report(page, { ...more, page: { index: index + 1, total: pages.length } }));
  return answers;
}

const debtsOf = async (s) => (await s.service.ledger.debts(s.name).list()).map(({ value }) => value);
const votesOf = async (s) => (await debtsOf(s)).flatMap(({ checks }) => checks[0].debt?.votes.length ?? []);
const markersOf = (s) => s.service.ledger.unfinished(s.name).list();
const oneMessage = (s) => consume(s.service, s.messages.shift().message);

describe('a large run', () => {
  it('is answered before it is applied, and then applied a piece at a time', async () => {
    const s = start();
    s.holdMessages = true;
    expect((await inPages(s, failing(35), { run: 'big' })).at(-1).queued).toBe(true);
    const counts = [(await debtsOf(s)).length];
    while (s.messages.length > 0) {
      await oneMessage(s);
      counts.push((await debtsOf(s)).length);
    }
    expect([...new Set(counts)]).toEqual([0, 10, 20, 30, 35]);
    expect(await markersOf(s)).toEqual([]);
  });

  it('clears the files that it does not list, and so does a small one', async () => {
    const s = start();
    await inPages(s, failing(35), { run: 'one', commit: commit(1) });
    await inPages(s, failing(35, 20), { run: 'two', commit: commit(2) });
    expect((await votesOf(s)).sort()).toEqual([...Array(20).fill(1), ...Array(15).fill(2)]);
    await s.report(failing(1, 30), { commit: commit(3) });
    expect(await votesOf(s)).toEqual([3]);
  });

  it("keeps a file's failures together when they are spread over its pages", async () => {
    const s = start();
    const files = failing(15);
    await inPages(s, [...files, ...files.map((one) => ({ ...one, name: 'also' }))], { run: 'big' });
    expect((await debtsOf(s)).map(({ checks }) => checks[0].debt.count)).toEqual(Array(15).fill(2));
  });

  it('does not take a skipped test for a pass, on whichever page it is', async () => {
    const s = start();
    await inPages(s, failing(25), { run: 'one' });
    const skipped = [{ file: 'a.ts' }];
    await s.report([], { run: 'two', page: { index: 1, total: 4 }, skipped });
    for (const index of [2, 3, 4])
      await s.report(failing(5, 100 + 5 * index), { run: 'two', page: { index, total: 4 } });
    expect((await debtsOf(s)).filter(({ status }) => status).map(({ path }) => path)).toHaveLength(16);
    expect(await s.status('a.ts')).toBe('watching');
  });

  it('goes on where it broke off, after a death and a lost message', async () => {
    const s = start();
    s.holdMessages = true;
    await inPages(s, failing(35), { run: 'big' });
    await oneMessage(s);
    await oneMessage(s);
    s.store.fails = ({ sk, pk }) => pk.startsWith('file#') && sk > '8';
    await expect(oneMessage(s)).rejects.toThrow('died');
    s.store.fails = undefined;
    s.holdMessages = false;
    const { writes } = await s.store.during(() => s.pass());
    expect(await votesOf(s)).toEqual(Array(35).fill(1));
    expect(writes).toBeLessThan(45);
  });

  it('finishes the files that it left half written, though a later run has overtaken it', async () => {
    const s = start();
    await inPages(s, failing(35), { run: 'red', commit: commit(1) });
    s.holdMessages = true;
    await s.report([], { commit: commit(2) });
    s.store.fails = ({ pk }) => pk.startsWith('file#');
    await expect(oneMessage(s)).rejects.toThrow('died');
    s.store.fails = undefined;
    await s.report([], { commit: commit(3) });
    while (s.messages.length > 0) await oneMessage(s);
    expect(await votesOf(s)).toEqual([]);
  });

  it('moves on once for each piece, however often its message comes', async () => {
    const s = start();
    s.holdMessages = true;
    await inPages(s, failing(35), { run: 'big' });
    const [{ message }] = s.messages.splice(0);
    await Promise.all([1, 2, 3].map(() => consume(s.service, message)));
    expect([s.messages.length, (await debtsOf(s)).length]).toEqual([1, 10]);
  });

  it('goes on with the first pass after a restart', async () => {
    const s = start();
    s.holdMessages = true;
    await inPages(s, failing(35), { run: 'big' });
    s.messages.length = 0;
    s.holdMessages = false;
    await s.pass('1s');
    expect(await votesOf(s)).toEqual(Array(35).fill(1));
  });

  it('is not left waiting when it comes during the last piece of another', async () => {
    const s = start();
    s.holdMessages = true;
    await inPages(s, [...failing(6), ...failing(6)], { run: 'one', partial: true });
    const { bus } = s.service;
    const { publish } = bus;
    bus.publish = async () => {
      bus.publish = publish;
      await inPages(s, failing(15, 100), { run: 'two', partial: true });
      // Its own message goes to a worker that loses the race for the piece under way.
      s.messages.length = 0;
    };
    await oneMessage(s);
    s.holdMessages = false;
    await s.deliver();
    expect(await votesOf(s)).toHaveLength(21);
  });

  it('waits for the one before it, so that one cause still gets one task', async () => {
    const s = start({ mode: 'auto' });
    await s.report([], { commit: commit(0) });
    s.holdMessages = true;
    for (const nth of [1, 2, 3]) await inPages(s, failing(35), { run: `red-${nth}`, commit: commit(nth) });
    s.holdMessages = false;
    await s.deliver();
    expect(s.runs).toHaveLength(1);
    expect((await s.take(1)).files).toHaveLength(35);
  });

  it('lets later runs go first once it has failed for half an hour', async () => {
    const s = start();
    s.holdMessages = true;
    await inPages(s, failing(15), { run: 'bad', partial: true });
    await inPages(s, failing(15, 100), { run: 'good', partial: true });
    s.store.fails = ({ sk }) => sk === fileKey('a.ts');
    await expect(oneMessage(s)).rejects.toThrow('died');
    await s.wait('31m');
    await oneMessage(s);
    await oneMessage(s);
    expect((await debtsOf(s)).filter(({ path }) => path.length === 'baa.ts'.length)).toHaveLength(15);
  });

  it('counts as partial where a page never comes', async () => {
    const s = start();
    await s.report([failure('old.ts')]);
    for (const index of [1, 2, 3, 4]) await s.report(failing(5, 5 * index), { run: 'big', page: { index, total: 5 } });
    await s.pass('11m');
    expect(await votesOf(s)).toEqual(Array(21).fill(1));
    expect(await markersOf(s)).toEqual([]);
  });

  it('is applied where a release that kept no receipts took its first pages', async () => {
    const s = start();
    const send = (index) => s.report(failing(5, 5 * index), { run: 'big', page: { index, total: 4 } });
    const { addToSet } = s.store;
    s.store.addToSet = async (key, ...rest) => key.sk.startsWith('receipts') || addToSet(key, ...rest);
    for (const index of [1, 2, 3, 4]) await send(index);
    const [{ key, version }] = await markersOf(s);
    const data = JSON.stringify({ check: 'default', run: 'big', onBranch: false, dueAt: s.service.now() });
    await s.store.delete({ pk: `unfinished#${s.name}`, sk: key }, version);
    await s.store.put({ pk: `unfinished#${s.name}`, sk: '5f0c', version: 'old', format: 1, data });
    expect(await votesOf(s)).toEqual([]);
    await s.pass();
    expect([await votesOf(s), await markersOf(s)]).toEqual([Array(20).fill(1), []]);
  });

  it('excuses a branch while it still waits in the queue', async () => {
    const s = start();
    const ask = () => s.report(failing(2, 34), { branch: 'topic', commit: commit(1) });
    const [last, ...pages] = chunksOf(failing(35), 5).map((page, index) => [page, { index: index + 1, total: 7 }]);
    const send = ([failures, page]) => s.report(failures, { run: 'big', commit: commit(1), page });
    s.holdMessages = true;
    for (const page of pages) await send(page);
    expect((await ask()).preExisting).toEqual([]);
    await send(last);
    expect(await ask()).toMatchObject({ preExisting: [{ file: 'de.ts' }], new: [{ file: 'df.ts' }] });
  });

  it('stops excusing what it has passed, and excuses what it fails, before it is applied', async () => {
    const s = start();
    await s.report([], { commit: commit(0) });
    await inPages(s, failing(35), { run: 'red', commit: commit(1) });
    s.holdMessages = true;
    await inPages(s, failing(35, 100), { run: 'other', commit: commit(2) });
    const ask = (base) => s.report([...failing(1), ...failing(1, 100)], { branch: 'topic', commit: commit(base) });
    const verdict = { new: [{ file: 'a.ts' }], preExisting: [{ file: 'baa.ts' }] };
    expect([await ask(2), await ask(0)]).toMatchObject([verdict, verdict]);
  });

  it('excuses a branch once a slow shard is in, though another branch asked long before', async () => {
    const s = start();
    const send = (index) =>
      s.report(failing(5, 5 * index), { run: 'big', commit: commit(1), shard: { index, total: 4 } });
    const ask = () => s.report(failing(1, 20), { branch: 'topic', commit: commit(1) });
    s.holdMessages = true;
    for (const index of [1, 2, 3]) await send(index);
    await ask();
    await s.wait('11m');
    await send(4);
    expect((await ask()).new).toEqual([]);
  });

  it('is refused at its limits, with the reason', async () => {
    const within = { requests: 4999, failures: 0, items: 499_999, bytes: 499_999_999 };
    expect(whyFull(within)).toBeUndefined();
    expect(whyFull({ ...within, requests: 5000 })).toMatch('5000 requests');
    expect(whyFull({ ...within, bytes: 5e8 })).toMatch('500 MB');

    const s = start();
    const post = (index) =>
      s.call('/triage', {
        body: { v: 1, failures: [], passed: Array(125_000).fill('a'), page: { index, total: 9 } },
        headers: { 'x-master-debt-run': 'big' },
      });
    for (const index of [1, 2, 3, 4]) expect((await post(index)).code).toBe(200);
    expect((await post(5)).json.error).toMatchObject({ code: 'too-large', message: /500000 failures, passed files/ });
  });
});

describe('more than is safe to hold at once', () => {
  const testsOf = (file, count) => Array.from({ length: count }, (_, index) => failure(file, { name: word(index) }));

  it('keeps the same failures of a huge file in every run, so that it is confirmed', async () => {
    lower(READ_BYTES, { failures: 2000 });
    const s = start();
    for (const nth of [1, 2, 3]) await inPages(s, testsOf('a.ts', 40), { run: `run-${nth}`, commit: commit(nth) });
    expect(await votesOf(s)).toEqual([3]);
  });

  it('does not let a late run shorten what a newer one says', async () => {
    lower(READ_BYTES, { failures: 2000 });
    lower(PIECE, { bytes: 1000 });
    const s = start();
    const failures = failing(6).flatMap(({ file }) => testsOf(file, 4));
    for (const nth of [1, 2, 3, 5]) await inPages(s, failures, { run: `run-${nth}`, commit: commit(nth) });
    for (const index of [1, 2]) await s.report([], { run: 'late', commit: commit(4), shard: { index, total: 2 } });
    expect((await debtsOf(s)).map(({ checks }) => checks[0].debt.count)).toEqual(Array(6).fill(4));
  });

  it('clears nothing by a run whose skipped tests do not fit, and still takes its failures', async () => {
    lower(READ_BYTES, { skipped: 1000 });
    const s = start();
    await s.report(failing(2));
    const skipped = testsOf('a.ts', 5).map(({ name }) => ({ name }));
    await inPages(s, failing(3, 100), { run: 'big', skipped, passed: ['a.ts'] }, 1);
    expect(await s.statuses()).toEqual(Array(5).fill('watching'));
    expect(s.logged).toContainEqual(expect.stringMatching('too many skipped tests'));
  });

  it('takes a small run in pieces where its files have much evidence', async () => {
    lower(BY_KEY, { limit: 4, bytes: 1 });
    const s = start();
    await inPages(s, failing(15), { run: 'big' });
    s.holdMessages = true;
    expect((await s.report(failing(10))).queued).toBe(true);
    expect((await votesOf(s)).filter((votes) => votes === 2)).toHaveLength(4);
    s.holdMessages = false;
    await s.deliver();
    expect(await votesOf(s)).toEqual(Array(10).fill(2));
  });
});

describe('what a report costs', () => {
  it('writes nothing for each file that a large branch report meets, and still gives its verdict', async () => {
    const s = start();
    await inPages(s, failing(60), { run: 'big' });
    let answers;
    const { writes } = await s.store.during(async () => {
      answers = await inPages(s, failing(61), { run: 'pr', branch: 'topic' });
      await s.report([], { run: 'pr', check: 'default', branch: 'topic' });
    });
    expect(writes).toBe(1);
    expect(answers.flatMap((answer) => answer.new).map(({ file }) => file)).toEqual(['ga.ts']);
  });

  it('stores no branch report that meets only confirmed debt', async () => {
    const s = start();
    await s.confirm(failing(3));
    const { writes } = await s.store.during(() => s.report(failing(3), { run: 'pr', branch: 'topic' }));
    expect([writes, await s.service.ledger.knowsRun(s.name, 'pr')]).toEqual([1, false]);
  });

  it('reads in proportion to the shards, for a run and for a branch that is judged by it', async () => {
    const readsFor = async (total) => {
      const s = start();
      const send = async (more, extra) => {
        for (let index = 1; index <= total; index++)
          await s.report([...failing(1, index), ...extra(index)], {
            commit: commit(1),
            shard: { index, total },
            ...more,
          });
      };
      const run = await s.store.during(() => send({ run: 'main' }, () => []));
      const branch = await s.store.during(() =>
        send({ run: 'pr', branch: 'topic' }, (index) => failing(1, 900 + index)),
      );
      return [run.reads, branch.reads];
    };
    const [few, many] = [await readsFor(20), await readsFor(80)];
    expect(many[0] / few[0]).toBeLessThan(4.2);
    expect(many[1] / few[1]).toBeLessThan(4.2);
  });
});
