import { setImmediate as tick } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { memoryStore } from '../support/memory-store.ts';
import { failure, filesNamed, story } from '../support/story.ts';

describe('totalPerDayUsd', () => {
  const RUNNER = { runner: { type: 'command', argv: ['fix'] } };
  const of = (name) => ({ headers: { 'x-master-debt-project': name } });

  function projects(names, settings, store = memoryStore()) {
    const others = Object.fromEntries(names.slice(1).map((name) => [name, RUNNER]));
    return story(store, { name: names[0], others, confirmCount: 1, ...settings });
  }

  it('holds while projects race for the last of it, and is used in full', async () => {
    const names = [...'abcdefgh'];
    const store = memoryStore();
    // Every project gets to read before any has written.
    const slow = { ...store, put: (...args) => tick().then(() => store.put(...args)) };
    const s = projects(names, { totalPerDayUsd: 7 }, slow);
    await Promise.all(names.map((name) => s.report(filesNamed('xy'), of(name))));
    expect(s.runs.length).toBeLessThanOrEqual(3);
    await s.wait('3s');
    expect(s.runs).toHaveLength(3);
  });

  it('says why a file waits, and hands on what a cheap job leaves over', async () => {
    const s = projects(['web', 'api'], { totalPerDayUsd: 3 });
    for (const name of ['web', 'api']) await s.report(filesNamed('x'), of(name));
    expect((await s.ok('/status', of('api'))).files[0].reason).toContain('totalPerDayUsd');
    await s.finish(1, { outcome: 'handback', costUsd: 1 });
    await s.wait('3s');
    expect(s.runs).toHaveLength(2);
  });

  it('counts what was spent before it was set, and begins again the next day', async () => {
    const s = projects(['web', 'api']);
    await s.report(filesNamed('x'), of('web'));
    await s.finish(1, { outcome: 'handback', costUsd: 2 });
    s.configure({ totalPerDayUsd: 3 });
    await s.report(filesNamed('x'), of('api'));
    await s.pass();
    expect(s.runs).toHaveLength(1);
    await s.pass('1d');
    expect(s.runs).toHaveLength(2);
  });
});

it("a file's owners follow what the default branch last said of them", async () => {
  const s = story(memoryStore(), { mode: 'watch' });
  const ownersAfter = async (owners) => {
    await s.report([failure('a.ts', { owners })]);
    return (await s.file('a.ts')).owners;
  };
  expect(await ownersAfter(undefined)).toBeUndefined();
  expect(await ownersAfter(['@a'])).toEqual(['@a']);
  expect(await ownersAfter(undefined)).toEqual(['@a']);
  expect(await ownersAfter([])).toEqual([]);
});

it('doctor warns of a check that has gone silent while another reports, until it counts as removed', async () => {
  const s = story(memoryStore());
  const findingAfter = async (duration) => {
    await s.wait(duration);
    await s.report([], { check: 'unit' });
    return (await s.ok('/doctor')).findings.find(({ check }) => check === 'checks');
  };
  await s.report([], { check: 'lint' });
  expect((await findingAfter('3d')).warning).toBeUndefined();
  expect(await findingAfter('2d')).toMatchObject({
    ok: true,
    warning: true,
    detail: expect.stringContaining('lint (for 5'),
  });
  expect((await findingAfter('26d')).warning).toBeUndefined();
});
