import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';

/**
 * When a process started, or undefined where it has ended. Process ids are reused, so after a restart only the two
 * together tell our fixer from a stranger that must never be signalled.
 */
export async function startOf(pid: number): Promise<string | undefined> {
  const [state, start] = process.platform === 'linux' ? await fromProc(pid) : await fromPs(pid);
  return state?.startsWith('Z') ? undefined : start;
}

async function fromProc(pid: number): Promise<(string | undefined)[]> {
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8').catch((error: NodeJS.ErrnoException) =>
    error.code === 'ENOENT' || error.code === 'ESRCH' ? '' : Promise.reject(error),
  );
  // The program's name comes first, and may hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return [fields[0], fields[19]];
}

async function fromPs(pid: number): Promise<(string | undefined)[]> {
  const env = { PATH: process.env.PATH, LC_ALL: 'C', TZ: 'UTC' };
  const { stdout } = await promisify(execFile)('ps', ['-o', 'state=,lstart=', '-p', String(pid)], { env }).catch(
    (error) => (error.code === 1 ? { stdout: '' } : Promise.reject(error)),
  );
  return /(\S+)\s+(.*\S)/.exec(stdout)?.slice(1) ?? [];
}

/** Signals the process and all that it started. */
export function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch (error) {
    // The group is empty, or, on macOS, holds only zombies.
    if (!['ESRCH', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}
