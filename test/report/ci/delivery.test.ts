import { once } from 'node:events';
import http from 'node:http';
import os from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { classifyReports as classifyIn } from '../../../lib/report/ci/classify-reports.ts';

const classifyReports = (reports, run, options, env) =>
  classifyIn(reports, { run, repository: os.tmpdir(), tracked: [], env }, options);
const failure = { kind: 'test', file: 'a.js', name: 'adds' };
const report = { check: 'unit', failures: [failure], unattributed: [], skipped: [], passed: [], passedOnRetry: [] };
const KNOWN = { new: [], preExisting: [failure] };

/** A server that gives these answers in turn, each `[status, body, headers]`. */
async function answering(...answers) {
  const requests = [];
  const server = http.createServer((request, response) => {
    requests.push({ url: request.url, headers: request.headers, at: Date.now() });
    const [status, body = {}, headers] = answers.shift();
    request.resume().on('end', () => response.writeHead(status, headers).end(JSON.stringify(body)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { requests, url, env: { MASTER_DEBT_URL: url, MASTER_DEBT_TOKEN: 'token' } };
}

test('the default branch waits as long as Retry-After says', async () => {
  const { requests, env } = await answering([429, {}, { 'retry-after': '1' }], [200]);
  expect((await classifyReports([report], { id: 'Prüfung 1' }, {}, env)).sent).toBe(true);
  expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(1000);
  expect(requests[1].headers['x-master-debt-run']).toBe('Pr%C3%BCfung%201');
});

test('in a busy minute a branch asks for its verdict instead of waiting', async () => {
  const { requests, env } = await answering([429, {}, { 'retry-after': '50' }], [200, KNOWN]);
  expect(await classifyReports([report], { id: '1', branch: 'x' }, {}, env)).toMatchObject(KNOWN);
  expect(requests.map(({ url }) => url)).toEqual(['/master-debt/triage', '/master-debt/classify']);
});

test.each([
  ['switched off', [403]],
  ['not taking the project', [200, { skipped: 'unknown project' }]],
  ['leaving a failure out of its verdict', [200, { new: [], preExisting: [] }]],
  ['down for long', [503, {}, { 'retry-after': '600' }]],
])('a service that is %s is a warning, and excuses nothing', async (_, answer) => {
  const outcome = await classifyReports([report], { id: '1', branch: 'x' }, {}, (await answering(answer)).env);
  expect(outcome).toMatchObject({
    sent: false,
    preExisting: [],
    unclassified: [failure],
    warnings: [expect.any(String)],
  });
});

test('a bad token is an error', async () => {
  await expect(classifyReports([report], { id: '1' }, {}, (await answering([401])).env)).rejects.toThrow('HTTP 401');
});

test("with no token it signs in with an ID token for the service's origin", async () => {
  const service = await answering([200]);
  const issuer = await answering([500], [200, { value: 'id-token' }]);
  const env = {
    MASTER_DEBT_URL: `${service.url}/master-debt`,
    ACTIONS_ID_TOKEN_REQUEST_URL: `${issuer.url}/token?api-version=2`,
    ACTIONS_ID_TOKEN_REQUEST_TOKEN: 'request-token',
  };
  await classifyReports([report], { id: '1' }, {}, env);
  expect(issuer.requests[1]).toMatchObject({
    url: `/token?api-version=2&audience=${encodeURIComponent(service.url)}`,
    headers: { authorization: 'Bearer request-token' },
  });
  expect(service.requests[0].headers.authorization).toBe('Bearer id-token');
});

test("a branch with no secret, as Dependabot's, goes unreported where its ID token is refused", async () => {
  const reportFrom = async (run) => {
    const [service, issuer] = [await answering([401]), await answering([200, { value: 'id-token' }])];
    const signIn = { ACTIONS_ID_TOKEN_REQUEST_URL: issuer.url, ACTIONS_ID_TOKEN_REQUEST_TOKEN: 'request-token' };
    return classifyReports([report], run, {}, { MASTER_DEBT_URL: service.url, MASTER_DEBT_TOKEN: '', ...signIn });
  };
  expect(await reportFrom({ id: '1', branch: 'dependabot/npm/zod' })).toMatchObject({
    sent: false,
    unclassified: [failure],
    warnings: [expect.stringContaining('HTTP 401')],
  });
  await expect(reportFrom({ id: '1' })).rejects.toThrow('HTTP 401');
});
