import fs from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { callApi } from '../../lib/util/api-client.ts';
import { startOf } from '../../lib/util/processes.ts';
import { sandbox } from '../support/sandbox.ts';

const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 50 });

/** Takes its job, says so, and works for half a minute. */
const WORKER = `
  const { MASTER_DEBT_URL: url, MASTER_DEBT_JOB: job, MASTER_DEBT_JOB_TOKEN: token } = process.env;
  const request = { method: 'POST', headers: { authorization: 'Bearer ' + token }, body: '{"worker":"w"}' };
  await fetch(url + '/master-debt/jobs/' + job + '/start', request);
  (await import('node:fs')).writeFileSync('worker.json', JSON.stringify({ pid: process.pid, env: process.env }));
  setTimeout(() => {}, 30_000);`;

function setUp(argv = [process.execPath, '--input-type=module', '-e', WORKER]) {
  const box = sandbox();
  const configure = (more) => {
    const settings = {
      enabled: true,
      mode: 'auto',
      confirmCount: 1,
      projects: { shop: { runner: { type: 'command', argv } } },
    };
    fs.writeFileSync(path.join(box.dir, 'master-debt.config.json'), JSON.stringify({ ...settings, ...more }));
  };
  const read = (file) => JSON.parse(fs.readFileSync(path.join(box.dir, file), 'utf8'));

  async function serve(env) {
    const child = box.cli(['serve', '--port', '0'], { env });
    onTestFinished(() => child.kill('SIGKILL') && child);
    const log = [];
    child.stderr.on('data', (text) => log.push(text));
    const url = await new Promise((resolve) => child.stdout.once('data', (line) => resolve(/http:\S+/.exec(line)[0])));
    const call = (route, body) =>
      callApi({ url, token: read('.master-debt/secrets.json').adminToken }, route, { body });
    return {
      logged: () => log.join(''),
      stop: (signal) => child.kill(signal) && child,
      report: () => call('/triage', { v: 1, failures: [{ kind: 'test', file: 'a.ts' }] }),
      file: async () => (await call('/status')).files[0],
    };
  }
  configure();
  return { ...box, configure, serve, read };
}

it('survives SIGKILL, still knows that its fixer is alive, and can cancel it', async () => {
  const { serve, configure, read } = setUp();
  const secrets = {
    MASTER_DEBT_TOKEN: 'secret-1',
    MASTER_DEBT_TOKEN_SHOP: 'secret-2',
    SLACK_BOT_TOKEN: 'secret-3',
    ALIAS: 'secret-1',
  };
  const first = await serve({ ...secrets, DEEPSEEK_API_KEY: 'for the engine' });
  await first.report();
  const { pid, env } = await eventually(() => read('worker.json'));
  expect(Object.values(env).filter((value) => value.startsWith('secret-'))).toEqual([]);
  expect(env.DEEPSEEK_API_KEY).toBe('for the engine');
  await first.stop('SIGKILL');

  const second = await serve();
  await eventually(() => read('.master-debt/tracker/shop/master-debt-claims.json'));
  expect((await second.file()).status).toBe('fixing');
  expect((await second.stop('SIGTERM')).exitCode).toBe(0);
  expect(await startOf(pid)).toBeDefined();

  configure({ timing: { stallAfter: '1ms' } });
  const third = await serve();
  await eventually(async () => expect((await third.file()).status).toBe('stalled'));
  expect(await startOf(pid)).toBeUndefined();
});

it('gives up on a command that cannot start, and refuses a second instance', async () => {
  const { serve, configure, cli } = setUp(['no-such-program']);
  configure({ timing: { spawnRetryAfter: '10ms' } });
  const service = await serve();
  await service.report();
  await eventually(async () =>
    expect((await service.file()).reason).toMatch(/3 failed starts.*Cannot start no-such-program/),
  );
  expect(await cli(['serve', '--port', '0'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/already using/),
  });
});

it('says at its start what a fixer would lack, and later what becomes of a file', async () => {
  const { serve, configure } = setUp();
  const runner = { type: 'command', argv: ['master-debt', 'fix'], cwd: 'nowhere' };
  configure({ mode: 'ask', projects: { shop: { runner } } });
  const service = await serve();
  await service.report();
  await eventually(() => expect(service.logged()).toMatch(/became awaiting-approval.*a\.ts/));
  expect(service.logged()).toMatch(/warn shop: There is no folder .*nowhere/);
});

it('names bad settings, and writes nothing', async () => {
  const { configure, cli, dir } = setUp();
  configure({ maxInFlight: -1 });
  expect(await cli(['serve'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/config.json.*\n +maxInFlight/),
  });
  expect((await cli(['serve', '--config', 'other.json'])).stderr).toMatch(/no other\.json.*\n.*"projects"/);
  expect(fs.existsSync(path.join(dir, '.master-debt'))).toBe(false);
});
