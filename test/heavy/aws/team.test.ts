import fs from 'node:fs';
import path from 'node:path';
import { GetSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { callApi } from '../../../lib/util/api-client.ts';
import { startCloud } from '../../support/aws/cloud.ts';
import { listen } from '../../support/aws/listen.ts';
import { launchChromium } from '../../support/browser.ts';
import { startGitHub } from '../../support/github/index.ts';
import { ROOT, sandbox } from '../../support/sandbox.ts';

// A team's first afternoon. These tests share one deployment and run in order.

const SETTINGS = {
  enabled: true,
  projects: {
    'acme/web': { runner: { type: 'github-actions' }, slack: { channel: 'C1', approvers: ['U1'] } },
    'acme/docs': { mode: 'watch' },
  },
};
const SLACK = { botToken: 'xoxb-stand-in', signingSecret: '0123456789abcdef0123456789abcdef' };

const env = {};
let cloud;
let slack;
let browser;

beforeAll(async () => {
  slack = await listen(({ headers }, response) => {
    const known = headers.authorization === `Bearer ${SLACK.botToken}`;
    const answer = known ? { ok: true, user: 'master-debt', team: 'Acme' } : { ok: false, error: 'invalid_auth' };
    response.setHeader('content-type', 'application/json').end(JSON.stringify(answer));
  });
  // Until a test starts its own GitHub, a stray call has somewhere on loopback to go.
  Object.assign(env, { SLACK_API_URL: `${slack.url}/`, GITHUB_API_URL: slack.url, GITHUB_OIDC_ISSUER: slack.url });
  [cloud, browser] = await Promise.all([startCloud(env), launchChromium()]);
  await cloud.deploy(SETTINGS);
});

afterAll(async () => {
  slack?.stop();
  await Promise.all([cloud?.stop(), browser?.close()]);
});

const secret = (name) =>
  new SecretsManagerClient(cloud.config).send(new GetSecretValueCommand({ SecretId: `MasterDebt/${name}` }));

async function admin(route, body, project) {
  const token = (await secret('admin-token')).SecretString;
  return callApi({ url: cloud.outputs.ApiUrl, token, project }, route, { body });
}

/** A person's machine, with AWS credentials and a GitHub to talk to. */
async function laptop() {
  const box = sandbox();
  const hub = await startGitHub({ origin: box.repo({ 'a.js': '' }).addOrigin() });
  Object.assign(env, { GITHUB_API_URL: hub.apiUrl, GITHUB_OIDC_ISSUER: hub.oidc.issuer });
  await cloud.stopFunctions();
  const shell = { ...box.env, ...cloud.env, ...env };
  return {
    box,
    hub,
    shell,
    setup: (args = [], more = {}) => box.cli(['setup', ...args], { env: { ...shell, ...more } }),
  };
}

async function visit(url, options) {
  const page = await browser.newPage(options);
  onTestFinished(() => page.close());
  await page.goto(url);
  return page;
}

it('without a terminal, setup says what is left, and stores nothing that does not work', async () => {
  const { setup, hub } = await laptop();
  const bare = await setup();
  expect(bare).toMatchObject({ exitCode: 1, stderr: '' });
  expect(bare.stdout).toMatch(
    /Left to do: .*GITHUB_APP_ID.*Left to do: .*SLACK_BOT_TOKEN.*! Lambda quota +acme.*Only 10 /s,
  );

  const wrongApp = await setup([], { GITHUB_APP_ID: '78', GITHUB_APP_PRIVATE_KEY: hub.app.privateKey });
  expect(wrongApp).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('were not stored') });
  const wrongToken = await setup([], { SLACK_BOT_TOKEN: 'xoxb-old', SLACK_SIGNING_SECRET: SLACK.signingSecret });
  expect(wrongToken).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('invalid_auth') });
  for (const name of ['github', 'slack']) await expect(secret(name)).rejects.toThrow();
  expect((await setup(['--stack', 'Typo'])).stderr).toMatch(/Cannot read the stack Typo.*--stack/s);
});

it('on a terminal, setup connects GitHub and Slack, and CI can then sign in with no second deploy', async () => {
  const { box, hub, shell, setup } = await laptop();
  hub.installed = false;
  const argv = [process.execPath, path.join(ROOT, 'dist/master-debt.js'), 'setup', '--no-browser'];
  const onTerminal = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';
  const terminal = execa('python3', ['-c', onTerminal, ...argv], {
    cwd: box.dir,
    env: shell,
    extendEnv: false,
    reject: false,
  });
  onTestFinished(() => void terminal.kill());
  let screen = '';
  terminal.stdout.on('data', (text) => {
    screen += text;
  });
  async function shown(pattern) {
    await Promise.race([expect.poll(() => screen, { timeout: 60_000 }).toMatch(pattern), terminal]);
    expect(screen).toMatch(pattern);
    return pattern.exec(screen)[0];
  }

  const link = await shown(/http:\S+\?state=\w{32}/);
  expect((await fetch(link.replace(/state=\w+/, 'state=guess&code=other'))).status).toBe(404);
  await (await visit(link)).getByText('Go back to your terminal').waitFor();
  expect(hub).toMatchObject({ appForm: '/organizations/acme/settings/apps/new', manifest: { public: false } });
  await shown(/\/installations\/new/);
  hub.installed = true;
  const slackLink = new URL(await shown(/https:\/\/api\.slack\.com\S+(?=\s)/));
  expect(slackLink.searchParams.get('manifest_json')).toBe(cloud.outputs.SlackManifest);
  await shown(/Signing\s+Secret/);
  terminal.stdin.write(`${SLACK.signingSecret}\r`);
  await shown(/OAuth\s+Token/);
  terminal.stdin.write(`${SLACK.botToken}\r`);
  expect((await terminal).exitCode, screen).toBe(0);

  for (const check of ['GitHub App', 'GitHub permissions', 'Slack']) expect(screen).toContain(`✓ ${check}`);
  const onDisk = fs.readdirSync(box.dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const visible = [
    screen,
    ...onDisk.map(({ parentPath, name }) => fs.readFileSync(path.join(parentPath, name))),
  ].join();
  for (const value of [...Object.values(SLACK), hub.app.privateKey.split('\n')[5]])
    expect(visible).not.toContain(value);

  const token = await hub.oidc.sign({ aud: cloud.outputs.ApiUrl });
  expect(await callApi({ url: cloud.outputs.ApiUrl, token }, '/projects')).toMatchObject({
    projects: [{ name: 'acme/web' }],
  });

  const versions = () => Promise.all(['github', 'slack'].map(async (name) => (await secret(name)).VersionId));
  const before = await versions();
  const given = { GITHUB_APP_ID: hub.app.id, GITHUB_APP_PRIVATE_KEY: hub.app.privateKey };
  expect(await setup([], given)).toMatchObject({ exitCode: 0 });
  expect(await versions()).toEqual(before);
  expect(await setup(['--replace', 'github'], given)).toMatchObject({ exitCode: 0 });
  expect(await versions()).toEqual([expect.not.stringContaining(before[0]), before[1]]);
  expect(JSON.parse((await secret('github')).SecretString).repositoryIds).toEqual({ 'acme/web': 4242 });
});

it("the stack's NextCommand signs a shell in, with the command line that the stack serves", async () => {
  const { box, shell } = await laptop();
  const options = { cwd: box.dir, env: { ...shell, npm_config_registry: slack.url }, extendEnv: false };
  fs.writeFileSync(path.join(box.dir, 'package.json'), '{}');
  await execa('npm', ['install', '--no-audit', `${cloud.outputs.ApiUrl}/master-debt/cli.tgz`], options);
  const { stdout } = await execa(
    'sh',
    ['-c', `${cloud.outputs.NextCommand} && npx --no-install master-debt status`],
    options,
  );
  expect(stdout).toContain('acme/web, acme/docs: Waiting for the first report');
});

const report = (file) => admin('/triage', { v: 1, check: file, failures: [{ kind: 'test', file }] }, 'acme/docs');
const linkTo = async (project) => (await admin('/tracker-link', {}, project)).url;

it('a page shows a change at once, and the next pass stores one copy', async () => {
  await cloud.tick();
  await cloud.drain();
  const puts = () =>
    cloud.gate.calls.filter(({ action, resource }) => action === 's3:PutObject' && /docs.*\.html$/.test(resource));
  const before = puts().length;
  for (const file of ['a.js', 'b.js', 'c.js']) await report(file);
  const [one, all] = [await visit(await linkTo('acme/docs')), await visit(await linkTo())];
  expect([await one.locator('.row').count(), await all.locator('.row').count()]).toEqual([3, 3]);

  await cloud.drain();
  await cloud.tick();
  await cloud.drain();
  expect(puts().length - before).toBe(1);
});

it('once upkeep stops, an open tab owns up, and a reload says what stopped', async () => {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.clock.install();
  await page.goto(await linkTo('acme/docs'));
  expect(await page.innerText('header')).toContain('Only watches');
  expect(await page.locator('.notice:visible').count()).toBe(0);

  await page.clock.fastForward('01:00:00');
  env.CLOCK_AHEAD_MS = '3600000';
  await cloud.stopFunctions();
  expect(await page.innerText('header')).toContain('State unknown');
  await page.reload();
  expect(await page.innerText('header')).toContain('upkeep has stopped');
  expect(await page.locator('.notice:visible').allInnerTexts()).toEqual([
    expect.stringMatching(/No upkeep pass has run for/),
  ]);
});

it('the bare address says how to get in', async () => {
  expect(await (await visit(cloud.outputs.ApiUrl)).innerText('main')).toContain('master-debt open');
  expect(cloud.gate.calls.filter(({ allowed }) => !allowed)).toEqual([]);
});
