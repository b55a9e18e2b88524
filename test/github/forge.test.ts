import { describe, expect, test } from 'vitest';
import { LOST_ANSWER } from '../support/github/index.ts';
import { BRANCH, BY_FIXER, later, waitingPull } from './world.ts';

test("merging and closing are seen, and a fork's pull request is not ours", async () => {
  const { hub, fix, forge } = await waitingPull();
  hub.open({ branch: BRANCH, fork: 'stranger' });

  hub.close(1);
  expect(await forge.inspect(fix)).toEqual({ state: 'closed' });
  hub.open({ branch: BRANCH });
  expect(await forge.inspect(fix)).toMatchObject({ state: 'open' });
  const commitTime = Number(hub.git('log', '-1', '--format=%ct', hub.merge(3)));
  expect(await forge.inspect(fix)).toEqual({ state: 'merged', commitTime });
});

test('a comment is posted once per id, as text, through paging, a lost answer and a race', async () => {
  const { hub, fix, forge, pull } = await waitingPull();
  pull.comments.push('one', 'two', 'three');
  hub.fail('issues/create-comment', LOST_ANSWER);
  const comment = (id) => forge.comment(fix, { id, text: `<b>${id}</b>` });
  for (const ids of [['a'], ['a'], ['b', 'b']]) await Promise.all(ids.map(comment));
  expect(pull.comments.slice(3).map((body) => body.split('\n').at(-1))).toEqual([
    '\\<b\\>a\\</b\\>',
    '\\<b\\>b\\</b\\>',
  ]);
});

test('a fix is made a draft and marked ready, however often that is asked', async () => {
  const { fix, forge, pull } = await waitingPull();
  for (const draft of [true, false]) {
    await forge.setDraft(fix, draft);
    await forge.setDraft(fix, draft);
    expect([pull.draft, (await forge.inspect(fix)).draft]).toEqual([draft, draft]);
  }
});

describe('putting back', () => {
  const earlier = () => Date.now() - 5000;

  test('runs old failures again once their run is over, leaves new ones, and enqueues nothing', async () => {
    const { hub, head, fix, forge, pull } = await waitingPull();
    const old = hub.check(head, { name: 'unit', run: 1, at: earlier() });
    const slow = hub.check(head, { name: 'slow', run: 1, conclusion: null });
    const fresh = hub.check(head, { name: 'lint', at: later() });
    hub.check(head, { kind: 'status', name: 'jenkins', at: earlier() });
    const ready = { ...fix, since: Date.now() };
    expect(await forge.putBack(ready)).toBe(false);
    slow.conclusion = 'success';
    expect(await Promise.all([forge.putBack(ready), forge.putBack(ready)])).toEqual([true, true]);
    expect(await forge.putBack(ready)).toBe(true);
    expect([old.reruns, fresh.reruns, pull.queued]).toEqual([1, undefined, undefined]);
    expect(pull.comments).toEqual([expect.stringMatching(/run them again:\n- jenkins$/)]);
  });

  test("re-enqueues what the queue dropped, when the new head's checks have passed", async () => {
    const { hub, push, fix, forge, pull } = await waitingPull();
    hub.enqueue(1, earlier());
    await hub.eject(1);
    const head = push(BRANCH, { more: '' }, BY_FIXER);
    const unit = hub.check(head, { name: 'unit', required: true, conclusion: null });
    const ready = { ...fix, heads: [...fix.heads, head], since: later() };
    expect([await forge.putBack(ready), pull.queued]).toEqual([false, false]);
    unit.conclusion = 'success';
    expect([await forge.putBack(ready), await forge.putBack(ready), pull.queued]).toEqual([true, true, true]);
    expect(pull.timeline).toHaveLength(3);
  });

  test.for([
    ['took it out', 'manual', () => {}],
    ['has amended it since', 'failed_checks', ({ amend }) => amend()],
    ['has pushed to it since', 'failed_checks', ({ push }) => push(BRANCH, { mine: '' })],
    [
      'has closed and reopened it',
      'failed_checks',
      ({ hub, pull }) => [hub.close(1), Object.assign(pull, { state: 'open' })],
    ],
  ])('does not re-enqueue it if a person %s', async ([, reason, act]) => {
    const world = await waitingPull();
    world.hub.enqueue(1, earlier());
    await world.hub.eject(1, { reason });
    act(world);
    expect([await world.forge.putBack({ ...world.fix, since: later() }), world.pull.queued]).toEqual([true, false]);
  });
});

describe('retiring', () => {
  test('closes an open fix with one comment and deletes its branch', async () => {
    const { hub, fix, forge, pull } = await waitingPull();
    hub.fail('pulls/update');
    await expect(forge.retire(fix, 'The debt has gone.')).rejects.toThrow('500');
    await forge.retire(fix, 'The debt has gone.');
    await forge.retire(fix, 'The debt has gone.');
    expect(pull).toMatchObject({ state: 'closed', comments: [expect.stringContaining('The debt has gone.')] });
    expect(hub.tip(BRANCH)).toBeUndefined();
  });

  test("deletes no branch that is not a fixer's", async () => {
    const { hub, head, fix, forge } = await waitingPull();
    hub.git('branch', 'feature', head);
    await forge.retire({ ...fix, branch: 'feature' }, 'Done.');
    expect(hub.tip('feature')).toBe(head);
  });

  test('deletes the branch of a merged fix in silence', async () => {
    const { hub, fix, forge, pull } = await waitingPull();
    hub.merge(1);
    await forge.retire(fix, 'It has landed.');
    expect([hub.tip(BRANCH), pull.comments]).toEqual([undefined, []]);
  });

  test.for(['open', 'merged'])("keeps a person's commit, even beneath a fixer's (%s)", async (state) => {
    const { hub, push, fix, forge } = await waitingPull();
    push(BRANCH, { second: '' }, BY_FIXER);
    push(BRANCH, { mine: '' });
    const head = push(BRANCH, { more: '' }, BY_FIXER);
    if (state === 'merged') hub.merge(1, 'merge');
    await forge.retire({ ...fix, heads: [...fix.heads, head] }, 'Done.');
    expect(hub.tip(BRANCH)).toBe(head);
  });
});
