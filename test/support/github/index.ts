import { once } from 'node:events';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import { jwtVerify } from 'jose';
import { expect, onTestFinished } from 'vitest';
import { answerAppForm, appRoutes } from './app-registration.ts';
import { describeOperation } from './description.ts';
import { answerGit } from './git-http.ts';
import { answerGraphql } from './graphql.ts';
import { createIssuer, keys } from './oidc.ts';
import { createRepository } from './repository.ts';
import { restRoutes } from './rest.ts';

const PERMISSIONS = {
  actions: 'write',
  checks: 'read',
  contents: 'write',
  metadata: 'read',
  pull_requests: 'write',
  statuses: 'read',
};

/** Faults for `hub.fail`. */
export const RATE_LIMIT = {
  status: 403,
  message: 'You have exceeded a secondary rate limit.',
  headers: { 'retry-after': '0' },
};
export const LOST_ANSWER = { status: 502, after: true };

function credential({ headers }) {
  const [scheme, value = ''] = headers.authorization?.split(' ') ?? [];
  return /^basic$/i.test(scheme) ? atob(value).split(':')[1] : value;
}

/**
 * A stand-in for GitHub on loopback, with one repository whose git data is the bare repository at `origin`.
 * The test fails if a request or an answer departs from GitHub's published descriptions.
 */
export async function startGitHub({ origin, repository: name = 'acme/web' }) {
  const server = http.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const apiUrl = `http://127.0.0.1:${server.address().port}`;
  const repository = createRepository(origin);
  const faults = [];
  const hub = {
    apiUrl,
    cloneUrl: `${apiUrl}/${name}.git`,
    repository: name,
    repositoryId: 4242,
    /** A personal token that may do everything. */
    token: 'ghp_stand_in',
    tokens: new Map([['ghp_stand_in', { permissions: PERMISSIONS }]]),
    app: { id: '77', privateKey: keys.privateKey.export({ type: 'pkcs1', format: 'pem' }) },
    installed: true,
    installationId: 5,
    permissions: { ...PERMISSIONS },
    workflows: { 'master-debt-fix.yml': 'active' },
    roles: { writer: 'write', maintainer: 'maintain', triager: 'triage' },
    /** Older servers answer a dispatch with an empty 204. */
    tellsRunId: true,
    /** Small, so that most lists take several pages. */
    pageSize: 2,
    /** The operation id of each request, or `graphql`. */
    calls: [],
    violations: [],
    pulls: repository.pulls,
    runs: repository.runs,
    tip: repository.tip,
    git: repository.git,
    ...repository.actions,
    /** Fails the next `times` calls of an operation. With `after`, a call takes effect first. `until` holds the answer back. */
    fail: (operation, fault = {}) => faults.push({ operation, status: 500, times: 1, ...fault }),
  };
  hub.oidc = createIssuer(hub);
  const routes = { ...restRoutes(hub, repository), ...appRoutes(hub) };
  const operations = Object.keys(routes).map(describeOperation);

  function allows(token, permission) {
    const [area, level] = permission.split(':');
    return [level, 'write'].includes(hub.tokens.get(token)?.permissions[area]);
  }

  const isApp = (jwt) =>
    jwtVerify(jwt, keys.publicKey, { algorithms: ['RS256'], issuer: hub.app.id, requiredClaims: ['iat'] }).then(
      ({ payload }) => payload.exp <= Date.now() / 1000 + 600,
      () => false,
    );

  async function answerRest(operation, url, token, body) {
    const parameters = operation.checkRequest(url, body);
    const [permission, handle] = routes[operation.id];
    const isAnonymous = permission === 'anyone' && !token;
    if (!isAnonymous && (permission === 'app' ? !(await isApp(token)) : !hub.tokens.has(token)))
      return [401, { message: 'Bad credentials' }];
    if (parameters.repo && `${parameters.owner}/${parameters.repo}` !== name) return [404, { message: 'Not Found' }];
    if (permission.includes(':') && !allows(token, permission))
      return [403, { message: 'Resource not accessible by integration' }];
    const paging = {};
    const page = (items) => {
      const size = Math.min(parameters.per_page ?? 30, hub.pageSize);
      const number = parameters.page ?? 1;
      url.searchParams.set('page', number + 1);
      if (number * size < items.length) paging.link = `<${url}>; rel="next"`;
      return items.slice((number - 1) * size, number * size);
    };
    const [status, answer, headers] = handle({ ...parameters, page }, body);
    // The description leaves out many of the errors that GitHub sends.
    return [status, status < 400 ? operation.completeAnswer(status, answer) : answer, { ...paging, ...headers }];
  }

  async function withFaults(operation, act) {
    hub.calls.push(operation);
    const fault = faults.find((candidate) => candidate.operation === operation && candidate.times > 0);
    if (!fault) return act();
    fault.times--;
    if (fault.after) await act();
    await fault.until;
    return [fault.status, fault.body ?? { message: fault.message ?? 'Server Error' }, fault.headers];
  }

  async function answer(request) {
    const url = new URL(request.url, apiUrl);
    const token = credential(request);
    const bytes = await buffer(request);
    if (url.pathname.startsWith('/oidc/')) return withFaults('oidc', () => hub.oidc.answer(url, token));
    if (url.href.startsWith(hub.cloneUrl))
      return answerGit(origin, request, url, bytes, allows(token, 'contents:write'));
    if (url.pathname.endsWith('/settings/apps/new')) return answerAppForm(hub, url, bytes);
    if (url.pathname.startsWith('/logs/'))
      return [200, Buffer.from(repository.checks.find(({ id }) => url.pathname === `/logs/${id}`).log)];
    // Another test's process may still be calling a port that has since become ours.
    if (request.headers['user-agent'] !== 'master-debt') return [403, { message: 'Unknown user agent' }];
    if (request.headers['x-github-api-version'] !== '2022-11-28')
      throw new Error(`${url.pathname}: the API version is not pinned`);
    const body = bytes.length ? JSON.parse(bytes) : undefined;
    repository.sync();
    if (url.pathname === '/graphql')
      return withFaults('graphql', async () =>
        hub.tokens.has(token)
          ? [200, await answerGraphql(hub, repository, (permission) => allows(token, permission), body)]
          : [401, { message: 'Bad credentials' }],
      );
    const operation = operations.find((candidate) => candidate.matches(request.method, url));
    if (!operation) throw new Error(`The stand-in has no ${request.method} ${url.pathname}`);
    return withFaults(operation.id, () => answerRest(operation, url, token, body));
  }

  server.on('request', async (request, response) => {
    const [status, body, headers] = await answer(request).catch(({ message }) => {
      hub.violations.push(message);
      return [400, { message }];
    });
    const raw = Buffer.isBuffer(body);
    response.writeHead(status, { ...(!raw && { 'content-type': 'application/json' }), ...headers });
    response.end(raw ? body : JSON.stringify(body));
  });
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
    expect(hub.violations).toEqual([]);
  });
  return hub;
}
