import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { Shortlist } from '../../lib/core/capacity/shortlist.ts';
import { reconcile } from '../../lib/service/reconcile/reconcile.ts';
import { consume } from '../support/consume.ts';
import { countedStore } from '../support/counted-store.ts';
import { failure, filesNamed, story } from '../support/story.ts';

const start = (settings) => story(countedStore(), settings);
const many = (count) => Array.from({ length: count }, (_, index) => failure(`f${index}.ts`));

async function atRest(s) {
  await s.pass();
  await s.pass();
  return s;
}

describe('a pass', () => {
  it('reads as little for many files as for few, where nothing is due', async () => {
    const readsFor = async (count) => {
      const s = start({ mode: 'ask' });
      await s.confirm(many(count));
      await atRest(s);
      return (await s.store.during(() => s.pass())).reads;
    };
    const few = await readsFor(20);
    expect([await readsFor(200), few < 6]).toEqual([few, true]);
  });

  it('reads each file once for its repairs, the tracker and the export', async () => {
    const s = start({ mode: 'watch' });
    await s.confirm(many(100));
    let stored;
    s.service.trackers.save = async ({ files }, pieces) => {
      stored = { files, claims: JSON.parse(await text(pieces)) };
    };
    const { reads } = await s.store.during(() => s.pass());
    expect(reads).toBeLessThan(120);
    expect(stored.files).toEqual((await s.overview()).files);
    expect(stored.claims).toMatchObject({ v: 2, debts: { length: 100 }, tasks: [] });
  });

  it('stores what it has started itself in the tracker of the next pass', async () => {
    const s = start({ mode: 'watch' });
    await s.confirm(filesNamed('a'));
    s.configure({ mode: 'auto' });
    await atRest(s);
    expect(s.trackers.map(({ files }) => files[0].status)).toEqual(['queued', 'fixing']);
  });

  it('still says that it ran', async () => {
    const s = await atRest(start());
    await s.pass('1h');
    expect(s.service.now() - Date.parse((await s.overview()).reconciledAt)).toBeLessThan(1000);
  });

  it('finds what a process left undone straight after one write', async () => {
    const s = start();
    await s.act('pause');
    await s.confirm(filesNamed('a'));
    await atRest(s);
    await s.service.ledger.capacity.update(s.name, (capacity) => ({ ...capacity, paused: false }));
    await s.pass();
    expect(await s.statuses()).toEqual(['fixing']);
  });

  it('follows a change of the settings at once', async () => {
    const s = start({ mode: 'watch' });
    await s.confirm(filesNamed('a'));
    await atRest(s);
    s.configure({ mode: 'ask' });
    await s.pass();
    expect(await s.statuses()).toEqual(['awaiting-approval']);
  });

  it('offers dismissed debt again on time', async () => {
    const s = start({ mode: 'ask', timing: { reofferAfter: '1h' } });
    await s.confirm(filesNamed('a'));
    await s.act('dismiss', 'a.test.ts');
    await atRest(s);
    await s.pass('45m');
    expect(await s.statuses()).toEqual(['dismissed']);
    await s.pass('6m');
    expect(await s.statuses()).toEqual(['awaiting-approval']);
  });

  it('stores the tracker only when there is news', async () => {
    const s = await atRest(start());
    s.trackers.length = 0;
    await s.pass();
    expect(s.trackers).toHaveLength(0);
    await s.report(filesNamed('a'));
    await s.pass();
    expect(s.trackers).toHaveLength(1);
  });

  it('is a message of its own for each project, so one that hangs holds up no other', async () => {
    const s = start({ others: { 'acme/stuck': {}, 'acme/last': {} } });
    const { query } = s.store;
    s.store.query = (pk, range) => (pk.endsWith('acme/stuck') ? new Promise(() => {}) : query(pk, range));
    await reconcile(s.service);
    const passes = s.messages.splice(0).map(({ message }) => [message.project, consume(s.service, message)]);
    await Promise.all(passes.filter(([name]) => name !== 'acme/stuck').map(([, pass]) => pass));
    expect((await s.service.ledger.stats.list()).map(({ key }) => key).sort()).toEqual([s.name, 'acme/last'].sort());
  });
});

it('keeps newer debt in line behind thousands of files with one cause', async () => {
  const s = start();
  await s.act('pause');
  await s.confirm(filesNamed('a'));
  const [{ value: model }] = await s.service.ledger.debts(s.name).list();
  const waiting = (path, since, id) => ({
    ...model,
    path,
    since,
    checks: model.checks.map((state) => ({ ...state, debt: { ...state.debt, causes: [], onset: { id } } })),
  });
  const shortlist = new Shortlist();
  for (let page = 0; page < 5; page++)
    shortlist.add(Array.from({ length: 1000 }, (_, index) => waiting(`${page}/${index}`, 1, 'outage')));
  shortlist.add([waiting('other.ts', 2, 'another')]);
  const paths = [...shortlist.debts.values()].map(({ path }) => path);
  expect([paths.length, paths.includes('other.ts'), shortlist.openFiles]).toEqual([401, true, 5001]);
});
