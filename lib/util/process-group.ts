import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, messageOf } from './errors.ts';
import { signalGroup } from './processes.ts';

const GRACE_MS = 2000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export class CannotRun extends InputError {}

export interface GroupCommand {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  input?: string;
}

export interface ProcessGroup {
  id: number;
  stdout: Readable;
  stderr: Readable;
  /** Asks the group to end, and soon forces it to. */
  stop(): void;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
  timedOut: boolean;
}

/** Runs a command in a process group of its own, and ends whatever it leaves running there. `onStart` reads its output. */
export async function runInGroup(command: GroupCommand, onStart: (group: ProcessGroup) => void): Promise<Exit> {
  const { argv, cwd, env, timeoutMs, input } = command;
  const [program = '', ...args] = argv;
  const child = spawn(program, args, {
    cwd,
    env: { ...env, PWD: cwd },
    detached: true,
    stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
  }) as ChildProcessByStdio<Writable | null, Readable, Readable>;
  const { pid: id, stdout, stderr } = child;
  if (!id) {
    const [error] = await once(child, 'error');
    const reason = error.code === 'ENOENT' ? 'it or its folder was not found' : messageOf(error);
    throw new CannotRun(`Cannot run ${program}: ${reason}.`);
  }

  let timedOut = false;
  let isEnding = false;
  const stop = () => {
    if (isEnding) return;
    isEnding = true;
    signalGroup(id, 'SIGTERM');
    clearTimeout(timer);
    timer = setTimeout(() => signalGroup(id, 'SIGKILL'), GRACE_MS);
  };
  const timeOut = () => {
    timedOut = true;
    stop();
  };
  let timer = setTimeout(timeOut, Math.min(timeoutMs, LONGEST_TIMER_MS));
  onStart({ id, stdout, stderr, stop });
  // A command need not read its input.
  child.stdin?.on('error', () => {}).end(input);

  const closed = once(child, 'close');
  const [code, signal] = await once(child, 'exit');
  isEnding = true;
  clearTimeout(timer);
  signalGroup(id, 'SIGKILL');
  // A daemon that left the group may hold the pipes open for ever.
  await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
  for (const stream of [stdout, stderr]) stream.destroy();
  return { code, signal, timedOut };
}
