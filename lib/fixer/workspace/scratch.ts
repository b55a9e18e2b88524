import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, realpath } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';

/**
 * A script that reads the id of each process group as it starts. Its input closes when the fixer is done or dead, even by SIGKILL,
 * so no agent goes on spending without a fixer, and no folder stays.
 */
const CLEAN_UP = `
trap '' HUP INT TERM
while read -r line; do group=$line; done
if [ -n "$group" ] && kill -TERM "-$group"; then
  tries=0
  while [ $((tries += 1)) -le 20 ] && kill -0 "-$group"; do sleep 0.1; done
  kill -KILL "-$group"
fi
rm -rf "$1" || { sleep 1; chmod -R u+rwx "$1"; rm -rf "$1"; }
`;

/** How long the clean-up may keep this process from ending. To delete a large checkout, it goes on alone. */
const CLEAN_UP_WAIT_MS = 500;

/** A private folder. When the fixer ends, it is deleted and the command that runs in it is stopped. */
export interface Scratch {
  dir: string;
  /** Aborted when the job is cancelled. */
  signal: AbortSignal;
  /** Names the process group that is running, or says that none is. */
  watch(group?: number): void;
}

/** Longer than the clean-up takes. Only a call to git or the service can still be waiting then. */
const EXIT_AFTER_MS = 4000;

/** Aborts when the process is told to end, which leaves time to clean up. */
export function cancelledBySignals(): AbortSignal {
  const cancel = new AbortController();
  for (const name of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const)
    process.on(name, () => {
      cancel.abort(new Error(`Cancelled by ${name}.`));
      setTimeout(() => process.exit(128 + os.constants.signals[name]), EXIT_AFTER_MS).unref();
    });
  return cancel.signal;
}

export async function withScratch<T>(signal: AbortSignal, use: (scratch: Scratch) => Promise<T>): Promise<T> {
  signal.throwIfAborted();
  const dir = await realpath(await mkdtemp(path.join(os.tmpdir(), 'master-debt-fix-')));
  const cleanUp = spawn('/bin/sh', ['-c', CLEAN_UP, 'clean-up', dir], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { PATH: process.env.PATH },
  });
  // A command that ends after a cancellation finds the pipe closed.
  cleanUp.stdin.on('error', () => {});
  const cancelled = once(signal, 'abort').then(() => Promise.reject(signal.reason));
  try {
    return await Promise.race([
      cancelled,
      use({ dir, signal, watch: (group) => cleanUp.stdin.write(`${group ?? ''}\n`) }),
    ]);
  } finally {
    cleanUp.stdin.end();
    setTimeout(() => cleanUp.unref(), CLEAN_UP_WAIT_MS).unref();
  }
}
