// Times the built `guard` command on generated changes. Run `npm run build` first.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const BIN = fileURLToPath(new URL('../../dist/master-debt.js', import.meta.url));
const RUNS = 3;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const suite = (tests, rate) =>
  times(
    tests,
    (n) =>
      `it('charges for ${n} stops', () => {\n  const due = fare('A', ${n});\n  expect(due).toBe(${n * rate + rate});\n});\n`,
  ).join('\n');
const suites = (files, tests, rate) =>
  Object.fromEntries(times(files, (n) => [`src/${n % 50}/fare-${n}.test.ts`, suite(tests, rate)]));

/** Each edited test is two lines of diff. */
const CASES = [
  ['2 lines', suites(20, 1, 150), suites(1, 1, 160)],
  [
    '2 lines, in a repository of 10,000 files',
    suites(10_000, 20, 150),
    { 'src/0/fare-0.test.ts': suite(20, 150).replace('(150)', '(160)') },
  ],
  ['10,000 lines in 100 files', suites(100, 50, 150), suites(100, 50, 160)],
  ['10,000 lines in one file', suites(1, 5000, 150), suites(1, 5000, 160)],
];

console.log('| Diff | Median time |\n|-|-|');
for (const [name, base, changes] of CASES) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'guard-bench-'));
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0', ...args], {
      cwd,
    });
  const write = (files) => {
    for (const [file, text] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(cwd, file)), { recursive: true });
      fs.writeFileSync(path.join(cwd, file), text);
    }
  };
  write(base);
  git('init', '-q');
  git('add', '-A');
  git('commit', '-qm', 'Start');
  write(changes);
  const durations = times(RUNS, () => {
    const started = performance.now();
    const { status, stderr } = spawnSync(process.execPath, [BIN, 'guard', '--base', 'HEAD', '--json'], {
      cwd,
      maxBuffer: 2 ** 28,
    });
    if (status !== 0) throw new Error(`guard exited ${status}: ${stderr}`);
    return performance.now() - started;
  });
  console.log(`| ${name} | ${Math.round(durations.sort((a, b) => a - b)[RUNS >> 1])} ms |`);
  fs.rmSync(cwd, { recursive: true });
}
