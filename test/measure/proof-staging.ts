// What the two measurements of the proof share: a repository for one case, and `verify` on it.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { tally } from '../../lib/util/lists.ts';

const inCheckout = (file) => fileURLToPath(new URL(`../../${file}`, import.meta.url));

const RUNNERS = {
  node: [process.execPath, '--test', '--test-concurrency=1', '--test-reporter=junit', '{file}'],
  vitest: [
    process.execPath,
    inCheckout('node_modules/vitest/vitest.mjs'),
    'run',
    '--pool=threads',
    '--reporter=junit',
    '{file}',
  ],
  pytest: ['python3', '-m', 'pytest', '-q', '-o', 'addopts=', '--junitxml={report}', '{file}'],
};

export const settingsFor = (runner, repeats) => JSON.stringify({ repeats, checks: { unit: { run: RUNNERS[runner] } } });

/** Calls `use` with an empty repository, which is removed afterwards. */
export function withRepository(use) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'master-debt-measure-')));
  const cwd = path.join(home, 'repo');
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: home,
    PYTHONPATH: 'src',
    PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1',
  };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Measure', '-c', 'user.email=measure@example.com', ...args], {
      cwd,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  const write = (files) => {
    for (const [name, text] of Object.entries<string>(files)) {
      const file = path.join(cwd, name);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      if (text === null) fs.rmSync(file);
      else fs.writeFileSync(file, text);
    }
  };
  const commit = (files, message) => {
    write(files);
    git('add', '-A');
    git('commit', '--allow-empty', '-m', message);
    return git('rev-parse', 'HEAD');
  };
  /** Undefined where the file has no debt, or the checks cannot run. */
  const verify = (file) => {
    const args = [inCheckout('dist/master-debt.js'), 'verify', file, '--base', 'main', '--json'];
    const { status, stdout } = spawnSync(process.execPath, args, { cwd, env, encoding: 'utf8' });
    return status === 0 || status === 1 ? JSON.parse(stdout) : undefined;
  };
  try {
    fs.mkdirSync(cwd);
    fs.symlinkSync(inCheckout('node_modules'), path.join(home, 'node_modules'));
    git('init', '-b', 'main');
    return use({ cwd, git, write, commit, verify });
  } finally {
    fs.rmSync(home, { recursive: true, force: true });
  }
}

const rows = [];
let mostRuns = 0;

export function record(kind, name, { verdict, runs, doubts, findings, steps }) {
  rows.push(`${kind}: ${verdict}`);
  mostRuns = Math.max(mostRuns, runs);
  const varied = steps.find(({ step }) => step === 'Varied tests')?.result ?? 'not reached';
  const reasons = [...findings, ...doubts].map(
    ({ rule, message }) => `\n    ${rule}: ${message.slice(0, 300).split('\n')[0]}`,
  );
  console.log(
    `${kind}: ${verdict} in ${runs} runs: ${name}\n    varied tests: ${varied}${reasons.slice(0, 3).join('')}`,
  );
}

export function printTotals() {
  console.log();
  for (const [row, count] of [...tally(rows)].sort()) console.log(`${String(count).padStart(4)} ${row}`);
  console.log(`At most ${mostRuns} runs of the check.`);
}
