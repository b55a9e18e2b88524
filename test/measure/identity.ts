import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import fc from 'fast-check';
import { classify, hashOf } from '../../lib/core/evidence/whose-fault.ts';
import { readReport } from '../../lib/report/read.ts';
import { tally } from '../../lib/util/lists.ts';
import { scenesFor } from './identity-scenes.ts';

// Runs real tools on a default branch and on branches of it, and classifies each branch's failures. Needs pytest.
const BRANCHES = Number(process.argv[2] ?? 20);
const MODULES = fileURLToPath(new URL('../../node_modules', import.meta.url));

/** Runs the tool in a checkout of its own. Returns each failure with the entry that caused it. */
async function run(scene, entries) {
  const repository = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'master-debt-identity-')));
  try {
    const lines = scene.prelude.split('\n');
    const placed = entries.map((entry) => ({
      ...entry,
      line: lines.push(...Array(entry.gap).fill(''), scene.render(entry.name, entry.body)),
    }));
    for (const [name, text] of Object.entries({ ...scene.settings, [scene.file]: lines.join('\n') }))
      fs.writeFileSync(path.join(repository, name), text);
    fs.symlinkSync(MODULES, path.join(repository, 'node_modules'));
    const env = { PATH: process.env.PATH, [entries.length % 2 ? 'FORCE_COLOR' : 'NO_COLOR']: '1' };
    const { stdout, stderr } = await execa(scene.program ?? process.execPath, scene.args, {
      cwd: repository,
      reject: false,
      env,
      extendEnv: false,
    });
    const source = scene.report ? path.join(repository, scene.report) : { name: stderr, bytes: Buffer.from(stdout) };
    const { failures } = await readReport(source, { repository, tracked: [scene.file], env: {} });
    assert.equal(failures.length, entries.length, stdout);
    return failures.map((failure) => ({
      ...failure,
      entry: placed.find(({ name, line }) =>
        scene.byLine ? line === failure.line : failure.name.replace('test_', '') === name,
      ),
    }));
  } finally {
    fs.rmSync(repository, { recursive: true });
  }
}

/** Every line moves and the order changes. Each fault stays, changes, or gains a copy: for a test, one under a new name. */
function branchesOf({ faults }) {
  const change = fc.record({
    gap: fc.nat(30),
    rank: fc.nat(),
    fate: fc.constantFrom('same', 'same', 'other', 'copied'),
  });
  return fc
    .sample(fc.tuple(...Object.keys(faults).map(() => change)), { seed: 1, numRuns: BRANCHES, unbiased: true })
    .map((changes) =>
      Object.entries(faults)
        .flatMap(([name, [old, other]], index) => {
          const { fate, ...place } = changes[index];
          const entry = { ...place, name, body: fate === 'other' ? other : old, isNew: fate === 'other' };
          return fate === 'copied' ? [entry, { ...entry, name: `${name}_again`, isNew: true }] : [entry];
        })
        .sort((a, b) => a.rank - b.rank),
    );
}

const total = { old: 0, recognised: 0, fresh: 0, excused: 0 };
const row = (name, { old, recognised, fresh, excused }) =>
  console.log(`| ${name} | ${recognised} of ${old} | ${excused} of ${fresh} |`);
console.log('| Tool | Same debt recognised | New failures excused |\n|-|-:|-:|');
for (const [tool, scene] of Object.entries(scenesFor((file) => path.join(MODULES, file)))) {
  const debt = await run(
    scene,
    Object.entries(scene.faults).map(([name, [body]]) => ({ name, body, gap: 0 })),
  );
  const count = { old: 0, recognised: 0, fresh: 0, excused: 0 };
  for (const entries of branchesOf(scene)) {
    const verdict = classify(await run(scene, entries), tally(debt.map(hashOf)));
    for (const { isNew } of entries) count[isNew ? 'fresh' : 'old']++;
    for (const { entry } of verdict.preExisting) count[entry.isNew ? 'excused' : 'recognised']++;
    for (const { entry, message } of [
      ...verdict.preExisting.filter(({ entry }) => entry.isNew),
      ...verdict.new.filter(({ entry }) => !entry.isNew),
    ])
      console.error(`misjudged: ${tool}, ${entry.name}: ${message.split('\n')[0]}`);
  }
  row(tool, count);
  for (const key of Object.keys(total)) total[key] += count[key];
}
row('All', total);
process.exitCode = total.excused || total.recognised < 0.99 * total.old ? 1 : 0;
