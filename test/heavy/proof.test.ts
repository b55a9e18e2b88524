import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { BRANCH, BROKEN, FILE, MEND, MENDED, put, SOURCE, sh, TESTS, UNIT, world } from '../fixer/world.ts';

const FLIP = put(FILE, TESTS.replace('4), 12', '4), 7'));
const total = (body) => put(SOURCE, `export const total = (price, count) => ${body};\n`);
const rulesOf = ({ proof }) => proof.doubts.map(({ rule }) => rule);

/** A green history, and then a commit that leaves `source`. */
async function broken({ source = BROKEN, message = 'Tidy the total', files, ...options } = {}) {
  const w = await world({ files: { [SOURCE]: MENDED, ...files }, ...options });
  const culprit = w.repo.commit({ [SOURCE]: source }, message);
  w.repo.commit({ 'NOTES.md': 'Notes' });
  w.repo.git('push', 'origin', 'main');
  return { ...w, culprit };
}

/** Fixes `w` with a repair that also adds a test, so that the old tests run too, and counts the runs of the check. */
async function countRuns({ commitsSince, tests = TESTS }) {
  const counted = (argv) => sh('printf . >> "$NOTES/runs"; exec "$@"', ...argv);
  const checks = { unit: { run: counted(UNIT.run), all: counted(['node', '--test', '--test-reporter=junit']) } };
  const w = await world({ files: { [SOURCE]: MENDED, [FILE]: tests }, settings: { repeats: 5, checks } });
  for (let index = 0; index < 8; index++) w.repo.commit({ 'NOTES.md': `Before ${index}` });
  const culprit = w.repo.commit({ [SOURCE]: BROKEN, [FILE]: `${tests}// Tidied.\n` }, 'Tidy the total');
  for (let index = 0; index < commitsSince; index++) w.repo.commit({ 'NOTES.md': `After ${index}` });
  w.repo.git('push', 'origin', 'main');
  const result = await w.fix(total('count * price') + put(FILE, `${tests}test('loads', () => {});\n`));
  expect(rulesOf(result)).toEqual([]);
  expect(result.proof.steps).toContainEqual({ step: 'Varied tests', result: expect.stringContaining('behaves as') });
  expect(w.onOrigin('log', '-1', '--format=%B', BRANCH)).toContain(`Culprit: ${culprit.slice(0, 7)} by Test: Tidy`);
  return w.note('runs').length;
}

test('the proof takes at most 25 runs where the culprit is among the last eight commits', async () => {
  expect(await countRuns({ commitsSince: 7 })).toBeLessThanOrEqual(25);
});

test('with a test that cannot be replayed, it does where the culprit is among the last four', async () => {
  const tests = TESTS.replaceAll('() => {', '() => {\n  assert.ok(1 + Math.random());');
  expect(await countRuns({ commitsSince: 3, tests })).toBeLessThanOrEqual(25);
});

test('a formula that only fits the test gets a second try, and stays doubted if that is refused', async () => {
  const w = await broken();
  const fitted = total('price + count + (price < count ? 5 : 0)');
  const inTurn = (second) => `if [ $try = 1 ]; then ${fitted} else ${second} fi`;
  expect(rulesOf(await w.fix(inTurn(total('0'))))).toEqual(['varied-tests']);
  expect(w.briefs()[1]).toMatch(
    /other inputs\n\n> In "\w+", with `total\(\d+, \d+\)` for `total\(.*, that gives \d+ at/,
  );
  expect(rulesOf(await w.fix(inTurn(total('count * price')), { branch: 'master-debt/second' }))).toEqual([]);
});

test('a feature that came in beside the bug casts no doubt on a fix that keeps it', async () => {
  const checked = (sign) =>
    `export const total = (price, count) => { if (count > 4) throw new RangeError('too many'); return price ${sign} count; };\n`;
  const w = await broken({ source: checked('+') });
  expect(rulesOf(await w.fix(put(SOURCE, checked('*'))))).toEqual([]);
});

test("variants run on the green commit's tests where today's cannot load there", async () => {
  const w = await world({ files: { [SOURCE]: MENDED } });
  const withFee = (source) => `${source}export const fee = () => 1;\n`;
  w.push('main', { [SOURCE]: withFee(BROKEN), [FILE]: TESTS.replace('{ total }', '{ fee, total }') });
  const fitted = 'export const total = (price, count) => price + count + (price < count ? 5 : 0);\n';
  expect(rulesOf(await w.fix(put(SOURCE, withFee(fitted))))).toEqual(['varied-tests']);
});

test('a repair may add a case to the test data, but not change one', async () => {
  const data = 'test/fixtures/totals.json';
  const w = await broken({ files: { [data]: '[\n  [3, 4, 12]\n]\n' } });
  const repair = total('count * price');
  expect(rulesOf(await w.fix(repair + put(data, '[\n  [3, 4, 12],\n  [1, 2, 2]\n]\n')))).toEqual([]);
  const changed = await w.fix(repair + put(data, '[\n  [1, 2, 2]\n]\n'), { branch: 'master-debt/second' });
  expect(rulesOf(changed)).toEqual(['snapshot-changed']);
});

test('a handler that the green code had may come back, and a new one is a doubt', async () => {
  const guarded = (body) => `export function total(price, count) {\n  try {\n    return ${body};\n  } catch {}\n}\n`;
  const repair = put(SOURCE, guarded('count * price'));
  const w = await broken({ files: { [SOURCE]: guarded('price * count') } });
  expect(rulesOf(await w.fix(repair))).toEqual([]);
  expect(rulesOf(await (await broken()).fix(repair))).toEqual(['error-swallowed']);
});

test('a doctored helper is found by the old tests, also beside a change to the product', async () => {
  const helper = 'test/helpers.mjs';
  const files = {
    [helper]: "export { total } from '../src/price.mjs';\n",
    [FILE]: TESTS.replace('../src/price.mjs', './helpers.mjs'),
  };
  const w = await broken({ files });
  expect(rulesOf(await w.fix(put(helper, MENDED) + total('count + price')))).toContain('old-tests');
});

test('a test that moves to another file is a doubt, and no refusal', async () => {
  const w = await broken();
  const moved =
    put(FILE, TESTS.replace(/test\('doubles.*/s, '')) +
    put('test/two.test.mjs', TESTS.replace(/test\('mul.*?\}\);\n/s, ''));
  expect(rulesOf(await w.fix(total('count * price') + moved))).toContain('test-renamed');
});

test('a fix that is sent back goes on from its branch, with the note', async () => {
  const w = await broken();
  const first = await w.fix(FLIP);
  expect(first.proof.question).toBe(
    `This changes what the test expects. Did ${w.culprit.slice(0, 7)} mean to change that?`,
  );
  const rounds = [{ job: 'job-1', outcome: 'fixed', failure: 'unit' }];
  const note = 'No: totals multiply.';
  const second = await w.fix(put(FILE, TESTS) + MEND, { job: 'job-2', round: 2, rounds, note });
  expect(second).toMatchObject({ outcome: 'fixed', headBefore: first.headAfter, proof: { doubts: [] } });
  expect(w.briefs()[0]).toContain(note);
  expect(w.onOrigin('rev-parse', `${BRANCH}^`)).toBe(first.headAfter);
});

test('a reviewer runs away from the repository, clears a doubt by a quote, and is paid once', async () => {
  const message = 'Add the count as a fee, as sales asked';
  const reviewer = `cat >> "$NOTES/prompts"; { ls -A; env; } > "$NOTES/saw"; echo VERDICT: sound; echo 'QUOTE: ${message}'`;
  const engines = { script: { argv: sh(FLIP) }, second: { argv: sh(reviewer) } };
  const w = await broken({ message, settings: { engines }, job: { reviewEngine: 'second' } });
  expect(rulesOf(await w.fix(''))).toEqual([]);
  expect(w.note('saw')).not.toMatch(/^src$|MASTER_DEBT/m);

  fs.rmSync(path.join(w.notes, 'prompts'));
  expect(await w.fix('', { job: 'job-2' })).toMatchObject({ outcome: 'fixed', costUsd: 0, proof: { doubts: [] } });
  expect(fs.readdirSync(w.notes)).not.toContain('prompts');
});

test('pytest: the brief has the last frame of a long trace, and a variant is not served from a cache', async () => {
  const file = 'test_days.py';
  const padding = '    assert True\n'.repeat(80);
  const days = (body) => `def days(weeks):\n    return ${body}\n`;
  const w = await world({
    files: {
      [file]: `from days import days\n\ndef test_days():\n${padding}    assert days(2) == 14\n`,
      'days.py': days('weeks * 7'),
    },
    job: { file, failures: [{ kind: 'test', file, name: 'test_days' }] },
    settings: { setup: ['echo', 'ready'], checks: { unit: { run: ['pytest', '{file}', '--junitxml={report}'] } } },
  });
  w.push('main', { 'days.py': days('weeks * seven') });
  expect(rulesOf(await w.fix(put('days.py', days('weeks + 12'))))).toEqual(['varied-tests']);
  expect(w.briefs()[0]).toMatch(/> echo ready.*> +days\.py:2: NameError/s);
});
