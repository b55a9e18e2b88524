// `serve` as a process, with the kernel refusing its writes (prlimit) or listing them (strace).
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { callApi } from '../../lib/util/api-client.ts';
import { BIN, sandbox } from '../support/sandbox.ts';

function setUp(settings) {
  const { dir, env } = sandbox();
  const inBox = (file) => path.join(dir, file);
  fs.writeFileSync(inBox('master-debt.config.json'), JSON.stringify({ enabled: true, confirmCount: 1, ...settings }));

  async function serve(...wrapper) {
    const [program, ...args] = [...wrapper, process.execPath, BIN, 'serve', '--port', '0'];
    const child = spawn(program, args, {
      cwd: dir,
      env: { ...env, MASTER_DEBT_ADMIN_TOKEN: 'admin', UV_USE_IO_URING: '0' },
      stdio: ['ignore', 'pipe', fs.openSync(inBox('serve.log'), 'a')],
      detached: true,
    });
    const exited = once(child, 'exit');
    const stop = (signal) =>
      (child.exitCode ?? child.signalCode) === null && process.kill(-child.pid, signal) && exited;
    onTestFinished(() => stop('SIGKILL'));
    const [url] = /http:\S+/.exec((await once(child.stdout, 'data'))[0]);
    const call = (route, body) => callApi({ url, token: 'admin' }, route, { body });
    return {
      stop,
      limitFilesTo: (bytes) => execFileSync('prlimit', [`--pid=${child.pid}`, `--fsize=${bytes}:`]),
      files: async () => (await call('/status')).files.map(({ file }) => file),
      report: (file) =>
        call('/triage', { v: 1, check: file, failures: [{ kind: 'test', file }] }).then(
          () => 200,
          (error) => error.status,
        ),
    };
  }
  return { serve, inBox };
}

describe.runIf(process.platform === 'linux')('serve', () => {
  it('answers 503 while nothing can be written, works again with room, and keeps all that it acknowledged', async () => {
    const { serve, inBox } = setUp({ mode: 'watch', projects: { shop: {} } });
    fs.writeFileSync(inBox('serve.log'), '.'.repeat(100_000));
    const service = await serve();
    const acknowledged = [];
    let count = 0;
    const report = async () => {
      const file = `${count++}.ts`;
      const code = await service.report(file);
      if (code === 200) acknowledged.push(file);
      return code;
    };
    const fourAtOnce = () => Promise.all(Array.from({ length: 4 }, report));

    // Each limit falls in the middle of some record of LevelDB's log.
    for (const limit of [20_001, 40_003, 9007]) {
      service.limitFilesTo(limit);
      while ((await fourAtOnce()).every((code) => code === 200));
      expect(await fourAtOnce()).toEqual([503, 503, 503, 503]);
      expect(await service.files()).toEqual(expect.arrayContaining(acknowledged));
      service.limitFilesTo('unlimited');
      expect(await fourAtOnce()).toEqual([200, 200, 200, 200]);
    }
    expect(fs.readFileSync(inBox('serve.log'), 'utf8')).toContain('can be written again');

    await service.stop('SIGKILL');
    expect(await (await serve()).files()).toEqual(expect.arrayContaining(acknowledged));
  });

  it('has synced its secrets before it listens, and its ledger before it answers or starts a fixer', async () => {
    const runner = { type: 'command', argv: ['/bin/sleep', '5'] };
    const { serve, inBox } = setUp({ mode: 'auto', projects: { shop: { runner } } });
    const calls = 'trace=write,writev,fsync,fdatasync,execve,/^rename';
    const service = await serve('strace', '-f', '-y', '-s', '9000', '-e', calls, '-o', inBox('trace'));
    expect(await service.report('a.ts')).toBe(200);
    const trace = () => fs.readFileSync(inBox('trace'), 'utf8').split('\n');
    await vi.waitFor(() => expect(trace().join()).toContain('execve("/bin/sleep"'), { timeout: 20_000 });
    await service.stop('SIGTERM');

    /** Each of these is found after the one before, and before the first line that matches `end`. */
    const expectBefore = (end, ...steps) => {
      const lines = trace();
      const last = lines.findIndex((line) => end.test(line));
      let at = 0;
      for (const step of steps) {
        at = lines.findIndex((line, index) => index > at && index < last && step.test(line));
        expect(at, `${step} before ${end}`).toBeGreaterThan(0);
      }
    };
    const ledgerSynced = [/fdatasync\(.*ledger\/\d+\.log/, /fsync\(.*ledger>/];
    expectBefore(/is listening/, /fsync\(.*secrets\.json/, /rename.*secrets\.json"/, /fsync\(.*\.master-debt>/);
    expectBefore(/HTTP\/1.1 200/, /write\(.*\d+\.log>.*file#shop/, ...ledgerSynced);
    expectBefore(/execve\("\/bin\/sleep"/, /write\(.*\d+\.log>.*dispatchedAt/, ...ledgerSynced);
  });
});
