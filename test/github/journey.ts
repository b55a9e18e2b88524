import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, vi } from 'vitest';
import { BROKEN, FILE, SOURCE, sh, TESTS, UNIT } from '../fixer/world.ts';
import { startGitHub } from '../support/github/index.ts';
import { BIN, sandbox } from '../support/sandbox.ts';
import { serviceOn } from './service.ts';

const eventually = (assertion) => vi.waitFor(assertion, { timeout: 50_000, interval: 100 });

/**
 * A repository in debt with the real service and the real fixer. `agents` are shell scripts, one for each time that
 * the agent is called. `on` is where fixers run and push: `git`, `github` (both by a command runner) or `actions`.
 */
export async function journey({ on = 'github', agents, files, reconcileEvery = '500ms' }) {
  const box = sandbox();
  const notes = path.join(box.dir, 'notes');
  fs.mkdirSync(notes);
  for (const [index, script] of agents.entries()) fs.writeFileSync(path.join(notes, `agent-${index}`), script);
  const agent = 'n=$(ls "$1" | grep -c brief); cat > "$1/brief-$n"; . "$1/agent-$n"';
  const settings = { checks: { unit: UNIT }, engines: { script: { argv: sh(agent, notes) } }, repeats: 2 };
  const repo = box.repo({ [FILE]: TESTS, [SOURCE]: BROKEN, '.master-debt.json': JSON.stringify(settings), ...files });
  const origin = repo.addOrigin();
  const hub = on === 'git' ? undefined : await startGitHub({ origin });

  /** A fresh clone, whose origin is the stand-in if there is one. */
  function clone(url = hub?.cloneUrl) {
    const dir = fs.mkdtempSync(path.join(box.dir, 'clone-'));
    repo.git('clone', origin, dir);
    if (url) repo.git('-C', dir, 'remote', 'set-url', 'origin', url);
    return dir;
  }

  const runner =
    on === 'actions'
      ? { type: 'github-actions' }
      : {
          type: 'command',
          argv: [process.execPath, BIN, 'fix'],
          cwd: clone(hub?.cloneUrl.replace('//', `//me:${hub.token}@`)),
        };
  const service = await serviceOn(hub, box, {
    mode: 'auto',
    engine: 'script',
    confirmCount: 1,
    runsPerMinute: 100,
    budget: { perFileUsd: 20 },
    timing: { reconcileEvery, spawnRetryAfter: '100ms' },
    projects: { 'acme/web': { runner, repositoryId: hub?.repositoryId } },
  });

  const onOrigin = (...args) => repo.git('--git-dir', origin, ...args);
  const view = async () => (await service.files()).find(({ file }) => file === FILE);
  const runTests = (cwd, file, reporter) =>
    execa(process.execPath, [`--test-reporter=${reporter}`, file], {
      cwd,
      env: box.env,
      extendEnv: false,
      reject: false,
    });
  let runs = 0;

  return {
    box,
    repo,
    hub,
    service,
    clone,
    onOrigin,
    eventually,
    briefs: () =>
      fs
        .readdirSync(notes)
        .flatMap((name) => (name.startsWith('brief') ? fs.readFileSync(path.join(notes, name), 'utf8') : [])),
    branches: () => onOrigin('branch', '--format=%(refname:short)').split('\n'),

    /** Waits for the file to have this status after these rounds, and returns it. */
    reaches: (status, ...outcomes) =>
      eventually(async () => {
        const file = await view();
        expect([file?.status, ...(file?.rounds ?? []).map(({ outcome }) => outcome)], file?.reason).toEqual([
          status,
          ...outcomes,
        ]);
        return file;
      }),

    push: repo.pushTo,

    /** CI on the default branch: runs the tests and reports them, by OIDC where there is a GitHub. */
    async buildMain() {
      const cwd = clone();
      const run = String(++runs);
      const { stdout: input } = await runTests(cwd, FILE, 'junit');
      const signIn = hub?.oidc.env({ run_id: run }) ?? { MASTER_DEBT_TOKEN: service.secrets.reportToken };
      const env = { MASTER_DEBT_URL: service.url, ...signIn };
      const { exitCode, stderr } = await box.cli(['report', '-', '--check', 'unit', '--run', run], { cwd, input, env });
      expect(exitCode, stderr).toBe(0);
    },

    /** CI on any commit: runs one test file, and reports it to GitHub as a job of `head`. */
    async build(sha, file, head = sha) {
      const cwd = clone();
      repo.git('-C', cwd, 'checkout', sha);
      const { failed, stdout: log } = await runTests(cwd, file, 'spec');
      return hub.check(head, { name: 'unit', required: true, conclusion: failed ? 'failure' : 'success', log });
    },
  };
}
