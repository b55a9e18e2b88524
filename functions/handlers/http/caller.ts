import type { OidcClaims } from '../../../lib/adapters/forges/github/oidc-claims.ts';
import type { Project } from '../../../lib/protocol/settings.ts';
import { projectNamed, type Service, type WithSecrets } from '../../../lib/service/context.ts';
import { jobToken, matches } from '../../../lib/service/tokens.ts';
import { Rejection, type Request, unauthorized } from './exchange.ts';
import { isIdToken, verifiedClaims, type WithGitHub } from './workflow-caller.ts';

export interface Caller {
  role: 'admin' | 'report';
  /** The project that the request is about. It may be one that the settings do not have. */
  projectName: string | undefined;
  project: Project | undefined;
  /** Where it is a workflow run that signed in by OIDC. */
  claims?: OidcClaims;
}

export const bearerOf = ({ headers }: Request): string | undefined =>
  /^Bearer +(\S+) *$/i.exec(headers.authorization ?? '')?.[1];

const only = (names: string[]) => (names.length === 1 ? names[0] : undefined);

/** The token's repository decides the project. The request only chooses where several projects share it. */
async function workflowCaller(
  service: Service & WithGitHub,
  token: string,
  asked: string | undefined,
): Promise<Caller> {
  if (!service.projects.some(({ repositoryId }) => repositoryId))
    throw unauthorized('No project has a "repositoryId", so CI cannot sign in by OIDC.');
  const claims = await verifiedClaims(service, token);
  const { repository, repository_id: id } = claims;
  const names = service.projects.filter(({ repositoryId }) => repositoryId === id).map(({ name }) => name);
  if (!names.length) throw unauthorized(`No project has the "repositoryId" of ${repository}, which is ${id}.`);
  const projectName = names.find((name) => name === asked) ?? only(names);
  return { role: 'report', projectName, project: projectNamed(service, projectName), claims };
}

export async function authenticate(service: Service & WithSecrets & WithGitHub, request: Request): Promise<Caller> {
  const token = bearerOf(request);
  if (!token) throw unauthorized();
  const secrets = await service.secrets();
  const { projectTokens } = secrets;
  const owners = Object.keys(projectTokens).filter((name) => matches(token, projectTokens[name]));
  const asked = request.headers['x-master-debt-project'] || request.queryStringParameters?.project;
  const projectName = asked ?? only(owners) ?? only(service.projects.map(({ name }) => name));
  const project = projectNamed(service, projectName);

  if (matches(token, secrets.adminToken)) return { role: 'admin', projectName, project };
  const isShared = matches(token, secrets.reportToken);
  // A project that has a token of its own takes no other.
  const opens = project
    ? owners.includes(project.name) || (isShared && !Object.hasOwn(projectTokens, project.name))
    : isShared || owners.length > 0;
  if (opens) return { role: 'report', projectName, project };
  if (!isIdToken(token)) throw unauthorized();
  return workflowCaller(service, token, asked);
}

export async function authenticateJob(service: WithSecrets, request: Request, job: string): Promise<void> {
  if (!matches(bearerOf(request), jobToken(await service.secrets(), job)))
    throw unauthorized("This is not the job's token.");
}

export function requireProjectName(service: Service, { projectName }: Caller): void {
  if (projectName === undefined && service.projects.length > 1) {
    throw new Rejection(
      400,
      'X-Master-Debt-Project: the service has several projects, so name one (--project or MASTER_DEBT_PROJECT).',
    ).because('project-unnamed');
  }
}

export function projectOf(service: Service, caller: Caller): Project {
  requireProjectName(service, caller);
  if (caller.project) return caller.project;
  throw new Rejection(
    404,
    `X-Master-Debt-Project: the settings of the service have no project ${caller.projectName ?? 'yet'}.`,
  ).because('project-unknown');
}
