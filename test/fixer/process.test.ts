import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { BRANCH, MEND, steadyWorld } from './world.ts';

const HANG = 'sleep 600 & echo $! $$ > "$NOTES/pids.tmp"; mv "$NOTES/pids.tmp" "$NOTES/pids"; wait';
const PATIENT = { timeout: 30_000 };

function isRunning(pid) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).trim().startsWith('Z');
  } catch {
    return false;
  }
}
const survivors = (w) => w.note('pids').trim().split(' ').filter(isRunning);

test.each(['SIGTERM', 'SIGKILL'])('%s leaves no agent, no worktree and no result', async (signal) => {
  const w = await steadyWorld();
  w.script(HANG);
  const fixer = w.box.cli(['fix'], { cwd: w.repo.dir, env: w.env });
  await expect.poll(() => fs.existsSync(path.join(w.notes, 'pids')), PATIENT).toBe(true);
  expect([survivors(w).length, w.scratchFolders().length]).toEqual([2, 1]);
  fixer.kill(signal);
  await fixer;
  await expect.poll(() => [...survivors(w), ...w.scratchFolders()], PATIENT).toEqual([]);
  expect(w.service.results).toEqual([]);
});

test('an agent that takes too long is ended with its children', async () => {
  const w = await steadyWorld({ settings: { timeouts: { agent: '500ms' } } });
  expect(await w.fix(MEND + HANG)).toMatchObject({ outcome: 'handback', detail: 'The agent took longer than 500 ms.' });
  expect(survivors(w)).toEqual([]);
});

test('three fixers share one checkout while the default branch has moved', async () => {
  const worlds = [await steadyWorld(), await steadyWorld(), await steadyWorld()];
  const [{ repo, box, onOrigin, origin, branches, scratchFolders }] = worlds;
  const other = box.repo();
  other.git('pull', '--rebase', origin, 'main');
  other.git('reset', '--hard', 'FETCH_HEAD');
  const base = other.commit({ 'README.md': 'News' });
  other.git('push', origin, 'main');
  const runs = worlds.map((w, index) => {
    w.script(MEND);
    w.service.job.branch = `${BRANCH}-${index}`;
    return box.cli(['fix'], { cwd: repo.dir, env: { ...w.env, TMPDIR: box.dir } });
  });
  expect((await Promise.all(runs)).map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
  expect(
    branches()
      .slice(1)
      .map((branch) => onOrigin('rev-parse', `${branch}^`)),
  ).toEqual([base, base, base]);
  await expect.poll(scratchFolders, PATIENT).toEqual([]);
});

test("a worker leaves another's job alone, and a job that was cancelled meanwhile pushes nothing", async () => {
  const w = await steadyWorld();
  w.script(MEND);
  w.service.worker = 'another';
  expect(await w.box.cli(['fix'], { cwd: w.repo.dir, env: w.env })).toMatchObject({ exitCode: 0 });
  expect(w.briefs()).toEqual([]);

  const fixing = w.fix(`${MEND} until [ -f "$NOTES/go" ]; do sleep 0.05; done`);
  await expect.poll(() => w.briefs().length, PATIENT).toBe(1);
  w.service.over = true;
  fs.writeFileSync(path.join(w.notes, 'go'), '');
  await fixing;
  expect(w.branches()).toEqual(['main']);
});
