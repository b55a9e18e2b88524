import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { apiUrlFrom } from '../../adapters/forges/github/client.ts';
import { gitHubOrigin, tokenFrom } from '../../adapters/forges/github/origin.ts';
import { isOnGitLab } from '../../adapters/forges/gitlab/merge-request.ts';
import { type Assignment, assignmentSchema } from '../../protocol/answers.ts';
import type { JobResult } from '../../protocol/requests.ts';
import { InputError, messageOf } from '../../util/errors.ts';
import { readSettings } from '../../util/settings-file.ts';
import { subjectOf } from '../goals/debt.ts';
import { ASSIGNMENT, HANDOVER, type Handover, handoverSchema } from '../handover.ts';
import { isPullRequest } from '../job.ts';
import { withGitConfig } from '../workspace/git-settings.ts';
import { workConfined } from './confine.ts';
import type { Host } from './host.ts';
import { jobClient, required, signIn } from './job-client.ts';
import { publish } from './publish.ts';
import { work } from './work.ts';

const tookJob = (job: Assignment): string => `Took job ${job.job}: ${subjectOf(job) || job.branch}, round ${job.round}`;

const NO_TOKEN = 'origin is on GitHub: the runner needs GITHUB_TOKEN or GH_TOKEN to open a pull request.';

/** Every stage in one process, as a command runner starts it. */
export async function runWhole(host: Host): Promise<JobResult> {
  const { cwd, env } = host;
  const client = jobClient(env, required(env, 'MASTER_DEBT_JOB_TOKEN'), randomUUID());
  const [job, origin, isGitLab] = await Promise.all([client.take(), gitHubOrigin(cwd, env), isOnGitLab(cwd, env)]);
  host.say(tookJob(job));
  const token = tokenFrom(env);
  const handover: Handover =
    origin && !token ? { result: { outcome: 'error', costUsd: 0, detail: NO_TOKEN } } : await work(host, job);
  const gitHub = origin && token ? { ...origin, token } : undefined;
  const result = await publish(host, job, handover, { gitHub, isGitLab, confirm: client.take });
  await client.report(result);
  return result;
}

/** A re-run of the whole workflow is another worker, which the service turns away. */
const workerOf = (env: NodeJS.ProcessEnv, attempt: string) => `run-${required(env, 'GITHUB_RUN_ID')}-${attempt}`;

async function save(dir: string, name: string, value: unknown): Promise<void> {
  await mkdir(dir, { recursive: true });
  await writeFile(path.join(dir, name), JSON.stringify(value));
}

export async function runTake({ env, say }: Host, dir: string): Promise<undefined> {
  const { token } = await signIn(env, false);
  const job = await jobClient(env, token, workerOf(env, required(env, 'GITHUB_RUN_ATTEMPT'))).take();
  await save(dir, ASSIGNMENT, job);
  say(tookJob(job));
}

export async function runWork(host: Host, dir: string): Promise<undefined> {
  if (required(host.env, 'MASTER_DEBT_TAKEN_IN') !== host.env.GITHUB_RUN_ATTEMPT)
    throw new InputError(
      'This job was taken in an earlier attempt, and its work is not paid for twice. Use `master-debt retry`.',
    );
  const job = await readSettings(assignmentSchema, path.join(dir, ASSIGNMENT));
  const needsConfining = isPullRequest(job) && !host.env.MASTER_DEBT_CONFINED;
  const handover = await (needsConfining ? workConfined(host, job) : work(host, job, { offline: true }));
  await save(dir, HANDOVER, handover);
  host.say(`Handing over: ${handover.result.outcome}`);
}

async function handoverIn(dir: string): Promise<Handover> {
  const file = path.join(dir, HANDOVER);
  // What it spent is unknown, so no cost is reported.
  const lost = (detail: string): Handover => ({ result: { outcome: 'error', detail } });
  if (!existsSync(file)) return lost("The work stage ended without a result. See the workflow's log.");
  return readSettings(handoverSchema, file).catch((error) => lost(messageOf(error)));
}

export async function runPublish(host: Host, dir: string): Promise<JobResult> {
  const { env } = host;
  const handover = await handoverIn(dir);
  const { token, pushToken = '' } = await signIn(env, handover.change !== undefined);
  const client = jobClient(env, token, workerOf(env, required(env, 'MASTER_DEBT_TAKEN_IN')));
  // The work stage could have altered the file that `take` left, so the service is asked again.
  const job = await client.take();
  const login = Buffer.from(`x-access-token:${pushToken}`).toString('base64');
  const header = { [`http.${required(env, 'GITHUB_SERVER_URL')}/.extraHeader`]: `Authorization: Basic ${login}` };
  const gitHub = { apiUrl: apiUrlFrom(env), repository: required(env, 'GITHUB_REPOSITORY'), token: pushToken };
  const result = await publish({ ...host, env: withGitConfig(env, header) }, job, handover, {
    gitHub,
    confirm: client.take,
  });
  await client.report(result);
  return result;
}
