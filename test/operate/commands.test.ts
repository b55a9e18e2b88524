import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { json as jsonOf } from 'node:stream/consumers';
import { parse as shellWords } from 'shell-quote';
import { describe, expect, onTestFinished, test } from 'vitest';
import { TOKENS } from '../support/local-service.ts';
import { sandbox } from '../support/sandbox.ts';
import { PROJECT, runCommand, world } from './world.ts';

const SOON = { timeout: 20_000 };

describe('status', () => {
  test('says why a file waits, and gives a command that works', async () => {
    const { run, fail, statusOf } = await world();
    await fail("-it's $odd.ts");
    const { output } = await run(['status']);
    expect(output).toContain('acme/web: 1 file needs a person');
    expect(output).toContain('Waiting for a person to approve');
    await run(shellWords(/\$ master-debt (.*)/.exec(output)[1]));
    await expect.poll(() => statusOf("-it's $odd.ts"), SOON).toBe('ready');
  });

  test('of one file shows its failures and who decided what', async () => {
    const { run, json, fail, box } = await world();
    await fail('src/a.ts', { message: 'expected 3\nto be 4' });
    const repo = box.repo();
    repo.git('config', 'user.name', 'Release Manager');
    await run(['reject', 'src/a.ts'], {}, repo.dir);
    const { output } = await run(['status', './src/a.ts']);
    expect(output).toMatch(/test · adds\n {4}expected 3\n {4}to be 4/);
    expect(output).toContain('Rejected · by Release Manager');
    expect((await json(['status', 'src/a.ts'])).files).toMatchObject([{ status: 'dismissed' }]);
    await expect(run(['status', 'b.ts'])).rejects.toThrow('No debt is known in b.ts');
  });

  test('lets no report steer the terminal, and has no colour in a pipe', async () => {
    const { box, env, fail } = await world();
    await fail('a.ts', { name: 'x\u001b]0;title\u0007', message: 'y\u009b2J\r\u001b[1A' });
    for (const args of [['a.ts'], ['--json']]) {
      const { stdout } = await box.cli(['status', ...args], { env: { ...env, NO_COLOR: undefined } });
      expect(stdout).toContain('title');
      expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);
    }
  });

  test('shows several projects together, and all where none is named', async () => {
    const { run, fail } = await world({ projects: { web: PROJECT, api: PROJECT } });
    await fail('web.ts', {}, 'web');
    await fail('api.ts', {}, 'api');
    expect((await run(['status'])).output).toMatch(/^web, api: 2 files need a person/);
    await expect(run(['mute', 'web.ts'])).rejects.toThrow('--project');
    await expect(run(['status', '--project', 'wbe'])).rejects.toThrow(/no project wbe.*\n.*--project/);
    expect((await run(['status'], { MASTER_DEBT_PROJECT: 'api' })).output).not.toContain('web.ts');
    const { output } = await run(['status', '--project', 'web', '--project', 'api', '--format', 'html']);
    expect(output).toMatch(/Filter by project.*web\.ts.*api\.ts/s);
  });
});

test('a person mutes, unmutes, dismisses, retries, pauses and resumes', async () => {
  const { run, json, fail } = await world();
  await fail('a.ts');
  const said = async (...args) => (await run(args)).output;
  expect(await said('mute', 'a.ts')).toBe('a.ts: muted');
  expect(await said('unmute', 'a.ts')).toBe('a.ts: awaiting approval');
  expect(await said('dismiss', 'a.ts')).toBe('a.ts: dismissed');
  expect(await json(['retry', 'a.ts'])).toEqual({ file: 'a.ts', files: ['a.ts'], status: 'awaiting-approval' });
  expect(await said('pause')).toContain('Paused.');
  expect(await json(['status'])).toMatchObject({ paused: true });
  expect(await said('resume')).toBe('Resumed.');
});

test('a path that starts with a dot or a slash is found from the current folder, and a bare one from the root', async () => {
  const { run, fail, box } = await world();
  await fail('src/a.ts');
  const { dir } = box.repo({ 'src/a.ts': '', 'src/src/a.ts': '' });
  const said = async (...args) => (await run(args, {}, path.join(dir, 'src'))).output;
  expect(await said('mute', './a.ts')).toBe('src/a.ts: muted');
  expect(await said('status', '../src/a.ts')).toMatch(/^src\/a\.ts +Muted/);
  expect(await said('unmute', path.join(dir, 'src/a.ts'))).toBe('src/a.ts: awaiting approval');
  expect(await said('mute', 'src/a.ts')).toBe('src/a.ts: muted');
});

test('a refusal says what to do next', async () => {
  const { run, fail, box, env } = await world();
  await fail('a.ts');
  const noAdmin = { MASTER_DEBT_ADMIN_TOKEN: '' };
  await expect(run(['pause'], noAdmin)).rejects.toThrow('Set MASTER_DEBT_ADMIN_TOKEN');
  await expect(run(['pause'], { MASTER_DEBT_ADMIN_TOKEN: 'wrong' })).rejects.toThrow('Check MASTER_DEBT_ADMIN_TOKEN');
  await expect(run(['pause'], { MASTER_DEBT_ADMIN_TOKEN: 'two\nlines' })).rejects.toThrow('holds a line break');
  await expect(run(['status'], { MASTER_DEBT_URL: '' })).rejects.toThrow('MASTER_DEBT_URL is not set');
  await expect(run(['status'], { MASTER_DEBT_URL: `${env.MASTER_DEBT_URL}/x` })).rejects.toThrow(
    'Check MASTER_DEBT_URL',
  );
  expect(await run(['pause'], { ...noAdmin, MASTER_DEBT_TOKEN: TOKENS.MASTER_DEBT_ADMIN_TOKEN })).toMatchObject({
    exitCode: 0,
  });
  const { exitCode, stderr } = await box.cli(['unmute', 'a.ts'], { env });
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/^master-debt: Cannot unmute a\.ts.*\n`master-debt status` shows[^\n]*$/);
});

test('dropped sends a fix back, and is harmless for any other branch', async () => {
  const { run, json, fail, statusOf, box } = await world({ mode: 'auto' });
  await fail('a.ts');
  await expect.poll(() => statusOf('a.ts'), SOON).toBe('ready');
  const [{ branch }] = (await json(['status'])).files;
  expect((await run(['status'])).output).toMatch(new RegExp(`reported by default.*Branch ${branch}`, 's'));
  const log = path.join(box.dir, 'ci.log');
  fs.writeFileSync(log, 'é'.repeat(2_000_000));
  expect((await run(['dropped', '--branch', 'feature'])).output).toMatch(/^Ignored: /);
  await expect(run(['dropped', '--branch', branch, '--log', 'nothing.log'])).rejects.toThrow('Cannot read the log');
  await expect(run(['dropped', '--branch', branch, '--head', 'xyz'])).rejects.toThrow('head: expected a commit SHA');
  expect(
    await json(['dropped', '--branch', branch, '--failure', 'e2e: hunter2hunter2', '--log', log], {
      DB_PASSWORD: 'hunter2hunter2',
    }),
  ).toEqual({ file: 'a.ts' });
  await expect
    .poll(async () => (await json(['status'])).files[0].rounds.at(1)?.failure, SOON)
    .toMatch(/^e2e: (?!hunter)/);
});

test('dropped reads a log in UTF-16', async () => {
  const sent = [];
  const server = http.createServer(async (request, response) => {
    sent.push(await jsonOf(request));
    response.end('{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { dir } = sandbox();
  fs.writeFileSync(path.join(dir, 'ci.log'), '\ufeffFAIL café.test.ts\r\n', 'utf16le');
  const env = { MASTER_DEBT_URL: `http://127.0.0.1:${server.address().port}`, MASTER_DEBT_TOKEN: 'token' };
  await runCommand(['dropped', '--branch', 'fix', '--log', 'ci.log'], env, dir);
  expect(sent).toMatchObject([{ log: 'FAIL café.test.ts\n' }]);
});

test('muting a file says so when its fixer goes on', async () => {
  const runner = { type: 'command', argv: ['sleep', '5'] };
  const { run, fail, statusOf } = await world({ mode: 'auto', projects: { 'acme/web': { runner } } });
  await fail('a.ts');
  await expect.poll(() => statusOf('a.ts'), SOON).toBe('fixing');
  expect((await run(['mute', 'a.ts'])).output).toBe('a.ts: muted. Its running fixer will finish.');
});

test('open prints a link that needs no token', async () => {
  const { run, fail } = await world();
  await fail('a.ts');
  const [url, note] = (await run(['open'])).output.split('\n');
  expect(await (await fetch(url)).text()).toContain('a.ts');
  expect(note).toMatch(/until \d{4}-/);
});
