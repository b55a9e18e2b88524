import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { GIT_ENV } from './repository.ts';

/** Git's smart HTTP protocol, by git's own CGI program. Anyone may fetch, and a push needs a token that may write. */
export function answerGit(origin, request, url, body, mayWrite) {
  if (url.href.includes('git-receive-pack') && !mayWrite)
    return [401, Buffer.alloc(0), { 'www-authenticate': 'Basic realm="GitHub"' }];
  const { stdout } = spawnSync('git', ['http-backend'], {
    input: body,
    maxBuffer: 2 ** 28,
    env: {
      ...GIT_ENV,
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: 'core.hooksPath',
      GIT_CONFIG_VALUE_0: fileURLToPath(new URL('hooks', import.meta.url)),
      GIT_PROJECT_ROOT: origin,
      GIT_HTTP_EXPORT_ALL: '1',
      PATH_INFO: url.pathname.replace(/^.*?\.git/, ''),
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: request.method,
      REMOTE_USER: 'stand-in',
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      HTTP_GIT_PROTOCOL: request.headers['git-protocol'],
    },
  });
  const end = stdout.indexOf('\r\n\r\n');
  const lines = stdout.subarray(0, end).toString().split('\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
  return [Number.parseInt(Status, 10), stdout.subarray(end + 4), headers];
}
