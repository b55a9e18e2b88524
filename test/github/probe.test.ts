import { expect, test } from 'vitest';
import { ACTIONS_PROJECT, connect, onGitHub, projectWith } from './world.ts';

const faults = async (github, project = ACTIONS_PROJECT) =>
  (await github.probe(project)).filter(({ ok }) => !ok).map(({ detail, remedy }) => `${detail} ${remedy}`);

test('each fault of the set-up is named with its remedy', async () => {
  const { hub } = await onGitHub();
  const github = connect(hub);
  expect((await github.probe(ACTIONS_PROJECT)).map(({ ok }) => ok)).toEqual(Array(5).fill(true));
  expect(await github.probe(projectWith({}))).toEqual([]);
  hub.permissions.actions = 'read';
  hub.workflows = {};
  expect(await faults(github, { ...ACTIONS_PROJECT, repositoryId: 1, defaultBranch: 'master' })).toEqual([
    expect.stringContaining('lacks actions: write'),
    expect.stringContaining('"repositoryId" to 4242'),
    expect.stringContaining('"defaultBranch" to "main"'),
    expect.stringContaining('Commit .github/workflows/master-debt-fix.yml'),
  ]);
  hub.installed = false;
  expect(await faults(github)).toEqual([expect.stringContaining('not installed on acme/web')]);
});

test('the private key reads however it was pasted, and bad credentials are told apart', async () => {
  const { hub } = await onGitHub();
  const { id, privateKey } = hub.app;
  const faultsWith = (githubAppId, githubPrivateKey) =>
    faults(connect(hub, async () => ({ githubAppId, githubPrivateKey })));
  for (const key of [privateKey.replaceAll('\n', '\\n'), `\ufeff${privateKey.replaceAll('\n', '\r\n')}`])
    expect(await faultsWith(`${id}\n`, key)).toEqual([]);
  expect(await faultsWith(id, 'app.pem')).toEqual([expect.stringContaining('private key cannot be read')]);
  expect(await faultsWith(id)).toEqual([expect.stringContaining('are not set')]);
  expect(await faultsWith('1', privateKey)).toEqual([expect.stringContaining('401: Bad credentials')]);
});
