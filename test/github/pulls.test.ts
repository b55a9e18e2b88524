// The service on a story's clock, with the real GitHub adapter and the stand-in.
import { describe, expect, test } from 'vitest';
import { filesNamed, quickStory } from '../support/story.ts';
import { ACTIONS_PROJECT, BRANCH, connect, onGitHub } from './world.ts';

const LABEL = 'master-debt:land';
const branch = 'vouchers';
const CLEAN_MERGE = 'Merge main\n\nMaster-Debt-Job: job-1';
const WRITTEN = 'Fix\n\nMaster-Debt-Verdict: proved\nMaster-Debt-Job: job-1';
const ago = (seconds) => Date.now() - seconds * 1000;

async function openPull(settings) {
  const world = await onGitHub();
  const { hub, repo, push } = world;
  hub.pageSize = 100;
  repo.git('branch', branch, 'main');
  Object.assign(world.box.env, { GIT_COMMITTER_DATE: new Date(ago(600)).toISOString() });
  const head = push(branch, { voucher: '' });
  delete world.box.env.GIT_COMMITTER_DATE;
  const pull = hub.open({ branch });
  const s = quickStory({ forge: connect(hub).forgeFor(ACTIONS_PROJECT), startAt: Date.now(), ...settings });
  const view = async () => (await s.overview()).pulls[0];
  return { ...world, head, pull, s, view, pass: () => s.pass('1s') };
}

async function labelled(settings) {
  const world = await openPull(settings);
  world.hub.label(1, LABEL, { by: 'maintainer', at: ago(60) });
  await world.pass();
  return world;
}

test('a pass finds what is opted in with one call, however many pull requests are open', async () => {
  const { hub, pull, pass, view } = await openPull({ landQueueDrops: true });
  const other = { ...pull, branch: BRANCH, head: hub.tip(BRANCH), labels: [], timeline: [] };
  for (let number = 2; number < 300; number++) hub.pulls.unshift({ ...other, number });
  await pass();
  hub.calls.length = 0;
  await pass();
  expect([hub.calls, await view()]).toEqual([['graphql'], undefined]);
  hub.label(1, LABEL);
  await pass();
  expect(await view()).toMatchObject({ branch, status: 'ready', pullRequest: expect.stringMatching(/pull\/1$/) });
});

test('a label that cannot count is answered once and taken off', async () => {
  const { hub, pull, pass, view } = await openPull();
  const others = [{ fork: 'stranger' }, { draft: true }, { base: branch }].map((more) => hub.open({ branch, ...more }));
  hub.label(1, LABEL, { by: 'triager' });
  for (const { number } of others) hub.label(number, LABEL);
  await pass();
  await pass();
  expect(await view()).toBeUndefined();
  expect([pull, ...others].map(({ labels, comments }) => [labels, comments])).toEqual(
    [/write access/, /fork/, /draft/, /aimed at vouchers/].map((why) => [[], [expect.stringMatching(why)]]),
  );
});

test.for([
  ['its label was taken off', ({ pull }) => pull.labels.pop()],
  ['it is a draft', ({ pull }) => Object.assign(pull, { draft: true })],
  ['it is aimed at master-debt/src-sum', ({ pull, fix }) => Object.assign(pull, { base: fix.branch })],
  ['someone ran', ({ s }) => s.act('unland', undefined, { branch })],
])('its running fixer is cancelled, and it stays out, where %s', async ([why, act]) => {
  const world = await labelled();
  const { hub, head, pull, s, pass, view } = world;
  await s.drop({ branch });
  await s.take(1);
  await act(world);
  await pass();
  await pass();
  expect([s.runs[0].cancelled, await view(), pull.labels]).toEqual([true, undefined, []]);
  expect([pull.state, hub.tip(branch), pull.comments]).toEqual(['open', head, [expect.stringContaining(why)]]);
});

test('one comment tells of the rounds, the cost and the rule, as text, and a new label goes on from there', async () => {
  const { hub, head, pull, s, pass, view } = await labelled();
  hub.check(head, { name: 'unit | @octocat', at: ago(5) });
  await pass();
  await s.finish(1, { outcome: 'unchanged', costUsd: 0.25 });
  await pass();
  expect((await view()).status).toBe('handed-back');
  expect(pull.comments).toEqual([
    expect.stringMatching(/"unchanged".*put it on again.*\| 1 \| CI \/ unit \\\|.*\$0\.25/s),
  ]);
  expect(pull.comments[0]).not.toContain('@octocat');

  pull.labels.pop();
  hub.label(1, LABEL);
  await pass();
  expect([(await s.take(2)).round, pull.comments]).toEqual([2, [expect.stringContaining('a fixer goes to it')]]);
});

describe('dropped from the merge queue', () => {
  async function ejected(settings) {
    const world = await openPull(settings);
    const eject = async (at) => {
      world.hub.enqueue(1, at);
      await world.hub.eject(1, { tested: (group) => world.hub.check(group, { name: 'unit' }) });
      await world.pass();
    };
    await eject(ago(60));
    await world.s.wait('10s');
    return { ...world, eject };
  }

  test('it is left alone by default', async () => {
    expect(await (await ejected()).view()).toBeUndefined();
  });

  test.for([
    ['a flaky round goes back', {}, 'flaky', undefined, true],
    ['a clean merge goes back', {}, 'merged', CLEAN_MERGE, true],
    ["a model's commit waits for a person", {}, 'fixed', WRITTEN, false],
    ['that goes back too where the project says so', { landModelCommits: true }, 'fixed', WRITTEN, true],
  ])('%s', async ([, settings, outcome, message, isQueued]) => {
    const { s, head, pull, push } = await ejected({ landQueueDrops: true, ...settings });
    pull.autoMergeAt = ago(60);
    const headAfter = message ? push(branch, { more: '' }, message) : head;
    await s.finish(1, { outcome, headBefore: head, headAfter });
    expect([pull.queued, pull.autoMergeAt !== undefined]).toEqual([isQueued, isQueued]);
    expect(pull.comments[0].includes('Auto-merge was turned off')).toBe(!isQueued);
  });

  test('the same drop does not take it up again, and a later one does not renew its budget', async () => {
    const { s, pull, pass, view, eject } = await ejected({ landQueueDrops: true, budget: { perPullRequestUsd: 3 } });
    await s.finish(1, { outcome: 'handback' });
    await pass();
    expect((await view()).reason).toMatch(/handed the work back/);
    await eject();
    pull.timeline.at(-1).createdAt = new Date(s.service.now()).toISOString();
    await pass();
    expect([(await view()).reason, s.runs.length]).toEqual([expect.stringMatching(/perPullRequestUsd/), 1]);
  });
});

test('a doubted fix is made a draft, and marking that ready accepts it', async () => {
  const { hub, head, s, pass } = await openPull();
  const [debt] = filesNamed('a');
  await s.confirm([debt]);
  const job = await s.take(1);
  hub.git('branch', job.branch, head);
  const fix = hub.open({ branch: job.branch });
  const proof = { steps: [], doubts: [{ rule: 'old-tests', message: 'Changed' }] };
  await s.finish(1, { outcome: 'fixed', headAfter: head, proof });
  await pass();
  expect([fix.draft, await s.status(debt.file)]).toEqual([true, 'needs-decision']);
  fix.draft = false;
  await pass();
  expect(await s.status(debt.file)).toBe('ready');
});
