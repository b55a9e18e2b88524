import pMap from 'p-map';
import type { ProjectList, TrackerFormat } from '../../../lib/protocol/answers.ts';
import type { Project } from '../../../lib/protocol/settings.ts';
import { overview } from '../../../lib/service/notify/overview.ts';
import { diagnose } from '../../../lib/service/reconcile/diagnose.ts';
import { isTrackerLink, LINK_LIFETIME_MS, trackerLink } from '../../../lib/service/tokens.ts';
import { authenticate, projectOf, projectsOf } from './caller.ts';
import type { Api, Endpoint } from './endpoints.ts';
import { json, PAGE_HEADERS, type Request, respond, unauthorized } from './exchange.ts';

/** A link is signed for a list of names with commas between, or for this. No project's name can hold either sign. */
const EVERY_PROJECT = '*';

const PROJECTS_READ_AT_ONCE = 10;

async function trackerProjects(api: Api, request: Request): Promise<Project[]> {
  const query = request.queryStringParameters ?? {};
  if (!query.signature) return projectsOf(api, await authenticate(api, request));
  const names = isTrackerLink(await api.secrets(), query, api.now()) ? (query.project?.split(',') ?? []) : [];
  const projects = api.projects.filter(({ name }) => names.includes(name) || names.includes(EVERY_PROJECT));
  if (!projects.length) throw unauthorized('This link has expired or is not ours. `master-debt open` makes a new one.');
  return projects;
}

/** One project's tracker may be stored. That of several is always rendered from the ledger. */
async function trackerOf(api: Api, projects: Project[], format: TrackerFormat): Promise<string> {
  const [only] = projects.length === 1 ? projects : [];
  const stored = only && (await api.trackers.read(only.name, format));
  if (stored) return stored;
  const overviews = await pMap(projects, (project) => overview(api, project), { concurrency: PROJECTS_READ_AT_ONCE });
  return (await import('../../../lib/tracker/index.ts')).renderTracker(overviews, format);
}

export const getTracker =
  (format: TrackerFormat, type: string): Endpoint =>
  async (api, request) =>
    respond(await trackerOf(api, await trackerProjects(api, request), format), type, 200, PAGE_HEADERS);

export const postTrackerLink: Endpoint = async (api, request) => {
  const caller = await authenticate(api, request);
  const names = projectsOf(api, caller).map(({ name }) => name);
  // Only the admin's link may also open the projects that are added later.
  const name = caller.role === 'admin' && names.length > 1 ? EVERY_PROJECT : names.join(',');
  return json(await trackerLink(api, { name }, LINK_LIFETIME_MS.opened));
};

export const getProjects: Endpoint = async (api, request) => {
  const { projects } = await authenticate(api, request);
  return json({
    projects: projects.map(({ name, runner, slack }) => ({ name, runner: runner?.type, slack: Boolean(slack) })),
  } satisfies ProjectList);
};

export const getStatus: Endpoint = async (api, request) =>
  json(await overview(api, projectOf(api, await authenticate(api, request))));

export const getDoctor: Endpoint = async (api, request) => {
  const caller = await authenticate(api, request);
  const project = projectOf(api, caller);
  // Whoever has just stored a secret wants to hear about the new one.
  if (caller.role === 'admin') await api.rereadSecrets?.();
  return json({ role: caller.role, findings: await diagnose(api, project, api.probes) });
};
