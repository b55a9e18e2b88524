import { describe, expect, it } from 'vitest';
import { queueOf } from '../../lib/core/capacity/queue.ts';
import { readBacklog } from '../../lib/service/backlog.ts';
import { commit, failure, filesNamed, quickStory as story } from '../support/story.ts';

const ABC = filesNamed('abc');
const pathsOf = (failures) => failures.map(({ file }) => file);
const alike = (names, more) => [...names].map((name) => failure(`${name}.test.ts`, more(name)));
const missing = (name) => ({ message: `Cannot find module '../db' from '${name}.test.ts'` });

/** A story in which `failures` came with the commit after a green one. */
async function broken(failures, settings) {
  const s = story(settings);
  await s.report([], { commit: commit(1) });
  await s.confirm(failures, { commit: commit(2) });
  return s;
}

describe('one cause, one fix', () => {
  it('gives files that went red together one job, one branch and one cost, which counts against each', async () => {
    const s = await broken(ABC);
    const job = await s.finish(1, { outcome: 'fixed', costUsd: 0.5, repairs: pathsOf(ABC) });
    expect([job.files.toSorted(), job.file, job.lastGreen]).toEqual([pathsOf(ABC), job.files[0], commit(1).sha]);
    const { files, budget } = await s.overview();
    const shown = { status: 'ready', branch: job.branch, task: files[0].task, spentUsd: 0.5 };
    expect([files, budget.spentTodayUsd, s.runs.length]).toMatchObject([[shown, shown, shown], 0.5, 1]);
  });

  it('gives a file another task where its first let it go and left no trace on it', async () => {
    const s = story();
    await s.act('pause');
    await s.confirm([ABC[0]]);
    const id = (await s.file(ABC[0].file)).task;
    const [{ task }] = queueOf(await readBacklog(s.service, s.service.projects[0]), {
      project: s.service.projects[0],
      now: s.service.now(),
    });
    const withdrawn = {
      ...task,
      subject: { ...task.subject, files: [] },
      state: { kind: 'withdrawn', at: task.state.at },
    };
    await s.service.ledger.tasks(s.name).update(id, () => withdrawn);
    await s.act('resume');
    expect(await s.file(ABC[0].file)).toMatchObject({ status: 'fixing', task: expect.not.stringMatching(id) });
  });

  it('gives twenty racers one task', async () => {
    const s = story();
    await s.report([], { commit: commit(1) });
    await s.report(ABC, { commit: commit(2) });
    await Promise.all(Array.from({ length: 20 }, () => s.report(ABC, { commit: commit(2) })));
    expect(s.runs).toHaveLength(1);
  });

  it('keeps apart files that went red at different commits', async () => {
    const s = story();
    for (const [at, letters] of ['', 'ab', 'abc', 'abc', 'abc'].entries()) {
      await s.report(filesNamed(letters), { commit: commit(at) });
    }
    expect([(await s.take(1)).files.length, (await s.take(2)).files]).toEqual([2, ['c.test.ts']]);
  });

  it('makes what another check confirms later wait for the fix of the same commit', async () => {
    const s = story();
    const type = failure('a.ts', { kind: 'type' });
    for (const check of ['unit', 'types']) await s.report([], { check, commit: commit(1) });
    await s.confirm(filesNamed('a'), { check: 'unit', commit: commit(2) });
    await s.confirm([type], { check: 'types', commit: commit(2) });
    expect([s.runs.length, (await s.file(type.file)).reason]).toEqual([1, expect.stringContaining('a.test.ts')]);
    await s.act('start', type.file);
    expect(s.runs).toHaveLength(2);
  });

  it('groups by a specific message where no green run is known, under one card', async () => {
    const s = story({ mode: 'ask', maxOpenCards: 1 });
    await s.confirm(alike('abc', missing));
    expect(new Set(await s.statuses())).toEqual(new Set(['awaiting-approval']));
    expect((await s.act('approve', 'c.test.ts')).json.files).toHaveLength(3);
  });

  it.each([
    ['two files', 'ab', missing],
    ['a lint rule', 'abc', () => ({ kind: 'lint', message: 'Unexpected var, use let or const instead.' })],
    ['an assertion', 'abc', () => ({ message: 'AssertionError: expected 3 to be 4' })],
    ['an exit code', 'abc', () => ({ message: 'Process completed with exit code 1.' })],
    ['no message', 'abc', () => ({ message: undefined })],
  ])('does not group %s', async (_, letters, more) => {
    const s = story();
    await s.confirm(alike(letters, more));
    expect(s.runs).toHaveLength(letters.length);
  });

  it('leaves out a muted file, and one that passes before the dispatch', async () => {
    const s = await broken(ABC, { mode: 'ask' });
    await s.act('mute', 'a.test.ts');
    s.holdMessages = true;
    await s.act('approve', 'b.test.ts');
    await s.report(filesNamed('ac'), { commit: commit(3) });
    s.holdMessages = false;
    await s.deliver();
    expect([(await s.take(1)).files, await s.statuses()]).toEqual([['c.test.ts'], ['muted', 'resolved', 'fixing']]);
  });

  it('holds 200 files, and the rest wait, also behind a hand-back', async () => {
    const s = story({ confirmCount: 1 });
    const failures = alike(
      Array.from({ length: 205 }, (_, index) => `t${index}`),
      missing,
    );
    await s.report(failures.slice(0, 200), { run: 'r', page: { index: 1, total: 2 } });
    await s.report(failures.slice(200), { run: 'r', page: { index: 2, total: 2 } });
    const { files } = await s.finish(1, { outcome: 'handback' });
    const queued = (await s.overview()).files.filter(({ status }) => status === 'queued');
    expect([files.length, queued.length, s.runs.length]).toEqual([200, 5, 1]);
    expect(queued[0].reason).toContain(files[0]);
  });
});

describe('a fix for some of the files', () => {
  it('counts for those, and the others go on together, with what has been spent', async () => {
    const s = await broken(ABC);
    const first = await s.finish(1, { outcome: 'fixed', costUsd: 0.5, repairs: ['b.test.ts'] });
    expect(await s.take(2)).toMatchObject({ waitingFixes: [first.branch] });
    expect((await s.overview()).files).toMatchObject([
      { status: 'fixing', spentUsd: 0.5 },
      { status: 'ready', branch: first.branch },
      { status: 'fixing', branch: s.runs[1].branch },
    ]);
  });

  it('needs a new approval for the others', async () => {
    const s = await broken(ABC, { mode: 'ask' });
    await s.act('approve', 'a.test.ts');
    await s.finish(1, { outcome: 'fixed', repairs: ['a.test.ts'] });
    expect(await s.statuses()).toEqual(['ready', 'awaiting-approval', 'awaiting-approval']);
  });

  it("cannot go on past the files' budget, one file at a time", async () => {
    const s = await broken(filesNamed('abcdefgh'), { budget: { perFileUsd: 4 } });
    for (let nth = 1; nth <= s.runs.length; nth++) await s.finish(nth, { outcome: 'fixed' });
    expect([s.runs.length, (await s.statuses()).filter((status) => status === 'handed-back').length]).toEqual([2, 6]);
  });

  it('stays open until the last of its files passes', async () => {
    const s = await broken(ABC);
    await s.finish(1, { outcome: 'fixed', repairs: pathsOf(ABC) });
    await s.confirm(filesNamed('c'), { commit: commit(3) });
    await s.pass('2h');
    expect([await s.statuses(), (await s.overview()).landed]).toEqual([['resolved', 'resolved', 'ready'], []]);
  });
});

describe('a waiting fix that repairs more', () => {
  const covered = async (coveredBy) => {
    const s = await broken(ABC);
    const { branch } = await s.finish(1, { outcome: 'fixed', costUsd: 0.5, repairs: ['a.test.ts'] });
    await s.finish(2, { outcome: 'covered', costUsd: 0, coveredBy: coveredBy ?? branch, repairs: ['b.test.ts'] });
    return { s, branch };
  };

  it('takes those files in, and its next round has them', async () => {
    const { s, branch } = await covered();
    expect((await s.overview()).files).toMatchObject([
      { status: 'ready', branch },
      { status: 'ready', branch },
      { status: 'fixing' },
    ]);
    await s.drop({ branch });
    expect((await s.take(4)).files).toEqual(['a.test.ts', 'b.test.ts']);
  });

  it('is a hand-back where no such fix waits', async () => {
    const { s } = await covered('master-debt/unknown');
    expect([await s.statuses(), s.runs.length]).toEqual([['ready', 'handed-back', 'handed-back'], 2]);
  });
});

describe('a file that comes to fail in another way', () => {
  const [A, B] = ABC;
  const other = { ...B, name: 'other' };

  it('is left out of a job that has not been taken, and gets a card of its own', async () => {
    const s = await broken([A, B], { mode: 'ask' });
    await s.act('approve', A.file);
    await s.confirm([A, other], { commit: commit(3) });
    expect([await s.take(1), await s.status(B.file)]).toMatchObject([{ failures: [A] }, 'awaiting-approval']);
  });

  it('ends such a job at no cost where it was the only file', async () => {
    const s = await broken([B], { mode: 'ask' });
    await s.act('approve', B.file);
    await s.confirm([other], { commit: commit(3) });
    const [{ id, token }] = s.runs;
    expect((await s.call(`/jobs/${id}/start`, { body: { worker: 'w' }, token })).code).toBe(409);
    expect(await s.overview()).toMatchObject({
      slots: { used: 0 },
      files: [{ status: 'awaiting-approval', spentUsd: 0 }],
    });
  });

  it('has its new failure spared by a later round', async () => {
    const s = await broken([A, B]);
    const { branch } = await s.finish(1, { outcome: 'fixed', repairs: [A.file, B.file] });
    await s.confirm([A, B, other], { commit: commit(3) });
    await s.drop({ branch });
    expect(await s.take(2)).toSatisfy(({ failures }) => failures.length === 2);
    expect(s.runs[1].spared).toEqual([other]);
  });
});

describe('a hand-back', () => {
  it('is not lifted for one file by a lucky pass of that file', async () => {
    const s = await broken(ABC);
    await s.finish(1, { outcome: 'handback' });
    await s.report(filesNamed('bc'), { commit: commit(3) });
    await s.confirm(ABC, { commit: commit(4) });
    expect([await s.status('a.test.ts'), s.runs.length]).toEqual(['handed-back', 1]);
  });

  it('blocks every file, and one retry takes them all up again', async () => {
    const s = await broken(ABC);
    await s.finish(1, { outcome: 'handback' });
    await s.confirm(ABC, { commit: commit(3) });
    expect([new Set(await s.statuses()), s.runs.length]).toEqual([new Set(['handed-back']), 1]);
    await s.act('retry', 'b.test.ts');
    expect((await s.take(2)).files).toHaveLength(3);
  });
});
