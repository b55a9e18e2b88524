import { createHmac } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { EventBridgeClient, PutRuleCommand, PutTargetsCommand } from '@aws-sdk/client-eventbridge';
import { GetObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { GetSecretValueCommand, PutSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { CreateQueueCommand, ReceiveMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { startCloud } from '../../support/aws/cloud.ts';
import { listen } from '../../support/aws/listen.ts';
import { ACCOUNT, REGION } from '../../support/aws/moto.ts';
import { startGitHub } from '../../support/github/index.ts';
import { sandbox } from '../../support/sandbox.ts';

// These tests share one deployment and run in order: the last ones judge all that the functions did.

const SETTINGS = {
  enabled: true,
  runsPerMinute: 100,
  projects: {
    'acme/web': {
      repositoryId: 4242,
      runner: { type: 'github-actions' },
      slack: { channel: 'C1', approvers: ['U1'] },
    },
    'acme/docs': { runner: { type: 'github-actions' }, mode: 'auto' },
  },
};
const SLACK = { botToken: 'xoxb-stand-in', signingSecret: 'stand-in-signing-secret' };
const FAILURE = { kind: 'test', file: 'sum.test.js', name: 'adds', message: 'expected -1 to be 3' };

const env = {};
const slackCalls = [];
const secretsSeen = new Set(Object.values(SLACK));
let cloud;
let slack;

beforeAll(async () => {
  slack = await listen(async (request, response) => {
    const fields = Object.fromEntries(new URLSearchParams(await text(request)));
    slackCalls.push({ method: request.url.slice(1), authorization: request.headers.authorization, ...fields });
    response.setHeader('content-type', 'application/json').end('{"ok": true, "channel": "C1", "ts": "1.1"}');
  });
  // Until a test starts its own GitHub, a stray call has somewhere on loopback to go.
  Object.assign(env, { SLACK_API_URL: `${slack.url}/`, GITHUB_API_URL: slack.url, GITHUB_OIDC_ISSUER: slack.url });
  cloud = await startCloud(env);
  await cloud.deploy(SETTINGS);
});

afterAll(async () => {
  slack?.stop();
  await cloud?.stop();
});

afterEach(() => expect(cloud.gate.calls.filter(({ allowed }) => !allowed)).toEqual([]));

async function secret(name) {
  const SecretId = cloud.outputs.SecretsPrefix + name;
  const { SecretString } = await new SecretsManagerClient(cloud.config).send(new GetSecretValueCommand({ SecretId }));
  secretsSeen.add(SecretString);
  return SecretString;
}

async function store(name, SecretString) {
  const SecretId = cloud.outputs.SecretsPrefix + name;
  await new SecretsManagerClient(cloud.config).send(new PutSecretValueCommand({ SecretId, SecretString }));
  // A cold start stands for the minute that the cache lasts.
  await cloud.stopFunctions();
}

async function call(token, route, body) {
  const response = await fetch(`${cloud.outputs.ApiUrl}/master-debt${route}`, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  const answer = await response.json();
  if (response.status === 500) throw new Error([answer.error.message, ...logLines().slice(-5)].join('\n'));
  return { code: response.status, ...answer };
}

async function stored(Key) {
  const Bucket = cloud.outputs.TrackerBucket;
  return (await new S3Client(cloud.config).send(new GetObjectCommand({ Bucket, Key }))).Body.transformToString();
}

/** Subscribes to a project's changes as a user would. Returns a function that takes the events delivered so far. */
async function subscribe(Name, project) {
  const [sqs, bus] = [new SQSClient(cloud.config), new EventBridgeClient(cloud.config)];
  const { QueueUrl } = await sqs.send(new CreateQueueCommand({ QueueName: Name }));
  const EventBusName = cloud.outputs.EventBus;
  const pattern = { source: ['master-debt'], 'detail-type': ['status-changed'], detail: { project: [project] } };
  await bus.send(new PutRuleCommand({ Name, EventBusName, EventPattern: JSON.stringify(pattern) }));
  const Targets = [{ Id: 'queue', Arn: `arn:aws:sqs:${REGION}:${ACCOUNT}:${Name}` }];
  await bus.send(new PutTargetsCommand({ Rule: Name, EventBusName, Targets }));
  return async () => {
    const { Messages = [] } = await sqs.send(new ReceiveMessageCommand({ QueueUrl, MaxNumberOfMessages: 10 }));
    return Messages.map(({ Body }) => JSON.parse(Body).detail);
  };
}

function click(button, signingSecret) {
  const payload = JSON.stringify({ type: 'block_actions', user: { id: 'U1' }, actions: [button] });
  const body = new URLSearchParams({ payload });
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac('sha256', signingSecret).update(`v0:${timestamp}:${body}`).digest('hex');
  const headers = { 'x-slack-request-timestamp': timestamp, 'x-slack-signature': `v0=${signature}` };
  const { request_url: url } = JSON.parse(cloud.outputs.SlackManifest).settings.interactivity;
  return fetch(url, { method: 'POST', headers, body });
}

const logLines = () => cloud.functions().flatMap((each) => each.output().split('\n').filter(Boolean));

it('answers a fresh deployment, and says what is left to set up', async () => {
  const { findings } = await call(await secret('report-token/acme/web'), '/doctor');
  const verdicts = Object.fromEntries(findings.map(({ check, ok }) => [check, ok]));
  expect(verdicts).toMatchObject({ SQS: true, EventBridge: true, S3: true, Slack: false, 'reconcile pass': false });
  expect((await fetch(cloud.outputs.TrackerUrl)).status).toBe(401);
});

it('takes a red test from its first report to resolved', async () => {
  const repo = sandbox().repo({ 'sum.js': 'a - b\n' });
  const hub = await startGitHub({ origin: repo.addOrigin() });
  Object.assign(env, { GITHUB_API_URL: hub.apiUrl, GITHUB_OIDC_ISSUER: hub.oidc.issuer });
  await store('slack', JSON.stringify(SLACK));
  await store('github', JSON.stringify({ appId: hub.app.id, privateKey: hub.app.privateKey }));
  secretsSeen.add(hub.app.privateKey.split('\n')[5]);
  const events = await subscribe('web', 'acme/web');
  const token = await secret('report-token/acme/web');
  const status = async () => (await call(token, '/status')).files[0].status;

  const idToken = (claims) => hub.oidc.sign({ aud: cloud.outputs.ApiUrl, ...claims });
  const report = async (run, failures) =>
    expect(await call(await idToken({ run_id: run }), '/triage', { v: 1, failures })).toMatchObject({ code: 200 });

  for (const run of ['1', '2', '3']) await report(run, [FAILURE]);
  await cloud.drain();
  expect(slackCalls).toMatchObject([{ method: 'chat.postMessage', authorization: `Bearer ${SLACK.botToken}` }]);
  expect(hub.runs).toEqual([]);

  const { blocks } = slackCalls[0];
  const link = /http:[^"|>]+signature=[\w-]+/.exec(blocks)[0].replaceAll('&amp;', '&');
  secretsSeen.add(new URL(link).searchParams.get('signature'));
  const page = await (await fetch(link)).text();
  expect(page).toContain('sum.test.js');

  const approve = JSON.parse(blocks)
    .flatMap(({ elements = [] }) => elements)
    .find((each) => each.action_id === 'approve');
  expect((await click(approve, 'another secret')).status).toBe(401);
  expect((await click(approve, SLACK.signingSecret)).status).toBe(200);
  await cloud.drain();
  await cloud.tick();
  await cloud.drain();
  expect([await status(), hub.runs.length]).toEqual(['fixing', 1]);

  const { job } = hub.runs[0].inputs;
  const { token: asFixer } = await call(await idToken(hub.oidc.claimsOf(hub.runs[0])), `/jobs/${job}/token`, {});
  secretsSeen.add(asFixer).add(await secret('signing-key'));
  const { branch } = await call(asFixer, `/jobs/${job}/start`, { worker: 'run' });
  const headBefore = repo.git('rev-parse', 'HEAD');
  const headAfter = repo.commit({ 'sum.js': 'a + b\n' });
  repo.git('push', 'origin', `HEAD:refs/heads/${branch}`);
  const { number } = hub.open({ branch });
  await call(asFixer, `/jobs/${job}/result`, {
    outcome: 'fixed',
    headBefore,
    headAfter,
    costUsd: 0.25,
    pullRequest: number,
  });
  await cloud.drain();
  expect(await status()).toBe('ready');

  hub.merge(number);
  await cloud.tick();
  await report('4', []);
  await cloud.drain();
  await cloud.tick();
  await cloud.drain();

  const changes = (await events()).map(({ to }) => to);
  expect(changes).toEqual(['watching', 'queued', 'awaiting-approval', 'queued', 'fixing', 'ready', 'resolved']);
  expect(hub.runs).toHaveLength(1);
  expect(slackCalls.filter(({ method }) => method === 'chat.postMessage')).toHaveLength(1);
  expect(slackCalls.at(-1)).toMatchObject({ method: 'chat.update', blocks: expect.stringMatching(/resolved/i) });
  expect(await stored('acme/web/master-debt-tracker.md')).toContain('$0.25');
  expect(JSON.parse(await stored('acme/web/master-debt-claims.json')).debts).toMatchObject([{ status: 'resolved' }]);
  expect((await call(token, '/doctor')).findings.filter(({ ok }) => !ok)).toEqual([]);
});

it('accepts reports while the bus and the queue are down, and makes good the loss on the next pass', async () => {
  const events = await subscribe('docs', 'acme/docs');
  const token = await secret('report-token/acme/docs');
  cloud.gate.outages = ['events', 'sqs'];
  for (let run = 0; run < 3; run++)
    expect((await call(token, '/triage', { v: 1, failures: [FAILURE] })).code).toBe(200);
  cloud.gate.outages = [];
  expect(await events()).toEqual([]);

  await cloud.tick();
  expect(await events()).toEqual([
    {
      type: 'status-changed',
      id: expect.any(String),
      project: 'acme/docs',
      file: 'sum.test.js',
      from: 'watching',
      to: 'queued',
      at: expect.stringMatching(/^\d{4}-.*Z$/),
    },
    expect.objectContaining({ from: 'queued', to: 'fixing' }),
  ]);
  expect(cloud.gate.calls).toContainEqual(expect.objectContaining({ caller: 'reconcile', action: 'sqs:SendMessage' }));
});

it('rotates a token with no deploy, and keeps projects apart', async () => {
  const old = await secret('report-token/acme/docs');
  await store('report-token/acme/docs', 'a-rotated-report-token\n');
  expect((await call(old, '/status')).code).toBe(401);
  expect(await call('a-rotated-report-token', '/status')).toMatchObject({ code: 200, project: 'acme/docs' });
  expect((await call('a-rotated-report-token', '/status?project=acme/web')).code).toBe(401);
});

it('ran every function on Node 24, writing only JSON, with no error and no secret', () => {
  expect(cloud.functions().map(({ node }) => node)).toEqual(Array(5).fill(expect.stringMatching(/^v24\./)));
  const lines = logLines().map((line) => JSON.parse(line));
  expect(lines.filter(({ level }) => level === 'ERROR')).toEqual([]);
  expect(lines).toContainEqual(
    expect.objectContaining({ message: 'A fixer was started', function_request_id: expect.any(String) }),
  );
  const visible = JSON.stringify([lines, cloud.template()]);
  expect([...secretsSeen].filter((value) => visible.includes(value))).toEqual([]);
});

it('grants each function no service that it did not call', () => {
  const serviceOf = (action) => action.split(':')[0];
  for (const { name } of cloud.functions()) {
    const granted = cloud.statementsOf(name).flatMap(({ Action }) => Action);
    // Lambda itself writes the logs and polls the queues.
    const forCode = granted.filter((action) => !/^logs:|^sqs:(?!Send)/.test(action));
    const called = cloud.gate.calls.filter(({ caller }) => caller === name).map(({ action }) => action);
    expect(new Set(called.map(serviceOf)), name).toEqual(new Set(forCode.map(serviceOf)));
  }
});

it('would have caught a call that a role does not allow', async () => {
  const credentials = { accessKeyId: 'slack', secretAccessKey: 'test' };
  const asSlack = new SecretsManagerClient({ ...cloud.config, endpoint: cloud.gate.url, credentials });
  const SecretId = `${cloud.outputs.SecretsPrefix}admin-token`;
  await expect(asSlack.send(new GetSecretValueCommand({ SecretId }))).rejects.toThrow();
  expect(cloud.gate.calls.pop()).toMatchObject({ caller: 'slack', allowed: false });
});

it('emits the metrics that the alarms watch', async () => {
  await store('github', 'not JSON');
  await call(await secret('admin-token'), '/status?project=acme/web');
  const emitted = logLines()
    .map((line) => JSON.parse(line))
    .flatMap((line) =>
      (line._aws?.CloudWatchMetrics ?? []).map(({ Namespace, Metrics, Dimensions }) => ({
        Namespace,
        MetricName: Metrics[0].Name,
        Dimensions: Dimensions[0].map((Name) => ({ Name, Value: line[Name] })),
      })),
    );
  const watched = Object.values(cloud.template().Resources)
    .filter(({ Properties }) => Properties?.Namespace === 'MasterDebt')
    .map(({ Properties: { Namespace, MetricName, Dimensions } }) => ({ Namespace, MetricName, Dimensions }));
  expect(watched).toHaveLength(2);
  expect(emitted).toEqual(expect.arrayContaining(watched));
});

it('logs an error where a function that takes messages throws', async () => {
  const consumers = cloud.functions().filter(({ name }) => ['spawn', 'notify', 'reconcile'].includes(name));
  for (const consumer of consumers) await expect(consumer.invoke({ Records: 1 })).rejects.toThrow();
  await cloud.stopFunctions();
  expect(consumers.filter(({ output }) => output().includes('An invocation failed'))).toHaveLength(3);
});

it('keeps the ledger and the secrets through a deploy of new settings', async () => {
  const token = await secret('report-token/acme/web');
  await cloud.deploy({ ...SETTINGS, enabled: false, projects: { ...SETTINGS.projects, 'acme/new': {} } });
  expect(JSON.parse(await secret('slack'))).toEqual(SLACK);
  expect(await call(token, '/status')).toMatchObject({ enabled: false, files: [{ status: 'resolved' }] });
  expect((await call(await secret('report-token/acme/new'), '/triage', { v: 1, failures: [] })).code).toBe(403);
});
