import { expect, test } from 'vitest';
import { RATE_LIMIT } from '../support/github/index.ts';
import { BRANCH, later, waitingPull } from './world.ts';

const stamped = (lines) => lines.map((line) => `2027-01-01T10:00:00.1234567Z ${line}\n`).join('');

test('a failed job is a drop that names its job and step, with the log up to its error', async () => {
  const { hub, head, base, fix, forge, drop } = await waitingPull();
  for (const name of ['a', 'b', 'c']) hub.check(head, { name, conclusion: 'success' });
  hub.check(head, { name: 'slow', conclusion: null });
  expect(await forge.inspect(fix)).toMatchObject({ state: 'open', head, base, drop: undefined });

  const noise = (text) => Array(20_000).fill(text);
  const log = stamped([
    ...noise('installing'),
    '\u001b[31mexpected 5\u001b[0m',
    '##[error]Exit code 1.',
    ...noise('cleaning up'),
  ]);
  hub.check(head, { name: 'unit', log });
  hub.fail('graphql', RATE_LIMIT);
  hub.fail('graphql', { status: 502 });
  const seen = await drop();
  expect(seen).toMatchObject({ failure: 'CI / unit / Run tests', blamed: true, redOnBase: false });
  expect(seen.log).toMatch(/installing\nexpected 5\n##\[error\]Exit code 1\.$/);
  expect(seen.log.length).toBeLessThan(8000);
  expect((await drop()).id).toBe(seen.id);
  expect(await drop({ since: later() })).toBeUndefined();
});

test("statuses and other Apps' checks count, and an expired log loses no drop", async () => {
  const { hub, head, drop } = await waitingPull();
  hub.check(head, { kind: 'status', name: 'jenkins', conclusion: 'error', log: 'Build 7 failed' });
  hub.check(head, { kind: 'app', name: 'buildkite', conclusion: 'timed_out', log: 'Too slow' });
  hub.check(head, { name: 'unit', expired: true });
  expect(await drop()).toMatchObject({
    failure: 'CI / unit / Run tests; buildkite; jenkins',
    log: 'jenkins:\nBuild 7 failed\n\nbuildkite:\nToo slow\n\nCI / unit:\n',
  });
});

test('what is optional, superseded, cancelled or still running is no drop', async () => {
  const { hub, head, drop } = await waitingPull();
  hub.check(head, { kind: 'status', name: 'coverage' });
  hub.check(head, { name: 'lint', required: true, at: Date.now() - 9000 });
  hub.check(head, { name: 'lint', required: true, conclusion: 'success' });
  hub.check(head, { name: 'build', required: true, conclusion: 'cancelled' });
  hub.check(head, { name: 'unit', run: 1 });
  hub.check(head, { name: 'gate', run: 1, required: true, step: 'All green' });
  const slow = hub.check(head, { name: 'slow', run: 1, conclusion: null });
  expect(await drop()).toBeUndefined();
  slow.conclusion = 'success';
  expect((await drop()).failure).toBe('CI / gate / All green; CI / unit / Run tests');
});

test('red on base looks past a base that is still building, and needs every job and the same step', async () => {
  const { hub, head, base, push, drop } = await waitingPull();
  hub.check(base, { name: 'unit' });
  const building = hub.check(push('main', { other: '' }), { name: 'unit', conclusion: null });
  hub.check(head, { name: 'unit' });
  expect((await drop()).redOnBase).toBe(true);
  Object.assign(building, { conclusion: 'failure', step: 'Install' });
  expect((await drop()).redOnBase).toBe(false);
  building.step = 'Run tests';
  hub.check(head, { name: 'lint' });
  expect((await drop()).redOnBase).toBe(false);
});

test('a conflict is seen though each push to the base makes GitHub forget it, and not while its head lags', async () => {
  const { pull, push, drop } = await waitingPull();
  const base = push('main', { 'sum.js': 'a * b\n' });
  const seen = await drop({ since: later() });
  expect(seen).toMatchObject({ conflictWith: base, blamed: true });
  push('main', { other: '' });
  expect((await drop()).id).not.toBe(seen.id);
  Object.assign(pull, { mergeable: 'CONFLICTING', lagging: true });
  push(BRANCH, { more: '' });
  expect(await drop()).toBeUndefined();
});

test('the merge queue: the fix is to blame unless it was stacked on the same failure', async () => {
  const { hub, base, drop } = await waitingPull();
  const eject = (options) => {
    hub.enqueue(1);
    return hub.eject(1, options);
  };
  await eject({ tested: (group) => hub.check(group, { name: 'unit', log: 'boom' }) });
  expect(await drop()).toMatchObject({
    failure: 'CI / unit / Run tests',
    blamed: true,
    redOnBase: false,
    log: 'CI / unit:\nboom',
  });
  expect(await drop({ since: later() })).toBeUndefined();
  hub.check(base, { name: 'unit' });
  expect(await drop()).toMatchObject({ blamed: true, redOnBase: true });

  await eject({ behindAnother: true, tested: (group) => hub.check(group, { name: 'unit' }) });
  expect((await drop()).blamed).toBe(true);
  await eject({ behindAnother: true, tested: (...both) => both.map((sha) => hub.check(sha, { name: 'unit' })) });
  expect((await drop()).blamed).toBe(false);

  await eject({ reason: 'merge_conflict' });
  expect(await drop()).toMatchObject({ failure: 'merge queue: merge_conflict', blamed: false });
  for (const reason of ['manual', 'merged', 'queue_cleared', null]) {
    await eject({ reason });
    expect(await drop()).toBeUndefined();
  }
});
