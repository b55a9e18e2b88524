import { createInterface } from 'node:readline';
import ms from 'ms';
import { type GroupCommand, runInGroup } from '../../util/process-group.ts';
import { withoutColour } from '../../util/text.ts';
import type { Scratch } from './scratch.ts';

const MAX_OUTPUT_MB = 128;
const TAIL_BYTES = 3000;

export interface Command extends GroupCommand {
  /** Gets each line of standard output as it comes, and may return a reason to end the command. */
  onLine?: (line: string) => string | undefined;
}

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

/** Runs a command that cannot outlive `scratch`, and keeps its output. */
export async function runCommand(scratch: Scratch, command: Command): Promise<Ended> {
  scratch.signal.throwIfAborted();
  const { timeoutMs, onLine } = command;
  const chunks = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  let size = 0;
  let brokenLimit: string | undefined;
  const { code, signal, timedOut } = await runInGroup(command, (group) => {
    scratch.watch(group.id);
    const stop = (reason?: string) => {
      brokenLimit ??= reason;
      if (reason) group.stop();
    };
    for (const name of ['stdout', 'stderr'] as const)
      group[name].on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size <= MAX_OUTPUT_MB * 2 ** 20) chunks[name].push(chunk);
        else stop(`printed more than ${MAX_OUTPUT_MB} MB`);
      });
    if (onLine) createInterface(group.stdout).on('line', (line) => stop(onLine(line)));
  });
  scratch.watch();
  scratch.signal.throwIfAborted();

  const stoppedFor = timedOut ? `took longer than ${ms(timeoutMs, { long: true })}` : brokenLimit;
  const ending = signal ? `was ended by ${signal}` : `exited with code ${code}`;
  return {
    failed: stoppedFor ?? (code === 0 ? undefined : ending),
    exitCode: code ?? undefined,
    stopped: stoppedFor !== undefined,
    stdout: Buffer.concat(chunks.stdout),
    stderr: Buffer.concat(chunks.stderr),
  };
}
