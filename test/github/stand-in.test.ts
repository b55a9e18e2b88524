import { execa } from 'execa';
import { expect, test } from 'vitest';
import { GitHubClient } from '../../lib/adapters/forges/github/client.ts';
import { onGitHub } from './world.ts';

test('the stand-in objects to what the published descriptions do not allow', async () => {
  const { hub } = await onGitHub();
  const client = new GitHubClient({ apiUrl: hub.apiUrl, token: async () => hub.token });
  hub.workflows['ci.yml'] = 'asleep';
  await client.send('POST', '/repos/acme/web/pulls', { head: 'x' }).catch(String);
  await client.send('GET', '/repos/acme/web/pulls?branch=x').catch(String);
  await client.send('GET', '/repos/acme/web/actions/workflows/ci.yml').catch(String);
  await client.graphql('{ viewer { shoeSize } }', {}).catch(String);
  expect(hub.violations.splice(0)).toEqual([
    "pulls/create request must have required property 'base'",
    'pulls/list has no parameter branch',
    'actions/get-workflow answer/state must be equal to one of the allowed values',
    expect.stringContaining('Cannot query field "shoeSize"'),
  ]);
});

test('a push to the stand-in needs a token', async () => {
  const { hub, repo, box, head } = await onGitHub();
  const push = (url) =>
    execa('git', ['push', url, 'HEAD:other'], {
      cwd: repo.dir,
      env: { ...box.env, GIT_TERMINAL_PROMPT: '0' },
      extendEnv: false,
    });
  await expect(push(hub.cloneUrl)).rejects.toThrow('could not read Username');
  await push(hub.cloneUrl.replace('//', `//x-access-token:${hub.token}@`));
  expect(hub.tip('other')).toBe(head);
});
