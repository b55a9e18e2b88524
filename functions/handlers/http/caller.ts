import type { SecretId } from '../../../lib/adapters/aws/deployment.ts';
import type { OidcClaims } from '../../../lib/adapters/forges/github/oidc-claims.ts';
import type { Project } from '../../../lib/protocol/settings.ts';
import { projectNamed, type Service, type WithSecrets } from '../../../lib/service/context.ts';
import type { Secrets } from '../../../lib/service/ports.ts';
import { jobToken, matches } from '../../../lib/service/tokens.ts';
import { withRepositoryId } from '../github.ts';
import { Rejection, type Request, unauthorized } from './exchange.ts';
import { isIdToken, verifiedClaims, type WithGitHub } from './workflow-caller.ts';

export interface Caller {
  role: 'admin' | 'report';
  /** The project that the request is about. It may be one that the settings do not have. */
  projectName: string | undefined;
  project: Project | undefined;
  /** Every project that its token opens. */
  projects: Project[];
  /** Where it is a workflow run that signed in by OIDC. */
  claims?: OidcClaims;
}

type Host = Service &
  WithGitHub & {
    /** Given `only`, it may leave the other secrets out. */
    secrets(only?: SecretId): Promise<Secrets>;
  };

export const bearerOf = ({ headers }: Request): string | undefined =>
  /^Bearer +(\S+) *$/i.exec(headers.authorization ?? '')?.[1];

const only = (names: string[]) => (names.length === 1 ? names[0] : undefined);

const namesOf = (projects: Project[]) => projects.map(({ name }) => name);

const projectAskedFor = ({ headers, queryStringParameters }: Request) =>
  headers['x-master-debt-project'] || queryStringParameters?.project;

/** The token's repository decides the project. The request only chooses where several projects share it. */
async function workflowCaller(service: Host, token: string, asked: string | undefined): Promise<Caller> {
  const secrets = await service.secrets({ kind: 'github' });
  const known = service.projects.map((project) => withRepositoryId(project, secrets));
  if (!known.some(({ repositoryId }) => repositoryId))
    throw unauthorized('No project has a "repositoryId", so CI cannot sign in by OIDC.');
  const claims = await verifiedClaims(service, token);
  const { repository, repository_id: id } = claims;
  const projects = known.filter(({ repositoryId }) => repositoryId === id);
  if (!projects.length) throw unauthorized(`No project has the "repositoryId" of ${repository}, which is ${id}.`);
  const projectName = namesOf(projects).find((name) => name === asked) ?? only(namesOf(projects));
  return { role: 'report', projectName, project: projectNamed(service, projectName), projects, claims };
}

/** Undefined where the token is none of those that are stored. */
async function tokenCaller(service: Host, token: string, asked: string | undefined): Promise<Caller | undefined> {
  const secrets = await service.secrets();
  const { projectTokens } = secrets;
  const owners = Object.keys(projectTokens).filter((name) => matches(token, projectTokens[name]));
  const projectName = asked ?? only(owners) ?? only(namesOf(service.projects));
  const project = projectNamed(service, projectName);

  if (matches(token, secrets.adminToken)) return { role: 'admin', projectName, project, projects: service.projects };
  const isShared = matches(token, secrets.reportToken);
  // A project that has a token of its own takes no other.
  const opens = ({ name }: Project) => owners.includes(name) || (isShared && !Object.hasOwn(projectTokens, name));
  const isOpen = project ? opens(project) : isShared || owners.length > 0;
  return isOpen ? { role: 'report', projectName, project, projects: service.projects.filter(opens) } : undefined;
}

export async function authenticate(service: Host, request: Request): Promise<Caller> {
  const token = bearerOf(request);
  if (!token) throw unauthorized();
  const asked = projectAskedFor(request);
  const caller = await tokenCaller(service, token, asked);
  if (caller) return caller;
  if (!isIdToken(token)) throw unauthorized();
  return workflowCaller(service, token, asked);
}

/**
 * For the routes that CI calls all day, which are about one project and the same for every role. On AWS each secret
 * costs a call a minute, so this first tries the one that should match.
 */
export async function authenticateCi(service: Host, request: Request): Promise<Caller> {
  const token = bearerOf(request);
  const asked = projectAskedFor(request);
  if (token && isIdToken(token)) {
    // A stored token may look like a JWT too.
    return workflowCaller(service, token, asked).catch(
      async (error) => (await tokenCaller(service, token, asked)) ?? Promise.reject(error),
    );
  }
  const project = projectNamed(service, asked ?? only(namesOf(service.projects)));
  if (token && project) {
    const { projectTokens } = await service.secrets({ kind: 'report-token', project: project.name });
    const isOwn = Object.hasOwn(projectTokens, project.name) && matches(token, projectTokens[project.name]);
    if (isOwn) return { role: 'report', projectName: project.name, project, projects: [project] };
  }
  return authenticate(service, request);
}

export async function authenticateJob(service: WithSecrets, request: Request, job: string): Promise<void> {
  if (!matches(bearerOf(request), jobToken(await service.secrets(), job)))
    throw unauthorized("This is not the job's token.");
}

export function requireProjectName(service: Service, { projectName }: Caller): void {
  if (projectName === undefined && service.projects.length > 1) {
    throw new Rejection(
      400,
      'The service has several projects. Name one in MASTER_DEBT_PROJECT, or in the header X-Master-Debt-Project.',
    ).because('project-unnamed');
  }
}

export function projectOf(service: Service, caller: Caller): Project {
  requireProjectName(service, caller);
  if (caller.project) return caller.project;
  throw new Rejection(404, `The settings of the service have no project ${caller.projectName ?? 'yet'}.`).because(
    'project-unknown',
  );
}

/** The project that the caller named, or else all that its token opens. */
export const projectsMeant = (service: Service, caller: Caller): Project[] =>
  caller.projectName === undefined && caller.projects.length ? caller.projects : [projectOf(service, caller)];
