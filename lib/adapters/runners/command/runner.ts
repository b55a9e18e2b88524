import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Runner } from '../../../service/ports.ts';
import { withoutVariables } from '../../../util/environment.ts';
import { messageOf } from '../../../util/errors.ts';
import { signalGroup, startOf } from '../../../util/processes.ts';

/** Time for a cancelled fixer to stop its agent and remove its worktree. */
const GRACE_MS = 8000;

const SERVICE_VARIABLE = /^(MASTER_DEBT_(ADMIN_)?TOKEN|SLACK_|GITHUB_APP_)/;

export interface CommandHost {
  url: string;
  /** Holds each job's log and process id. */
  folder: string;
  env: NodeJS.ProcessEnv;
  onExit(job: string): void;
}

export function commandRunner({ argv, cwd }: { argv: string[]; cwd?: string }, host: CommandHost): Runner {
  const recordOf = (job: string) => path.join(host.folder, `${job}.pid`);

  async function livePid(job: string): Promise<number | undefined> {
    if (!existsSync(recordOf(job))) return undefined;
    const [pid, ...start] = readFileSync(recordOf(job), 'utf8').split(' ');
    return Number(pid) > 1 && (await startOf(Number(pid))) === start.join(' ') ? Number(pid) : undefined;
  }

  return {
    async start({ id, token }) {
      const env = {
        ...withoutVariables(host.env, (name) => SERVICE_VARIABLE.test(name)),
        MASTER_DEBT_URL: host.url,
        MASTER_DEBT_JOB: id,
        MASTER_DEBT_JOB_TOKEN: token,
      };
      const [program = '', ...args] = argv;
      const log = openSync(path.join(host.folder, `${id}.log`), 'a', 0o600);
      // Its own process group and log file let it outlive a restart of the service, and be cancelled as a whole.
      const child = spawn(program, args, { cwd, env, detached: true, stdio: ['ignore', log, log] });
      closeSync(log);
      child.unref();
      const exit = new Promise((resolve) => child.once('exit', resolve));
      await once(child, 'spawn').catch((error) => {
        const cause = cwd && !existsSync(cwd) ? `there is no folder ${cwd}` : messageOf(error);
        throw new Error(`Cannot start ${program}: ${cause}.`);
      });
      try {
        writeFileSync(recordOf(id), `${child.pid} ${await startOf(Number(child.pid))}`);
      } catch (error) {
        // Without its record it would be taken for dead, and go on spending beside the next one.
        signalGroup(Number(child.pid), 'SIGKILL');
        throw error;
      }
      exit.then(() => {
        // What it started must not go on spending once its slot is freed.
        signalGroup(Number(child.pid), 'SIGKILL');
        host.onExit(id);
      });
      return { handle: String(child.pid) };
    },

    isAlive: async ({ job }) => (await livePid(job)) !== undefined,

    async cancel({ job }) {
      const pid = await livePid(job);
      if (!pid) return;
      signalGroup(pid, 'SIGTERM');
      for (const end = Date.now() + GRACE_MS; Date.now() < end && (await livePid(job)); ) await sleep(50);
      signalGroup(pid, 'SIGKILL');
    },
  };
}
