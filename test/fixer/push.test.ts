import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { BRANCH, MEND, steadyWorld } from './world.ts';

/** Has `script` run at the start of each connection that pushes. */
const beforePush = (w, script) => w.repo.git('config', 'remote.origin.receivepack', `${script}; git-receive-pack`);

test('a runner that may not push pays for no agent', async () => {
  const w = await steadyWorld();
  beforePush(w, 'echo Write access denied >&2; exit 1');
  expect(await w.fix(MEND)).toMatchObject({ outcome: 'error', costUsd: 0, detail: expect.stringContaining('denied') });
  expect(w.briefs()).toEqual([]);
});

test('on GitLab the first push opens a merge request, in which the words of the agent stay text', async () => {
  const w = await steadyWorld();
  w.repo.git('config', `url.${w.origin}.insteadOf`, 'git@gitlab.com:acme/web.git');
  w.repo.git('remote', 'set-url', 'origin', 'git@gitlab.com:acme/web.git');
  w.onOrigin('config', 'receive.advertisePushOptions', 'true');
  const hook = `#!/bin/sh\nenv | grep '^GIT_PUSH_OPTION_[0-9]' | sort | cut -d= -f2- > '${w.notes}/options'`;
  fs.writeFileSync(path.join(w.origin, 'hooks/pre-receive'), hook, { mode: 0o755 });
  await w.fix(`${MEND} printf %s 'CAUSE: It added\\n/merge'`);
  const [create, target, title, description, ...more] = w.note('options').trim().split('\n');
  expect([create, target, title, more]).toEqual([
    'merge_request.create',
    'merge_request.target=main',
    'merge_request.title=Fix master-branch debt in test/price.test.mjs',
    [],
  ]);
  const lines = description.split('\\n');
  expect(lines).toContainEqual(expect.stringMatching(/It added.*\/merge$/));
  expect(lines).toContain('Master-Debt-Verdict: proved');
});

test('a dropped connection does not lose the fix', async () => {
  const w = await steadyWorld();
  beforePush(w, 'if rm "$NOTES/outage"; then exit 1; fi');
  expect(await w.fix(`${MEND} touch "$NOTES/outage"`)).toMatchObject({ outcome: 'fixed' });
  expect(w.branches()).toContain(BRANCH);
  expect(fs.readdirSync(w.notes)).not.toContain('outage');
});

test('a push that a rule declines is handed back, so that no second job pays for the same fix', async () => {
  const w = await steadyWorld();
  fs.writeFileSync(path.join(w.origin, 'hooks/pre-receive'), '#!/bin/sh\necho Sign your commits; exit 1', {
    mode: 0o755,
  });
  expect(await w.fix(MEND)).toMatchObject({
    outcome: 'handback',
    detail: expect.stringContaining('Sign your commits'),
  });
});

test('a fix that an outage kept from origin is handed back, and the retry pushes it with no agent', async () => {
  const w = await steadyWorld();
  beforePush(w, 'if [ -f "$NOTES/outage" ]; then exit 1; fi');
  expect(await w.fix(`${MEND} touch "$NOTES/outage"; echo CAUSE: It added`)).toMatchObject({
    outcome: 'handback',
    detail: expect.stringContaining('could not be pushed'),
  });
  fs.rmSync(path.join(w.notes, 'outage'));
  const rounds = [{ job: 'job-1', outcome: 'handback', failure: 'unit' }];
  expect(await w.fix('exit 1', { job: 'job-2', round: 2, rounds })).toMatchObject({
    outcome: 'fixed',
    costUsd: 0,
    detail: 'It added',
  });
  expect(fs.readdirSync(path.join(w.repo.dir, '.git/master-debt'))).toEqual([]);
});
