import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { BROKEN, FILE, MEND, MENDED, put, SOURCE } from '../fixer/world.ts';
import { journey } from '../github/journey.ts';

const CART = 'src/cart.mjs';
const CART_TEST = 'test/cart.test.mjs';
const cart = (body) => `import { total } from './price.mjs';\nexport const withFee = (price, fee) => ${body};\n`;

/** The cart leans on the bug, so mending the price breaks it. */
const LEANS_ON_THE_BUG = {
  [CART]: cart('total(price, fee)'),
  [CART_TEST]: `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withFee } from '../src/cart.mjs';

test('adds the fee', () => {
  assert.equal(withFee(3, 4), 7);
});
`,
};
const MEND_CART = put(CART, cart('total(price, 1) + fee'));

async function waitingFix(options) {
  const world = await journey({ agents: [MEND], ...options });
  await world.buildMain();
  const { branch } = await world.reaches('ready', 'fixed');
  return { ...world, branch, head: () => world.onOrigin('rev-parse', branch), pull: world.hub?.pulls[0] };
}

test('a check that fails in the merge queue is fixed in a second round, and the fix is put back', async () => {
  const { hub, pull, head, build, reaches, briefs, eventually } = await waitingFix({
    files: LEANS_ON_THE_BUG,
    agents: [MEND, MEND_CART],
  });
  hub.enqueue(1);
  await hub.eject(1, { tested: (group) => build(group, CART_TEST) });
  const { rounds } = await reaches('ready', 'fixed', 'fixed');
  expect(rounds[1].failure).toBe('CI / unit / Run tests');
  expect(briefs()[1]).toMatch(/CI \/ unit \/ Run tests.*12 !== 7/s);
  expect((await build(head(), CART_TEST)).conclusion).toBe('success');
  await eventually(() => expect(pull.queued).toBe(true));
  expect(hub.pulls).toHaveLength(1);
});

test("a drop seen both ways is one round, which keeps a person's commit and so the branch", async () => {
  const world = await waitingFix({ files: LEANS_ON_THE_BUG, agents: [MEND, MEND_CART] });
  const { hub, service, pull, branch, head, reaches, eventually } = world;
  const theirs = world.push(branch, { 'NOTES.md': 'Reviewed.\n' });
  const { log } = await world.build(theirs, CART_TEST);
  await service.admin('/drops', { branch, head: theirs, id: 'from-ci', failure: 'unit', log });
  await reaches('ready', 'fixed', 'fixed');
  expect(world.onOrigin('rev-parse', `${branch}^`)).toBe(theirs);

  const last = head();
  hub.merge(1, 'merge');
  await world.buildMain();
  await reaches('resolved', 'fixed', 'fixed');
  await eventually(() => expect(hub.calls).toContain('pulls/list-commits'));
  await service.pass();
  expect([head(), pull.timeline]).toEqual([last, []]);
});

test('a fix that failed on debt that has since been repaired gets the base, and no agent', async () => {
  const broken = { ...LEANS_ON_THE_BUG, [CART]: cart('price - fee') };
  const { hub, push, head, build, reaches, briefs } = await waitingFix({ files: broken });
  const tested = hub.testMerge(1);
  push('main', { [CART]: cart('price + fee') });
  expect((await build(tested, CART_TEST, head())).conclusion).toBe('failure');
  await reaches('ready', 'fixed', 'merged');
  expect([(await build(hub.testMerge(1), CART_TEST, head())).conclusion, briefs().length]).toEqual(['success', 1]);
});

describe('a stop rule hands the fix back, in the pull request too', () => {
  async function expectHandBack({ reaches, pull, eventually, head }, rule, outcomes) {
    const { reason, rounds } = await reaches('handed-back', ...outcomes);
    expect([reason, rounds.at(-1).rule]).toEqual([expect.stringContaining(`"${rule}"`), rule]);
    await eventually(() =>
      expect(pull.comments).toEqual([
        expect.stringMatching(`"${rule}"[^]*Round ${outcomes.length}: ${outcomes.at(-1)}`),
      ]),
    );
    expect([pull.state, pull.head]).toEqual(['open', head()]);
  }

  test('unchanged', async () => {
    const world = await waitingFix({ files: LEANS_ON_THE_BUG, agents: [MEND, '', ''] });
    await world.build(world.head(), CART_TEST);
    await expectHandBack(world, 'unchanged', ['fixed', 'unchanged']);
  });

  test('repeated', async () => {
    const world = await waitingFix({ files: LEANS_ON_THE_BUG, agents: [MEND, MEND_CART] });
    await world.build(world.head(), CART_TEST);
    await world.reaches('ready', 'fixed', 'fixed');
    world.hub.check(world.head(), { name: 'unit', log: 'It fails on Windows.', at: Date.now() + 1000 });
    await expectHandBack(world, 'repeated', ['fixed', 'fixed', 'flaky']);
  });

  test('flaky, after running the job again twice', async () => {
    // A timed pass may ask for the same re-run once more. GitHub refuses that while the job runs, but this job takes no time.
    const world = await waitingFix({ agents: [MEND, '', ''], reconcileEvery: '1h' });
    const job = world.hub.check(world.head(), { name: 'browser', log: 'Timed out.' });
    for (const reruns of [1, 2]) {
      await world.service.pass();
      await world.eventually(() => expect(job.reruns).toBe(reruns));
      world.hub.finish(job, 'failure');
    }
    await world.service.pass();
    await expectHandBack(world, 'flaky', ['fixed', 'flaky', 'flaky', 'flaky']);
    expect(job.reruns).toBe(2);
  });
});

test('a fix that only shared a broken batch is put back once, with no round', async () => {
  const { hub, service, pull, reaches, eventually } = await waitingFix();
  const tested = (group, beneath) => [group, beneath].map((sha) => hub.check(sha, { name: 'unit' }));
  hub.enqueue(1);
  await hub.eject(1, { behindAnother: true, tested });
  await eventually(() => expect(pull.queued).toBe(true));
  // GitHub's clock shows whole seconds, and no queue is faster than that.
  await sleep(1000);
  await hub.eject(1, { behindAnother: true, tested });
  await service.pass();
  expect([pull.queued, (await reaches('ready', 'fixed')).reason]).toEqual([false, expect.stringContaining('put back')]);
});

test('a waiting fix whose debt went away is closed with a comment', async () => {
  const { pull, push, buildMain, branches, eventually } = await waitingFix();
  push('main', { [FILE]: "import { test } from 'node:test';\ntest('multiplies', () => {});\n" });
  await buildMain();
  await eventually(() => expect(branches()).toEqual(['main']));
  expect(pull).toMatchObject({
    state: 'closed',
    comments: [expect.stringContaining('has gone from the default branch')],
  });
});

test('a fix that a person closes is handed back, and retry clears it away and starts afresh', async () => {
  const { hub, service, reaches, branches, eventually } = await waitingFix({ agents: [MEND, MEND] });
  hub.close(1);
  await reaches('handed-back', 'fixed');
  await service.admin('/actions', { action: 'retry', file: FILE });
  const { branch } = await reaches('ready', 'fixed');
  await eventually(() => expect(branches()).toEqual(['main', branch]));
  expect(hub.pulls.map(({ state }) => state)).toEqual(['closed', 'open']);
});

test('with plain git, a conflict is merged, a squash is noticed and the branch is deleted', async () => {
  const noted = (source) => source.replace('\n', ' // in cents\n');
  const { repo, branch, push, buildMain, reaches, branches, eventually } = await waitingFix({
    on: 'git',
    agents: [MEND, put(SOURCE, noted(MENDED))],
  });
  push('main', { [SOURCE]: noted(BROKEN) });
  await reaches('ready', 'fixed', 'merged');
  repo.git('fetch', 'origin');
  repo.git('merge', '--squash', `origin/${branch}`);
  repo.commit({});
  repo.git('push', 'origin', 'HEAD:main');
  await eventually(() => expect(branches()).toEqual(['main']));
  await buildMain();
  await reaches('resolved', 'fixed', 'merged');
});
