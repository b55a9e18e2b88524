import type { ProjectList } from '../../protocol/answers.ts';
import { printable } from '../../tracker/words.ts';
import { ApiError, type Call, callApi, connectionFrom } from '../../util/api-client.ts';
import { InputError } from '../../util/errors.ts';
import { someOf } from '../../util/text.ts';

export interface Options {
  project?: string;
  json?: boolean;
}

/** A new AWS account may run only ten functions at once, and the service needs some of them for itself. */
export const CALLS_AT_ONCE = 4;

/** The admin token is good for every command and every project, so it goes first. */
export const tokenVariable = (): string =>
  process.env.MASTER_DEBT_ADMIN_TOKEN ? 'MASTER_DEBT_ADMIN_TOKEN' : 'MASTER_DEBT_TOKEN';

export const connect = (project = process.env.MASTER_DEBT_PROJECT, variable = tokenVariable()) =>
  connectionFrom({ ...process.env, MASTER_DEBT_PROJECT: project }, process.env[variable]);

const needsProject = ({ reason }: ApiError): boolean => reason === 'project-unnamed' || reason === 'project-unknown';

export function remedyFor(error: ApiError, variable = tokenVariable()): string {
  const { status, reason, retryAfterMs = 60_000 } = error;
  if (status === undefined) return 'Check MASTER_DEBT_URL, and that the service is running.';
  if (status === 401) return `Check ${variable}: it must be a token of this service, and of this project.`;
  if (reason === 'admin-only') return 'Set MASTER_DEBT_ADMIN_TOKEN to the admin token.';
  if (status === 409) return '`master-debt status` shows what can be done with each file and branch.';
  if (status === 429) return `Try again in ${Math.ceil(retryAfterMs / 1000)} s.`;
  if (status >= 500) return "Try again, and if it goes on, read the service's log.";
  if (needsProject(error)) return 'Name a project of the service with --project or MASTER_DEBT_PROJECT.';
  return status === 400 || status === 403 ? '' : 'Check MASTER_DEBT_URL.';
}

/** Calls the service for a person: a refusal says what to do next. */
export async function ask<T>(project: string | undefined, route: string, call?: Call): Promise<T> {
  try {
    return await callApi<T>(connect(project), route, call);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const names = needsProject(error) ? await allProjects().catch(() => []) : [];
    const remedy = names.length ? `Give --project one of these: ${printable(someOf(names, 20))}.` : remedyFor(error);
    throw new InputError(`${printable(error.message)}\n${remedy}`.trimEnd());
  }
}

/** The names of the projects that the token opens. */
export const allProjects = async (): Promise<string[]> =>
  (await ask<ProjectList>('', '/projects')).projects.map(({ name }) => name);
