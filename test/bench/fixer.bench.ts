// What `master-debt fix` adds to a job, and what `verify` takes: the agent and the check are near-instant shell commands.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

const BIN = fileURLToPath(new URL('../../dist/master-debt.js', import.meta.url));
const SETTINGS = {
  checks: { build: { run: ['grep', '-q', 'good', '{file}'] } },
  engines: { instant: { argv: ['sh', '-c', 'echo good again > debt.txt'] } },
};
const JOB = {
  job: 'bench',
  project: 'acme/web',
  defaultBranch: 'main',
  file: 'debt.txt',
  files: ['debt.txt'],
  checks: ['build'],
  debts: [{ file: 'debt.txt', checks: ['build'] }],
  spared: [],
  waitingFixes: [],
  requested: false,
  failures: [{ kind: 'build', file: 'debt.txt' }],
  brief: 'Mend it.',
  engine: 'instant',
  fallbackEngine: 'instant',
  budgetUsd: 2,
  branch: 'master-debt/bench',
  round: 1,
  rounds: [],
};

const service = http.createServer((_, response) => response.end(JSON.stringify(JOB))).listen(0, '127.0.0.1');
await once(service, 'listening');

/** A folder that is still being deleted would slow the next measurement. */
async function swept(dir) {
  while (fs.readdirSync(dir).some((name) => name.startsWith('master-debt-fix-'))) await sleep(100);
}

/** Whether git must read a file again depends on the second in which it was written, so single runs differ. */
const ROUNDS = 3;

/** The median time of each action. They take turns, so that they share any noise. */
async function secondsOf(dir, actions) {
  const samples = actions.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, action] of actions.entries()) {
      const start = performance.now();
      await action(round);
      samples[index].push((performance.now() - start) / 1000);
      await swept(dir);
    }
  }
  return samples.map((times) => times.sort((a, b) => a - b)[ROUNDS >> 1]);
}

console.log('| Files in the repository | One job (s) | `verify` (s) | One `git worktree add` (s) | Job to worktree |');
console.log('|-:|-:|-:|-:|-:|');
for (const count of [100, 5000, 50_000]) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'master-debt-bench-'));
  const cwd = path.join(dir, 'repo');
  const env = { PATH: process.env.PATH, HOME: dir, TMPDIR: dir };
  const git = (...args) => execFileSync('git', args, { cwd, env, stdio: 'ignore' });
  const commit = (message) =>
    git('-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0', 'commit', '-am', message);
  for (let index = 0; index < count; index++) {
    const folder = path.join(cwd, `src/part-${index % 500}`);
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, `${index}.js`), `export const value = ${index};\n`.repeat(50));
  }
  fs.writeFileSync(path.join(cwd, 'debt.txt'), 'good\n');
  fs.writeFileSync(path.join(cwd, '.master-debt.json'), JSON.stringify(SETTINGS));
  git('init', '-b', 'main');
  git('add', '-A');
  commit('Start');
  fs.writeFileSync(path.join(cwd, 'debt.txt'), 'bad\n');
  commit('Break it');
  git('repack', '-ad');
  git('clone', '--bare', '.', '../origin.git');
  git('remote', 'add', 'origin', '../origin.git');

  const job = {
    MASTER_DEBT_URL: `http://127.0.0.1:${service.address().port}`,
    MASTER_DEBT_JOB: JOB.job,
    MASTER_DEBT_JOB_TOKEN: 'token-of-the-job',
  };
  const cli = (...args) => execa(process.execPath, [BIN, ...args], { cwd, env: { ...env, ...job }, extendEnv: false });
  fs.writeFileSync(path.join(cwd, 'debt.txt'), 'good again\n');
  const [fixed, verified, plain] = await secondsOf(dir, [
    async () => {
      await cli('fix');
      // This fails unless the fix was pushed, and leaves the next job all to do.
      git('--git-dir=../origin.git', 'branch', '-D', JOB.branch);
    },
    () => cli('verify', 'debt.txt', '--base', 'main'),
    (round) => git('worktree', 'add', `../plain-${round}`),
  ]);
  console.log(`| ${count} | ${[fixed, verified, plain, fixed / plain].map((each) => each.toFixed(2)).join(' | ')} |`);
  fs.rmSync(dir, { recursive: true });
}
service.close();
