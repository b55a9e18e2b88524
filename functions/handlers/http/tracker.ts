import * as z from 'zod';
import type { TrackerFormat } from '../../../lib/protocol/answers.ts';
import type { Project } from '../../../lib/protocol/settings.ts';
import { isTrackerLink, LINK_LIFETIME_MS, trackerLink } from '../../../lib/service/tokens.ts';
import { overviews } from '../../../lib/service/view/overview.ts';
import { authenticate, projectsMeant } from './caller.ts';
import type { Api, Endpoint } from './endpoints.ts';
import { json, PAGE_HEADERS, queryOf, Rejection, type Request, respond, unauthorized } from './exchange.ts';

/** A link is signed for a list of names with commas between, or for this. No project's name can hold either sign. */
const EVERY_PROJECT = '*';

export const trackerQuerySchema = z.object({
  only: z.string().optional().describe('One of the projects that the token or the link opens.'),
  text: z.string().max(1200).optional().describe('Lists only what holds each of these words.'),
  from: z.string().max(1200).optional().describe("Where to start, as in a page's link to the next."),
});

async function trackerProjects(api: Api, request: Request): Promise<Project[]> {
  const query = request.queryStringParameters ?? {};
  if (!query.signature) return projectsMeant(api, await authenticate(api, request));
  const names = isTrackerLink(await api.secrets(), query, api.now()) ? (query.project?.split(',') ?? []) : [];
  const projects = api.projects.filter(({ name }) => names.includes(name) || names.includes(EVERY_PROJECT));
  if (!projects.length) throw unauthorized('This link has expired or is not ours. `master-debt open` makes a new one.');
  return projects;
}

/** What picks a tracker's projects, and so has to be in each link to another of its pages. */
const KEPT_IN_LINKS = ['project', 'expires', 'signature', 'only'];

export const getTracker =
  (format: TrackerFormat, type: string): Endpoint =>
  async (api, request) => {
    const opened = await trackerProjects(api, request);
    const { only, ...wanted } = queryOf(request, trackerQuerySchema);
    const projects = opened.filter(({ name }) => !only || name === only);
    if (!projects.length)
      throw new Rejection(404, '`only` names none of the projects that this opens.').because('project-unknown');

    const read = await overviews(api, projects, wanted);
    const unread = projects.map(({ name }) => name).filter((name) => !read.some(({ project }) => project === name));
    const given = Object.entries(request.queryStringParameters ?? {});
    const query = Object.fromEntries(
      given.flatMap(([name, value]) => (value && KEPT_IN_LINKS.includes(name) ? [[name, value]] : [])),
    );
    const { renderTracker } = await import('../../../lib/tracker/index.ts');
    return respond(renderTracker(read, format, { visit: { ...wanted, query, unread } }), type, 200, PAGE_HEADERS);
  };

export const postTrackerLink: Endpoint = async (api, request) => {
  const caller = await authenticate(api, request);
  const names = projectsMeant(api, caller).map(({ name }) => name);
  // Only the admin's link may also open the projects that are added later.
  const name = caller.role === 'admin' && names.length > 1 ? EVERY_PROJECT : names.join(',');
  return json(await trackerLink(api, { name }, LINK_LIFETIME_MS.opened));
};
