import { requestIdToken } from '../../adapters/forges/github/request-id-token.ts';
import { type Assignment, assignmentSchema } from '../../protocol/answers.ts';
import type { JobResult } from '../../protocol/requests.ts';
import { ApiError, callApi, connectionFrom } from '../../util/api-client.ts';
import { InputError } from '../../util/errors.ts';
import { parse } from '../../util/parse.ts';

/** Long enough for the service to restart. */
const PATIENCE_MS = 120_000;

export function required(env: NodeJS.ProcessEnv, name: string): string {
  const value = env[name];
  if (!value)
    throw new InputError(
      `${name} is not set. \`fix\` is started by the service's runner: see \`master-debt fix --help\`.`,
    );
  return value;
}

function callJob<T>(env: NodeJS.ProcessEnv, token: string, route: string, body: unknown): Promise<T> {
  const job = encodeURIComponent(required(env, 'MASTER_DEBT_JOB'));
  return callApi(connectionFrom(env, token), `/jobs/${job}/${route}`, { body, patienceMs: PATIENCE_MS });
}

/** Trades a workflow run's ID token for the job's token, and with `push` for one that may push too. */
export async function signIn(env: NodeJS.ProcessEnv, push: boolean): Promise<{ token: string; pushToken?: string }> {
  const { origin } = new URL(connectionFrom(env, 'not yet known').url);
  const idToken = await requestIdToken(env, origin);
  if (!idToken) throw new InputError('This stage needs an ID token: give its job the permission `id-token: write`.');
  return callJob(env, idToken, 'token', { push });
}

/** The service's answer to a worker whose job is over or another's. */
export const isNotOurs = (error: unknown): boolean => error instanceof ApiError && error.status === 409;

/** One worker's calls about one job. Both are safe to repeat. */
export const jobClient = (env: NodeJS.ProcessEnv, token: string, worker: string) => ({
  take: async (): Promise<Assignment> =>
    parse(assignmentSchema, await callJob(env, token, 'start', { worker }), "The service's answer"),
  report: (result: JobResult): Promise<unknown> => callJob(env, token, 'result', result),
});
