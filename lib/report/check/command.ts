import { appendFileSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import type { Writable } from 'node:stream';
import { CannotRun, type GroupCommand, runInGroup } from '../../util/process-group.ts';
import { Tail } from '../ci/tail.ts';

/** As a shell and `timeout` have them. */
const [TIMED_OUT, NOT_FOUND, SIGNALLED] = [124, 127, 128];
const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const STREAMS = ['stdout', 'stderr'] as const;

/** Where each stream is shown, and the file that keeps it. */
type Outputs = Record<(typeof STREAMS)[number], { show: Writable; file: string }>;

export interface Ended {
  exitCode: number;
  /** The end of both streams, in the order of printing. */
  tail: string;
  timedOut?: boolean;
  /** The job was cancelled, which says nothing about the check. */
  interrupted?: NodeJS.Signals;
}

/** Runs a command, and shows its output as it comes. */
export async function runShown(command: GroupCommand & Outputs): Promise<Ended> {
  const tail = new Tail();
  let interrupted: NodeJS.Signals | undefined;
  let stop: () => void;
  const interrupt = (signal: NodeJS.Signals) => {
    interrupted = signal;
    stop();
  };
  for (const name of STREAMS) writeFileSync(command[name].file, '');
  try {
    const { code, signal, timedOut } = await runInGroup(command, (group) => {
      stop = group.stop;
      for (const each of INTERRUPTS) process.on(each, interrupt);
      for (const name of STREAMS) {
        group[name].pipe(command[name].show, { end: false });
        group[name].on('data', (chunk: Buffer) => {
          tail.add(chunk);
          appendFileSync(command[name].file, chunk);
        });
      }
    });
    const exitCode = timedOut ? TIMED_OUT : signal ? SIGNALLED + constants.signals[signal] : Number(code);
    return { exitCode, tail: tail.text, timedOut, interrupted };
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
    command.stderr.show.write(`${error.message}\n`);
    return { exitCode: NOT_FOUND, tail: error.message };
  } finally {
    for (const each of INTERRUPTS) process.off(each, interrupt);
  }
}
