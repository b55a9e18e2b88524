import { cp, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

const inCheckout = (file: string) => fileURLToPath(new URL(`../../${file}`, import.meta.url));

export const BIN = inCheckout('dist/master-debt.js');
const ESLINT = [process.execPath, inCheckout('node_modules/eslint/bin/eslint.js')];

/** All that the demo's programs get of the environment. With no key in it, no paid engine can start. */
export const bareEnvironment = (home: string) => ({
  PATH: process.env.PATH,
  HOME: home,
  TMPDIR: home,
  GIT_AUTHOR_NAME: 'Demo',
  GIT_AUTHOR_EMAIL: 'demo@example.com',
  GIT_COMMITTER_NAME: 'Demo',
  GIT_COMMITTER_EMAIL: 'demo@example.com',
});

/** Makes a git repository, with an origin, of examples/shop. */
export async function createShop(home: string) {
  const dir = path.join(home, 'shop');
  const run = execa({ cwd: dir, env: bareEnvironment(home), extendEnv: false });
  const git = (...args: string[]) => run('git', args);

  await cp(inCheckout('examples/shop'), dir, { recursive: true });
  const lint = { run: [...ESLINT, '-f', 'json', '{file}'], autofix: [...ESLINT, '--fix', '{file}'] };
  await writeFile(path.join(dir, '.master-debt.json'), JSON.stringify({ checks: { lint } }, null, 2));
  await git('init', '-b', 'main');
  await git('add', '-A');
  await git('commit', '-m', 'Open the shop');
  await git('clone', '--bare', '.', '../origin.git');
  await git('remote', 'add', 'origin', path.join(home, 'origin.git'));
  await git('fetch', 'origin');

  const checks = { lint: [...ESLINT, '-f', 'json', '.'], unit: [process.execPath, '--test', '--test-reporter=junit'] };

  /** What a CI job does: runs each check, and hands its output to `master-debt report`. */
  async function runCi(name: string, env: Record<string, string>): Promise<void> {
    const job = async ([check, [program = '', ...args]]: [string, string[]]) => {
      const { stdout, exitCode } = await run(program, args, { reject: false });
      const options = ['--check', check, '--run', name, '--exit-code', String(exitCode)];
      await run(process.execPath, [BIN, 'report', '-', ...options], { input: stdout, env });
    };
    await Promise.all(Object.entries(checks).map(job));
  }

  return { dir, git, run, runCi };
}

export type Shop = Awaited<ReturnType<typeof createShop>>;
