import { vi } from 'vitest';
import { program } from '../../lib/cli/commands/program.ts';
import { localService } from '../support/local-service.ts';
import { sandbox } from '../support/sandbox.ts';

/** Runs a command in this process, with `env` for its whole environment. */
export async function runCommand(args, env, cwd) {
  const output = [];
  const before = { env: process.env, cwd: process.cwd() };
  const spies = ['log', 'error'].map((name) => vi.spyOn(console, name).mockImplementation((text) => output.push(text)));
  process.env = env;
  process.chdir(cwd);
  try {
    await program().parseAsync(args, { from: 'user' });
    return { output: output.join('\n'), exitCode: process.exitCode ?? 0 };
  } finally {
    process.env = before.env;
    process.chdir(before.cwd);
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}

/** Takes its job and reports a fix. */
const FIXER = `
  const { MASTER_DEBT_URL: url, MASTER_DEBT_JOB: job, MASTER_DEBT_JOB_TOKEN: token } = process.env;
  const post = (step, body) => fetch(url + '/master-debt/jobs/' + job + step, {
    method: 'POST', headers: { authorization: 'Bearer ' + token }, body: JSON.stringify(body),
  });
  await post('/start', { worker: 'w' });
  await post('/result', { outcome: 'fixed', headAfter: 'abcd123', costUsd: 0.25 });`;

export const PROJECT = { runner: { type: 'command', argv: [process.execPath, '--input-type=module', '-e', FIXER] } };

export async function world(settings = {}, serviceEnv = {}) {
  const box = sandbox();
  const service = await localService(box, { projects: { 'acme/web': PROJECT }, ...settings }, serviceEnv);
  const run = (args, env = {}, cwd = box.dir) => runCommand(args, { ...box.env, ...service.env, ...env }, cwd);
  return {
    ...service,
    box,
    run,
    json: async (args, ...rest) => JSON.parse((await run([...args, '--json'], ...rest)).output),
    fail: (file, failure = {}, project = undefined) =>
      service.call('/triage', { v: 1, failures: [{ kind: 'test', file, name: 'adds', ...failure }] }, project),
    statusOf: async (file) => (await service.call('/status')).files.find((each) => each.file === file).status,
  };
}
