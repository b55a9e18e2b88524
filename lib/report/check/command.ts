import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, closeSync, openSync } from 'node:fs';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../util/errors.ts';
import { signalGroup } from '../../util/processes.ts';
import { Tail } from '../ci/tail.ts';

const GRACE_MS = 2000;
/** As a shell and `timeout` have them. */
const [TIMED_OUT, NOT_FOUND, SIGNALLED] = [124, 127, 128];
const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface Command {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  /** Where each stream is shown, and the file that keeps it. */
  stdout: { show: Writable; file: string };
  stderr: { show: Writable; file: string };
}

export interface Ended {
  exitCode: number;
  /** The end of both streams, in the order of printing. */
  tail: string;
  timedOut?: boolean;
  /** The job was cancelled, which says nothing about the check. */
  interrupted?: NodeJS.Signals;
}

/** Runs a command in a process group of its own, shows its output as it comes, and ends whatever it leaves running. */
export async function runShown({
  argv: [program = '', ...args],
  cwd,
  env,
  timeoutMs,
  ...outputs
}: Command): Promise<Ended> {
  const child = spawn(program, args, {
    cwd,
    env: { ...env, PWD: cwd },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const tail = new Tail();
  const copy = (stream: Readable, { show, file }: Command['stdout']) => {
    const handle = openSync(file, 'w');
    stream.on('close', () => closeSync(handle)).pipe(show, { end: false });
    stream.on('data', (chunk: Buffer) => {
      tail.add(chunk);
      appendFileSync(handle, chunk);
    });
  };
  copy(child.stdout, outputs.stdout);
  copy(child.stderr, outputs.stderr);
  const group = child.pid;
  if (!group) {
    const [error] = await once(child, 'error');
    const reason = `Cannot run ${program}: ${error.code === 'ENOENT' ? 'it or its folder was not found' : messageOf(error)}.`;
    outputs.stderr.show.write(`${reason}\n`);
    return { exitCode: NOT_FOUND, tail: reason };
  }

  let cause: Pick<Ended, 'timedOut' | 'interrupted'> = {};
  let timer = setTimeout(() => stop({ timedOut: true }), Math.min(timeoutMs, 2 ** 31 - 1));
  const stop = (why: typeof cause) => {
    cause = why;
    signalGroup(group, 'SIGTERM');
    clearTimeout(timer);
    timer = setTimeout(() => signalGroup(group, 'SIGKILL'), GRACE_MS);
  };
  const interrupt = (interrupted: NodeJS.Signals) => stop({ interrupted });
  for (const signal of INTERRUPTS) process.on(signal, interrupt);

  const closed = once(child, 'close');
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  clearTimeout(timer);
  for (const each of INTERRUPTS) process.off(each, interrupt);
  signalGroup(group, 'SIGKILL');
  // A daemon that left the group may hold the pipes open for ever.
  await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
  for (const stream of [child.stdout, child.stderr]) stream.destroy();
  return {
    ...cause,
    exitCode: cause.timedOut ? TIMED_OUT : (code ?? SIGNALLED + constants.signals[signal]),
    tail: tail.text,
  };
}
