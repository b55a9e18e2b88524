// The fixer's workflow runs on the default branch, so its runner holds a token that writes that branch's cache.
// A person's branch has not been reviewed, and its code must not get at that token or at any later step that has it.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import type { Assignment } from '../../protocol/answers.ts';
import { withoutVariables } from '../../util/environment.ts';
import { messageOf } from '../../util/errors.ts';
import { readSettings } from '../../util/settings-file.ts';
import { ASSIGNMENT, HANDOVER, type Handover, handoverSchema } from '../handover.ts';
import { Repository } from '../workspace/repository.ts';
import type { Host } from './host.ts';
import { required } from './job-client.ts';

const run = promisify(execFile);

/** It sees no other process, and what it leaves running ends with it. */
const NAMESPACES = ['unshare', '--mount', '--pid', '--fork', '--kill-child', '--mount-proc'];

/**
 * Runs as root, in those namespaces. A hosted runner lets every user write to folders on its PATH, so another user
 * alone could plant a program for a later step. Hence all but /tmp is read-only, and the runner's home is covered.
 * The result is read as that user too, since it could be a link to anything.
 */
const SCRIPT = `
box=$1 home=$2 checkout=$3
shift 3
nobody='setpriv --reuid 65534 --regid 65534 --clear-groups --no-new-privs'
chown -R 65534:65534 "$box/inside"
chmod 711 "$box"
mount --bind /tmp /tmp
mount --bind "$box/inside/home" "$home"
mount -o remount,bind,ro /
cd "$checkout"
$nobody "$@" 2>&1
$nobody cat "$box/inside/${HANDOVER}" >"$box/${HANDOVER}"
`;

const asRoot = (argv: string[]): [string, string[]] =>
  process.getuid?.() === 0 ? ['env', argv] : ['sudo', ['--non-interactive', '--preserve-env', ...argv]];

/** The programs that earlier steps have installed in the runner's home, relative to it. */
function toolsIn(home: string, { PATH = '' }: NodeJS.ProcessEnv): string[] {
  const folders = PATH.split(':').map((folder) => folder.replace(/(?<=\/node_modules)\/\.bin\/?$/, ''));
  const inHome = [...folders, `${home}/.rustup`].filter(
    (folder) => folder.startsWith(`${home}/`) && existsSync(folder),
  );
  return [...new Set(inHome.map((folder) => path.relative(home, folder)))].filter(Boolean);
}

async function workInBox({ cwd, env, say }: Host, job: Assignment, box: string): Promise<Handover> {
  const home = required(env, 'HOME');
  const inside = path.join(box, 'inside');
  const { dir, commonDir } = await Repository.open(cwd, env);
  const checkout = path.join(inside, 'checkout', path.basename(dir));
  for (const folder of [checkout, `${inside}/home`, `${inside}/tmp`]) await mkdir(folder, { recursive: true });
  await run('cp', ['-a', commonDir, `${checkout}/.git`]);
  for (const tool of toolsIn(home, env)) await run('cp', ['-af', '--parents', tool, `${inside}/home`], { cwd: home });
  await writeFile(path.join(inside, ASSIGNMENT), JSON.stringify(job));
  await writeFile(path.join(box, HANDOVER), '');

  // sudo resets PATH, whatever it is told.
  const variables = [`PATH=${env.PATH}`, `HOME=${home}`, `TMPDIR=${inside}/tmp`, 'MASTER_DEBT_CONFINED=1'];
  const self = [...process.argv.slice(0, 2), 'fix', '--stage', 'work', '--dir', inside];
  const argv = [...NAMESPACES, 'sh', '-euc', SCRIPT, 'sh', box, home, checkout, 'env', ...variables, ...self];
  const child = spawn(...asRoot(argv), {
    env: withoutVariables(env, (name) => /^(ACTIONS_|XDG_RUNTIME_DIR$)/.test(name)),
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  createInterface(child.stdout).on('line', (line) => say(line.replace(/^fix: /, '')));
  await once(child, 'close');
  return readSettings(handoverSchema, path.join(box, HANDOVER));
}

/** Runs the work stage again as the user `nobody`, on copies of the checkout and the tools. */
export async function workConfined(host: Host, job: Assignment): Promise<Handover> {
  try {
    await run(...asRoot([...NAMESPACES, 'setpriv', '--version']));
  } catch (error) {
    const detail = `A person's branch runs as another user, which takes Linux and sudo: see docs/security.md. ${messageOf(error)}`;
    return { result: { outcome: 'handback', costUsd: 0, detail } };
  }
  const box = await mkdtemp('/tmp/master-debt-confined-');
  try {
    return await workInBox(host, job, box);
  } finally {
    await run(...asRoot(['rm', '-rf', box]));
  }
}
