import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { classifyByBaseline, saveBaseline } from '../../../lib/report/ci/baseline.ts';
import { sandbox } from '../../support/sandbox.ts';

const debt = { check: 'gcc-style', failures: [{ kind: 'type', file: 'a.py' }], passed: [], skipped: [] };

test.each([
  [{ id: '1' }, 0],
  [{ id: '1', attempt: 2 }, 1],
  [{ id: '2' }, 1],
])("one run's reports add up, and a later one replaces them: %j", async (run, fresh) => {
  const file = path.join(sandbox().dir, 'baseline.json');
  await saveBaseline(file, [debt], { id: '1' });
  await saveBaseline(file, [{ ...debt, failures: [] }], run);
  expect((await classifyByBaseline(file, debt)).new).toHaveLength(fresh);
});

const test1 = (file, message = 'expected 404 to be 200') => ({ kind: 'test', file, name: 'adds', message });
const reportOf = (failures, more = {}) => ({ ...debt, failures, ...more });

/** Saves each of `reports` as a run of its own. */
async function baselineOf(...reports) {
  const file = path.join(sandbox().dir, 'baseline.json');
  for (const [id, report] of reports.entries()) await saveBaseline(file, [report], { id: `${id}` });
  return { file, blames: async (...failures) => (await classifyByBaseline(file, reportOf(failures))).new };
}

test('a partial run clears only what it shows to have passed, and a skip clears nothing', async () => {
  const [a, b] = [test1('a.js'), test1('b.js')];
  const partial = await baselineOf(
    reportOf([a, b]),
    reportOf([], { partial: 'only some files ran', passed: ['b.js'] }),
  );
  const skipping = await baselineOf(reportOf([a, b]), reportOf([], { skipped: [{ file: 'a.js', name: 'adds' }] }));
  expect([await partial.blames(a, b), await skipping.blames(a, b)]).toEqual([[b], [b]]);
});

test('it learns what varies, and holds no text', async () => {
  const order = (id, status) => test1('a.js', `order ${id} got ${status}\nfrom warehouse`);
  const { file, blames } = await baselineOf(reportOf([order(1, 404)]), reportOf([order(2, 404)]));
  expect([await blames(order(3, 404)), await blames(order(3, 500))]).toEqual([[], [order(3, 500)]]);
  expect(fs.readFileSync(file, 'utf8')).not.toMatch(/a\.js|adds|order|warehouse/);
});

test('a baseline of format 1 excuses a failure whose key has changed, until a whole run replaces it', async () => {
  const old = { kind: 'test', file: 'a.test.ts', name: 'adds', message: '/ci/a.cpp:12\nno rate' };
  const { file, blames } = await baselineOf();
  fs.writeFileSync(
    file,
    JSON.stringify({ v: 1, checks: [{ check: debt.check, run: '1#1', failures: { e7feca2a7e3155d3: 1 } }] }),
  );
  await saveBaseline(file, [reportOf([], { partial: 'only some files ran' })], { id: '2' });
  expect(await blames(old, { ...old })).toHaveLength(1);
  await saveBaseline(file, [reportOf([])], { id: '3' });
  expect(await blames(old)).toEqual([old]);
});
