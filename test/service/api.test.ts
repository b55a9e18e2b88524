import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { failure, START, quickStory as story } from '../support/story.ts';

const A = failure('a.test.ts');
const body = { v: 1, failures: [A] };

describe('the gates of /triage', () => {
  it('come in the order 401, 429, 403, 400, skipped', async () => {
    const s = story({ enabled: false, runsPerMinute: 1 });
    const send = async (options) => (await s.call('/triage', { body: '{', ...options })).code;
    expect([await send({ token: 'wrong' }), await send(), await send()]).toEqual([401, 403, 429]);
    s.configure({ enabled: true, runsPerMinute: 9 });
    const headers = { 'x-master-debt-project': 'no/such' };
    expect(await send({ headers })).toBe(400);
    expect((await s.ok('/triage', { body, headers })).skipped).toMatch(/not in the settings/);
  });

  it('let an admitted run in for free, also in a later minute', async () => {
    const s = story({ runsPerMinute: 1 });
    await s.report([], { run: 'old', check: 'lint' });
    await s.wait('1m');
    await s.report([], { run: 'old', check: 'unit' });
    await s.report([], { run: 'new' });
    const refused = await s.call('/triage', { body });
    expect([refused.code, refused.headers['retry-after']]).toEqual([429, '60']);
  });

  it('skip a project with no runner, unless it only watches', async () => {
    const s = story({ project: { runner: undefined } });
    expect((await s.report([A])).skipped).toMatch(/no runner/);
    s.configure({ mode: 'watch' });
    expect((await s.report([A])).files).toMatchObject([{ seen: 1 }]);
  });

  it.each([
    [{ failures: [A, { ...A, kind: 'style' }] }, 'failures[1].kind'],
    [{ failures: [{ ...A, file: 'src/../../a.ts' }] }, 'failures[0].file'],
    [{ failures: [{ ...A, file: 'C:\\a.ts' }] }, 'failures[0].file'],
    [{ failures: Array(201).fill(A) }, 'failures: at most 200'],
    [{ shard: { index: 3, total: 2 } }, 'shard.index'],
    [{ commit: { sha: 'abcd', time: START } }, 'commit.time'],
    [{ colour: 'red' }, 'colour: unknown key'],
  ])('name the field at fault in %#, and store nothing', async (fault, field) => {
    const s = story();
    const { code, json } = await s.call('/triage', { body: { ...body, ...fault } });
    expect([code, json.error.code, await s.statuses()]).toEqual([400, 'bad-request', []]);
    expect(json.error.message).toContain(field);
  });

  it.each([
    [{ passed: Array(400_000).fill(0) }, 'passed[4]', 'passed[5]'],
    [{ skipped: Array(300_000).fill({}) }, 'skipped[4]', 'skipped[5]'],
    [{ outline: { testFiles: Array(50_000).fill('x') } }, 'testFiles[4]', 'testFiles[5]'],
    [{ failures: [{ ...A, owners: Array(400_000).fill(0) }] }, 'owners: at most 20', 'owners[0]'],
    [{ commit: { sha: 'abcd', time: 1, ancestors: Array(400_000).fill(0) } }, 'ancestors: at most 100', 'ancestors[0]'],
    [Object.fromEntries(Array.from({ length: 80_000 }, (_, n) => [`k${n}`, 0])), 'k9: unknown key\n  and more', 'k10'],
  ])('stop at the first few faults of a long body, in %#', async (fault, named, unnamed) => {
    const { code, json } = await story().call('/triage', { body: { ...body, ...fault } });
    expect([code, json.error.message]).toEqual([400, expect.stringContaining(named)]);
    expect(json.error.message).not.toContain(unnamed);
  });

  it('refuse a body over 1 MB, and read one with a byte-order mark', async () => {
    const s = story();
    expect((await s.call('/triage', { body: { v: 1, failures: [{ ...A, message: 'x'.repeat(2 ** 20) }] } })).code).toBe(
      413,
    );
    expect((await s.call('/triage', { body: `\ufeff${JSON.stringify(body)}` })).code).toBe(200);
  });
});

it('takes one file by any spelling of its path', async () => {
  const s = story();
  for (const file of ['src/a.ts', './src/a.ts', 'src\\a.ts']) await s.report([{ kind: 'type', file }]);
  expect((await s.overview()).files).toMatchObject([{ file: 'src/a.ts', seen: 3 }]);
});

describe('tokens', () => {
  it('keep projects apart, and name the project where they are its own', async () => {
    const s = story({ others: { 'acme/api': {} }, secrets: (name) => ({ projectTokens: { [name]: 'own' } }) });
    const read = async (token, project) =>
      (await s.call('/status', { token, headers: { 'x-master-debt-project': project } })).code;
    expect([await read('own'), await read('report', s.name), await read('own', 'acme/api')]).toEqual([200, 401, 401]);
    expect([await read('report', 'acme/api'), await read('admin', s.name), await read('admin')]).toEqual([
      200, 200, 400,
    ]);
  });

  it("open only a job's own routes, for a job token", async () => {
    const s = story();
    await s.confirm([A, failure('b.test.ts')]);
    const [one, two] = s.runs;
    for (const route of [`/jobs/${two.id}/start`, '/triage', '/actions']) {
      expect((await s.call(route, { body: { worker: 'w' }, token: one.token })).code).toBe(401);
    }
  });

  it('are not needed with a tracker link, which only reads, and expires', async () => {
    const s = story();
    const query = Object.fromEntries(new URL((await s.ok('/tracker-link', { body: {} })).url).searchParams);
    const open = async (route, change) => (await s.call(route, { token: null, query: { ...query, ...change } })).code;
    expect([await open('/tracker'), await open('/tracker.md'), await open('/status')]).toEqual([200, 200, 401]);
    expect(await open('/tracker', { expires: `${query.expires}0` })).toBe(401);
    await s.wait('13h');
    expect(await open('/tracker')).toBe(401);
  });
});

it('limits actions and drops, but never the pause', async () => {
  const s = story({ runsPerMinute: 1 });
  const codes = [];
  for (const action of ['resume', 'resume', 'pause', 'pause']) codes.push((await s.act(action)).code);
  for (const branch of ['a', 'b']) codes.push((await s.call('/drops', { body: { branch } })).code);
  expect(codes).toEqual([200, 429, 200, 429, 200, 429]);
});

it('answers an unknown route or method as an error', async () => {
  const s = story();
  expect([(await s.call('/nothing')).code, (await s.call('/triage')).code]).toEqual([404, 405]);
});

it('compresses a large answer', async () => {
  const s = story({ mode: 'watch' });
  await s.report(Array.from({ length: 150 }, (_, index) => failure(`${index}.ts`, { message: 'long '.repeat(300) })));
  const { body: zipped } = await s.call('/status', { headers: { 'accept-encoding': 'gzip, br' } });
  expect(JSON.parse(gunzipSync(Buffer.from(zipped, 'base64'))).files).toHaveLength(150);
});

it('tells the doctor what is wrong, with a remedy', async () => {
  const s = story();
  const faults = async () => (await s.ok('/doctor')).findings.filter(({ remedy }) => remedy).map(({ check }) => check);
  expect(await faults()).toEqual(['reconcile pass', 'default branch']);
  await s.report([]);
  await s.pass();
  expect(await faults()).toEqual([]);
});
