import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import YAML from 'yaml';
import { localService } from './local-service.ts';
import { BIN } from './sandbox.ts';

/** Stands in for a model: it writes the repaired text of the file that its brief names first. */
const AGENT = `
  const fs = require('node:fs');
  const brief = fs.readFileSync(0, 'utf8');
  const repairs = Object.entries(JSON.parse(process.argv[1])).filter(([file]) => brief.includes(file));
  const [, changes] = repairs.sort(([a], [b]) => brief.indexOf(a) - brief.indexOf(b))[0];
  for (const [file, text] of Object.entries(changes)) fs.writeFileSync(file, text);`;

/**
 * Runs `init` in a repository, then the shell steps of the reporting workflow that it wrote, and lets fixers work with
 * the settings that it wrote. Returns what became of each file. `repairs` has the agent's changes by file in debt.
 */
export async function firstFixes(box, repo, repairs) {
  const inRepo = (file) => path.join(repo.dir, file);
  expect(await box.cli(['init'], { cwd: repo.dir })).toMatchObject({ exitCode: 0 });
  const settings = JSON.parse(fs.readFileSync(inRepo('.master-debt.json'), 'utf8'));
  const engines = { scripted: { argv: ['node', '-e', AGENT, JSON.stringify(repairs)] } };
  repo.commit({ '.master-debt.json': JSON.stringify({ ...settings, engines, repeats: 2 }) });
  repo.addOrigin();

  const runner = { type: 'command', argv: [process.execPath, BIN, 'fix'], cwd: repo.dir };
  const service = await localService(box, {
    mode: 'auto',
    engine: 'scripted',
    maxInFlight: 2,
    projects: { shop: { runner } },
  });
  const { jobs } = YAML.parse(fs.readFileSync(inRepo('.github/workflows/master-debt-report.yml'), 'utf8'));
  const steps = Object.values(jobs).flatMap((job) => job.steps);
  // The step that installs master-debt is the one that reads where from.
  for (const { run } of steps.filter(({ run }) => run && !run.includes('MASTER_DEBT_PACKAGE'))) {
    const script = `master-debt() { node "${BIN}" "$@"; }\n${run}`;
    const options = {
      cwd: repo.dir,
      env: { ...box.env, ...service.env },
      extendEnv: false,
      reject: false,
      all: true,
    };
    const { exitCode, all } = await execa('bash', ['-ec', script], options);
    expect(exitCode, all).toBe(run.startsWith('master-debt check') ? 1 : 0);
  }

  const files = async () => (await service.call('/status')).files;
  const underWay = async () => (await files()).filter(({ status }) => ['queued', 'fixing'].includes(status));
  await expect.poll(underWay, { timeout: 500_000, interval: 1000 }).toEqual([]);
  repo.git('fetch');
  const outcomeOf = ({ status, reason, rounds, branch }) =>
    status === 'ready'
      ? `${rounds[0].engine} changed ${repo.git('diff', '--name-only', `main..origin/${branch}`)}`
      : reason;
  return Object.fromEntries((await files()).map((file) => [file.file, outcomeOf(file)]));
}
