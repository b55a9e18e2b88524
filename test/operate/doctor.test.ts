import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { passOver } from '../support/consume.ts';
import { TOKENS } from '../support/local-service.ts';
import { world } from './world.ts';

const SETTINGS = { checks: { unit: { run: ['node', '--test'] } }, engines: { mine: { argv: ['node', 'agent.js'] } } };

/** A healthy service, and a pushed checkout that its command runner works in. */
async function healthy() {
  const all = await world();
  await all.call('/triage', { v: 1, failures: [] });
  await passOver(all.host.service);
  const repo = all.box.repo({ '.master-debt.json': JSON.stringify(SETTINGS) });
  repo.addOrigin();
  const configure = (project) => {
    const runner = { type: 'command', argv: ['node'], cwd: repo.dir };
    const settings = { projects: { 'acme/web': { engine: 'mine', runner, ...project } } };
    fs.writeFileSync(path.join(all.box.dir, 'master-debt.config.json'), JSON.stringify(settings));
  };
  configure();
  /** Each failed check, with all that is said about it. */
  const faults = async (...rest) => {
    const { findings } = await all.json(['doctor'], ...rest);
    return findings.filter(({ ok }) => !ok).map(({ check, detail, remedy }) => `${check}: ${detail} → ${remedy}`);
  };
  return { ...all, repo, configure, faults };
}

const only = (pattern) => [expect.stringMatching(pattern)];

test('passes a sound set-up, and finds each fault of the connection', async () => {
  const { run, faults, host } = await healthy();
  const { output, exitCode } = await run(['doctor']);
  for (const check of ['connection', 'token', 'reconcile pass', 'default branch', 'settings', 'pushed', 'engine'])
    expect(output).toContain(`✓ ${check}`);
  expect(exitCode).toBe(0);

  expect(await faults({ MASTER_DEBT_URL: '' })).toEqual(only(/^connection: MASTER_DEBT_URL is not set.*→ Export/));
  expect(await faults({ MASTER_DEBT_TOKEN: 'wrong' })).toEqual(only(/^token: .*→ Check MASTER_DEBT_TOKEN/));
  expect(await faults({ MASTER_DEBT_ADMIN_TOKEN: TOKENS.MASTER_DEBT_TOKEN })).toEqual(only(/holds the report token/));
  await host.close();
  expect(await faults()).toEqual(only(/^connection: Cannot reach.*→ Check MASTER_DEBT_URL/));
  expect((await run(['doctor'])).exitCode).toBe(1);
});

test("passes on the service's own findings", async () => {
  const { run } = await world({ enabled: false });
  expect((await run(['doctor'])).output).toMatch(/✗ enabled .*\n +→ Set "enabled": true/);
});

test('finds what a fixer would lack', async () => {
  const { faults, configure, repo, box } = await healthy();
  configure({ engine: 'deepseek-flash' });
  expect(await faults()).toEqual(only(/^engine: .*DEEPSEEK_API_KEY.*ANTHROPIC_API_KEY.*→ Export/));
  const withoutClaude = process.env.PATH.split(path.delimiter).filter(
    (dir) => !fs.existsSync(path.join(dir, 'claude')),
  );
  fs.symlinkSync(process.execPath, path.join(box.dir, 'node'));
  expect(await faults({ ANTHROPIC_API_KEY: 'key', PATH: [box.dir, ...withoutClaude].join(path.delimiter) })).toEqual(
    only(/claude-sonnet needs the program claude/),
  );

  configure();
  repo.write({ '.master-debt.json': JSON.stringify({ ...SETTINGS, setup: ['no-such-installer'] }) });
  expect(await faults()).toEqual(only(/^programs: Not found: no-such-installer/));
  repo.write({ '.master-debt.json': '{"checks": {"unit": {"run": "npm test"}}}' });
  expect(await faults()).toEqual(only(/^repository: .*checks\.unit\.run/s));
  repo.write({ '.master-debt.json': null });
  expect(await faults({}, repo.dir)).toEqual(only(/^repository: .*→ Run `master-debt init`/));
  configure({ mood: 'auto' });
  expect(await faults()).toEqual(only(/^settings: .*mood: unknown key/s));
});

test('finds a workflow that was never pushed, and does not pass keys that it cannot see', async () => {
  const { json, configure, repo, box } = await healthy();
  configure({ runner: { type: 'github-actions' } });
  const { findings } = await json(['doctor', '--config', path.join(box.dir, 'master-debt.config.json')], {}, repo.dir);
  expect(findings.slice(-2)).toMatchObject([
    { check: 'pushed', ok: false, detail: 'origin/main lacks .github/workflows/master-debt-fix.yml.' },
    { check: 'engine', skipped: true },
  ]);
});

test('finds a wrong default branch or folder, and settings that were not pushed', async () => {
  const { faults, run, configure, repo } = await healthy();
  configure({ defaultBranch: 'master' });
  expect(await faults()).toEqual(only(/^pushed: .*no origin\/master.*"defaultBranch" to "main"/));
  configure({ runner: { type: 'command', argv: ['node'], cwd: 'nowhere' } });
  expect(await faults()).toEqual(only(/^repository: There is no folder .*nowhere/));

  // A repository that was pushed, and never cloned, has no origin/HEAD.
  repo.git('update-ref', '--no-deref', '-d', 'refs/remotes/origin/HEAD');
  repo.write({ '.master-debt.json': JSON.stringify({ ...SETTINGS, repeats: 2 }) });
  expect((await run(['doctor'], {}, repo.dir)).output).toMatch(/– pushed .*differs from the one on origin\/main/);
  repo.git('remote', 'remove', 'origin');
  expect(await faults({}, repo.dir)).toEqual(only(/^pushed: .*no git remote named origin/));
});
