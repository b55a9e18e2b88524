import { expect, test } from 'vitest';
import { parseRemote } from '../../lib/adapters/forges/github/origin.ts';

test.for([
  'https://github.com/acme/web.js',
  'https://x-access-token:secret@github.com/acme/web.js.git/',
  'git@github.com:acme/web.js.git',
  'ssh://git@ssh.github.com:443/acme/web.js.git',
])('%s is on GitHub', (url) => {
  expect(parseRemote(url, {})).toEqual({ apiUrl: 'https://api.github.com', repository: 'acme/web.js' });
});

test.for([
  '/srv/acme/web.git',
  'github.com/acme/web',
  'git@gitlab.com:acme/web.git',
  'https://github.com.example.com/acme/web',
  '',
])('"%s" is not', (url) => expect(parseRemote(url, {})).toBeUndefined());

test.for([
  ['git@git.example.com:acme/web.git', 'https://git.example.com/api/v3'],
  ['https://acme.ghe.com/acme/web', 'https://api.acme.ghe.com'],
])('%s is on the GitHub that GITHUB_API_URL names', ([url, apiUrl]) => {
  expect(parseRemote(url, { GITHUB_API_URL: apiUrl })).toEqual({ apiUrl, repository: 'acme/web' });
});
