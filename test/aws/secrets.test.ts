import { afterEach, describe, expect, it, vi } from 'vitest';
import { SECRETS_OF } from '../../lib/adapters/aws/deployment.ts';
import { secretsManager } from '../../lib/adapters/aws/secrets.ts';
import { quickStory } from '../support/story.ts';

afterEach(() => vi.useRealTimers());

const token = (name) => `${name}-0123456789abcdef`;

const fault = (name) => Object.assign(new Error(name), { name });

function setUp(stored = {}, source = {}) {
  const values = { 'Ci/admin-token': token('admin'), 'Ci/signing-key': token('key'), ...stored };
  const send = vi.fn(async ({ input: { SecretId } }) => {
    const value = values[SecretId] ?? fault('ResourceNotFoundException');
    if (value instanceof Error) throw value;
    return { SecretString: value };
  });
  const log = { error: vi.fn() };
  const { read: secrets, forget } = secretsManager(
    { deployment: 'Ci', kinds: SECRETS_OF.api, projects: [], log, ...source },
    { send },
  );
  return { values, send, log, secrets, forget };
}

it('works before Slack and GitHub are set up', async () => {
  const { secrets, log } = setUp();
  expect(await secrets()).toEqual({ adminToken: token('admin'), signingKey: token('key'), projectTokens: {} });
  expect(log.error).not.toHaveBeenCalled();
});

it('reads values as people store them from files', async () => {
  const { secrets } = setUp({
    'Ci/admin-token': `${token('admin')}\r\n`,
    'Ci/slack': '\uFEFF{"botToken": "xoxb-1 ", "signingSecret": "s"}\r\n',
    'Ci/github': '{"appId": 42, "privateKey": "one\\ntwo\\n"}',
  });
  expect(await secrets()).toMatchObject({
    adminToken: token('admin'),
    slackBotToken: 'xoxb-1',
    githubAppId: '42',
    githubPrivateKey: 'one\ntwo',
  });
});

it('has a token for each of many projects', async () => {
  const projects = Array.from({ length: 45 }, (_, index) => `acme/${index}`);
  const stored = Object.fromEntries(projects.map((name) => [`Ci/report-token/${name}`, token(name)]));
  const { secrets } = setUp(stored, { projects });
  expect((await secrets()).projectTokens).toEqual(Object.fromEntries(projects.map((name) => [name, token(name)])));
});

it('asks once a minute, and so picks up a rotated token', async () => {
  vi.useFakeTimers();
  const { secrets, values, send } = setUp({}, { kinds: ['admin-token'] });
  await Promise.all([secrets(), secrets()]);
  values['Ci/admin-token'] = token('rotated');
  vi.advanceTimersByTime(59_000);
  expect((await secrets()).adminToken).toBe(token('admin'));
  vi.advanceTimersByTime(1000);
  expect((await secrets()).adminToken).toBe(token('rotated'));
  expect(send).toHaveBeenCalledTimes(2);
});

it('asks at once where it is told to forget', async () => {
  const { secrets, values, forget } = setUp();
  await secrets();
  values['Ci/admin-token'] = token('rotated');
  forget();
  expect((await secrets()).adminToken).toBe(token('rotated'));
});

describe('a report', () => {
  function reporting(stored) {
    const { secrets, send, values } = setUp(stored, { projects: ['web', 'app'] });
    const s = quickStory({ name: 'web', others: { app: {} } });
    s.service.secrets = secrets;
    const report = async (token, project = 'web') =>
      (await s.call('/triage', { body: { v: 1, failures: [] }, token, query: { project } })).code;
    return { s, report, values, fetched: () => send.mock.calls.map(([{ input }]) => input.SecretId) };
  }
  const tokens = { 'Ci/report-token/web': token('web'), 'Ci/report-token/app': token('app') };

  it("fetches only its project's token, which a minute after a rotation is refused", async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const { report, values, fetched } = reporting(tokens);
    expect([await report(token('web')), await report(token('web'))]).toEqual([200, 200]);
    expect(fetched()).toEqual(['Ci/report-token/web']);
    values['Ci/report-token/web'] = token('rotated');
    vi.advanceTimersByTime(60_000);
    expect([await report(token('web')), await report(token('rotated'))]).toEqual([401, 200]);
  });

  it("takes the admin's token too, and no other project's", async () => {
    const { report } = reporting(tokens);
    expect([await report(token('admin')), await report(token('app'))]).toEqual([200, 401]);
  });

  it("with a workflow's ID token fetches only the repositories' ids", async () => {
    const github = JSON.stringify({ appId: 1, privateKey: 'k', repositoryIds: { web: 7 } });
    const { s, report, fetched } = reporting({ ...tokens, 'Ci/github': github });
    const claims = { repository_id: 7, run_id: '1', event_name: 'push', ref: 'refs/heads/main' };
    s.service.github = { verify: async () => claims };
    expect([await report('eyJh.b.c'), fetched()]).toEqual([200, ['Ci/github']]);
  });

  it('takes a stored token that looks like an ID token', async () => {
    const { report } = reporting({ 'Ci/report-token/web': 'eyJ0123456789.abcdef.ghi' });
    expect([await report('eyJ0123456789.abcdef.ghi'), await report('eyJh.b.c')]).toEqual([200, 401]);
  });
});

it('neither caches a passing fault nor takes it for an unset secret', async () => {
  const { secrets, values } = setUp({ 'Ci/github': fault('InternalServiceError') });
  await expect(secrets()).rejects.toThrow('InternalServiceError');
  values['Ci/github'] = '{"appId": "1", "privateKey": "k"}';
  expect((await secrets()).githubAppId).toBe('1');
});

it('names a malformed secret without quoting it, and serves the others', async () => {
  const { secrets, log } = setUp(
    { 'Ci/slack': 'xoxb-pasted-bare', 'Ci/report-token/web': 'short' },
    { projects: ['web'] },
  );
  expect(await secrets()).toEqual({ adminToken: token('admin'), signingKey: token('key'), projectTokens: {} });
  expect(log.error.mock.calls).toEqual([
    ['The secret Ci/slack is ignored: it must be JSON with "botToken" and "signingSecret"'],
    ['The secret Ci/report-token/web is ignored: it must be at least 16 characters'],
  ]);
});

it('never makes up a key that the function may not read', async () => {
  const loaded = await setUp({}, { kinds: ['slack'] }).secrets();
  expect(() => loaded.adminToken).toThrow('Ci/admin-token');
  expect(() => loaded.signingKey).toThrow('Ci/signing-key');
});
