import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import ms from 'ms';
import { InputError, messageOf } from '../../util/errors.ts';
import { signalGroup } from '../../util/processes.ts';
import { withoutColour } from '../../util/text.ts';
import type { Scratch } from './scratch.ts';

const GRACE_MS = 2000;
const MAX_OUTPUT_MB = 128;
const TAIL_BYTES = 3000;

export interface Command {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  input?: string;
  /** Gets each line of standard output as it comes, and may return a reason to end the command. */
  onLine?: (line: string) => string | undefined;
}

export class CannotRun extends InputError {}

export interface Ended {
  /** How it went wrong, such as "exited with code 1". Missing where it succeeded. */
  failed?: string;
  exitCode?: number;
  /** It was ended for breaking a limit. */
  stopped: boolean;
  stdout: Buffer;
  stderr: Buffer;
}

export const tailOf = (...outputs: Buffer[]): string =>
  outputs
    .map((output) => withoutColour(output.subarray(-TAIL_BYTES).toString()).trim())
    .filter(Boolean)
    .join('\n');

/** Runs a command in a process group of its own, and ends whatever it leaves running there. */
export async function runCommand(scratch: Scratch, command: Command): Promise<Ended> {
  scratch.signal.throwIfAborted();
  const { argv, cwd, env, timeoutMs, input, onLine } = command;
  const [program = '', ...args] = argv;
  const child = spawn(program, args, { cwd, env: { ...env, PWD: cwd }, detached: true });
  const group = child.pid;
  if (!group) {
    const [error] = await once(child, 'error');
    throw new CannotRun(`Cannot run ${program}: ${error.code === 'ENOENT' ? 'it was not found' : messageOf(error)}.`);
  }
  scratch.watch(group);

  let stoppedFor: string | undefined;
  let timer = setTimeout(
    () => stop(`took longer than ${ms(timeoutMs, { long: true })}`),
    Math.min(timeoutMs, 2 ** 31 - 1),
  );
  const stop = (reason?: string) => {
    if (!reason || stoppedFor) return;
    stoppedFor = reason;
    // Once it has exited, only its last lines are still being read.
    if (child.exitCode !== null || child.signalCode) return;
    signalGroup(group, 'SIGTERM');
    clearTimeout(timer);
    timer = setTimeout(() => signalGroup(group, 'SIGKILL'), GRACE_MS);
  };
  let size = 0;
  const collect = (stream: Readable) => {
    const chunks: Buffer[] = [];
    stream.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_OUTPUT_MB * 2 ** 20) chunks.push(chunk);
      else stop(`printed more than ${MAX_OUTPUT_MB} MB`);
    });
    return chunks;
  };
  const [stdout, stderr] = [collect(child.stdout), collect(child.stderr)];
  if (onLine) createInterface(child.stdout).on('line', (line) => stop(onLine(line)));
  // A command need not read its input.
  child.stdin.on('error', () => {}).end(input);

  const closed = once(child, 'close');
  await once(child, 'exit');
  clearTimeout(timer);
  signalGroup(group, 'SIGKILL');
  scratch.watch();
  // A daemon that left the group may hold the pipes open for ever.
  await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
  for (const stream of [child.stdout, child.stderr]) stream.destroy();
  scratch.signal.throwIfAborted();

  const { exitCode, signalCode } = child;
  const ending = signalCode ? `was ended by ${signalCode}` : `exited with code ${exitCode}`;
  return {
    failed: stoppedFor ?? (exitCode === 0 ? undefined : ending),
    exitCode: exitCode ?? undefined,
    stopped: stoppedFor !== undefined,
    stdout: Buffer.concat(stdout),
    stderr: Buffer.concat(stderr),
  };
}
