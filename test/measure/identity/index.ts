import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import fc from 'fast-check';
import { classifyByBaseline, saveBaseline } from '../../../lib/report/ci/baseline.ts';
import { checksOf } from '../../../lib/report/ci/checks.ts';
import { readReport } from '../../../lib/report/read.ts';
import { COMPILERS } from './compilers.ts';
import { TEST_RUNNERS } from './test-runners.ts';

// Runs real tools on a default branch and on branches of it, and judges each branch by the default branch's baseline.
// --modules is a node_modules with Jest, Mocha, tape and Playwright. The other tools are taken from PATH.
const { values: options, positionals: chosen } = parseArgs({
  allowPositionals: true,
  options: {
    modules: { type: 'string', default: '' },
    branches: { type: 'string', default: '8' },
    seed: { type: 'string', default: '1' },
  },
});
const OWN_MODULES = fileURLToPath(new URL('../../../node_modules', import.meta.url));
const DEFAULT_BRANCH_RUNS = 3;
const shared = fs.mkdtempSync(path.join(os.tmpdir(), 'master-debt-identity-'));

/** Runs the tool in a checkout of its own. Each failure comes with the entry that caused it. */
async function run(scene, { entries, nearby = false }) {
  const repository = fs.realpathSync(fs.mkdtempSync(path.join(shared, 'checkout-')));
  const lines = [scene.prelude, nearby ? (scene.nearby ?? '') : ''].join('\n').split('\n');
  const placed = entries.map((entry) => ({
    ...entry,
    line: lines.push(...Array(entry.gap).fill(''), scene.render(entry.name, entry.body, entry.ending ?? '')),
  }));
  const files = { 'package.json': '{}', ...scene.settings, [scene.file]: [...lines, scene.postlude, ''].join('\n') };
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(repository, name), text);
  const modules = /^(vitest|eslint)/.test(scene.command) ? OWN_MODULES : options.modules || OWN_MODULES;
  fs.symlinkSync(modules, path.join(repository, 'node_modules'));
  const env = { PATH: `${modules}/.bin:${process.env.PATH}`, SHARED: shared, TMPDIR: shared };
  const { all, exitCode } = await execa('sh', ['-c', scene.command], {
    cwd: repository,
    reject: false,
    all: true,
    env,
  });
  const reading = await readReport(path.join(repository, 'report'), {
    repository,
    tracked: Object.keys(files),
    env: {},
  });
  const [report] = checksOf([reading], { check: 'unit', root: '', exitCode });
  assert.equal(report.failures.length, entries.length, `${all}\n${JSON.stringify(reading.failures, null, 1)}`);
  const entryOf = ({ name, line }) =>
    placed.find((entry) =>
      scene.byLine ? entry.line === line : new RegExp(`(?<![a-z])${entry.name}(?![a-z_])`).test(name),
    );
  return { ...report, failures: report.failures.map((failure) => ({ ...failure, entry: entryOf(failure) })) };
}

/** Every line moves and the order changes. Each fault stays, changes, or gains a copy: for a test, one under a new name. */
function branchesOf({ faults }) {
  const change = fc.record({
    gap: fc.nat(30),
    rank: fc.nat(),
    fate: fc.constantFrom('same', 'same', 'other', 'other', 'copied'),
  });
  const sampling = { seed: Number(options.seed), numRuns: Number(options.branches), unbiased: true };
  return fc
    .sample(fc.tuple(fc.boolean(), ...Object.keys(faults).map(() => change)), sampling)
    .map(([nearby, ...changes]) => ({
      nearby,
      entries: Object.entries(faults)
        .flatMap(([name, [old, other, ending]], index) => {
          const { fate, ...place } = changes[index];
          const entry = { ...place, name, ending, body: fate === 'other' ? other : old, isNew: fate === 'other' };
          return fate === 'copied' ? [entry, { ...entry, name: `${name}_again`, isNew: true }] : [entry];
        })
        .sort((a, b) => a.rank - b.rank),
    }));
}

/** Counts, for a baseline of one report and for one of all. */
async function measure(tool, scene) {
  const entries = Object.entries(scene.faults).map(([name, [body, , ending]]) => ({ name, body, ending, gap: 0 }));
  const baselines = ['first', 'all'].map((name) => path.join(fs.mkdtempSync(`${shared}/baseline-`), name));
  for (let id = 0; id < DEFAULT_BRANCH_RUNS; id++) {
    const report = await run(scene, { entries });
    for (const file of id ? baselines.slice(1) : baselines) await saveBaseline(file, [report], { id: `${id}` });
  }
  const counts = baselines.map(() => ({ old: 0, recognised: 0, fresh: 0, excused: 0 }));
  for (const branch of branchesOf(scene)) {
    const report = await run(scene, branch);
    for (const [index, count] of counts.entries()) {
      const excused = new Set((await classifyByBaseline(baselines[index], report)).preExisting);
      for (const failure of report.failures) {
        const { isNew, name } = failure.entry;
        count[isNew ? 'fresh' : 'old']++;
        if (excused.has(failure)) count[isNew ? 'excused' : 'recognised']++;
        if (excused.has(failure) === isNew)
          console.error(
            `${isNew ? 'excused' : 'blamed'} by ${path.basename(baselines[index])}: ${tool}, ${name}: ${JSON.stringify(failure.message.slice(0, 300))}`,
          );
      }
    }
  }
  return counts;
}

const row = (name, [first, all]) =>
  console.log(
    `| ${name} | ${all.recognised} of ${all.old} | ${first.recognised} | ${all.excused} of ${all.fresh} | ${first.excused} |`,
  );
const totals = [0, 1].map(() => ({ old: 0, recognised: 0, fresh: 0, excused: 0 }));
console.log('| Tool | Old debt recognised | after one run | New failures excused | after one run |\n|-|-:|-:|-:|-:|');
try {
  for (const [tool, scene] of Object.entries({ ...TEST_RUNNERS, ...COMPILERS })) {
    if (chosen.length && !chosen.includes(tool)) continue;
    const counts = await measure(tool, scene);
    row(tool, counts);
    for (const [index, total] of totals.entries())
      for (const key of Object.keys(total)) total[key] += counts[index][key];
  }
} finally {
  fs.rmSync(shared, { recursive: true });
}
row('All', totals);
process.exitCode = totals[1].excused || totals[1].recognised < 0.99 * totals[1].old ? 1 : 0;
