import { vouchedFor } from '../../../lib/adapters/forges/github/oidc-claims.ts';
import type { TrackerFormat } from '../../../lib/protocol/answers.ts';
import { actionSchema, dropSchema, reportSchema, resultSchema, startSchema } from '../../../lib/protocol/requests.ts';
import type { Project } from '../../../lib/protocol/settings.ts';
import { readCapacity } from '../../../lib/service/capacity.ts';
import { projectNamed, type Service, type WithSecrets, type WithTrackers } from '../../../lib/service/context.ts';
import { admitCall, admitRun } from '../../../lib/service/ingest/rate-limit.ts';
import { classifyReport, skipReason, triage } from '../../../lib/service/ingest/triage.ts';
import { finishJob, reportDrop, startJob } from '../../../lib/service/jobs/jobs.ts';
import { overview } from '../../../lib/service/notify/overview.ts';
import type { Probe } from '../../../lib/service/ports.ts';
import { diagnose } from '../../../lib/service/reconcile/diagnose.ts';
import { act } from '../../../lib/service/schedule/act.ts';
import { isTrackerLink, LINK_LIFETIME_MS, trackerLink } from '../../../lib/service/tokens.ts';
import { authenticate, authenticateJob, type Caller, projectOf, requireProjectName } from './caller.ts';
import {
  bodyOf,
  json,
  PAGE_HEADERS,
  Rejection,
  type Request,
  type Response,
  respond,
  unauthorized,
} from './exchange.ts';
import type { WithGitHub } from './workflow-caller.ts';

export type Api = Service & WithSecrets & WithTrackers & WithGitHub & { probes: Probe[] };

/** `job` is the id in the path, on the routes that have one. */
export type Endpoint = (api: Api, request: Request, job: string) => Promise<Response>;

const MAX_HEADER_LENGTH = 255;

function limited(retryAfter: number | undefined, what: string): void {
  if (retryAfter === undefined) return;
  const message = `Too many ${what} this minute (runsPerMinute). Try again in ${retryAfter} s.`;
  throw new Rejection(429, message, { 'retry-after': String(retryAfter) });
}

function requireEnabled({ settings }: Api): void {
  if (!settings.enabled) throw new Rejection(403, 'The service is not enabled. Set "enabled": true in its settings.');
}

function headerOf({ headers }: Request, name: string): string | undefined {
  const value = headers[name.toLowerCase()] || undefined;
  if (value && value.length > MAX_HEADER_LENGTH)
    throw new Rejection(400, `${name}: at most ${MAX_HEADER_LENGTH} characters.`);
  return value;
}

/** The gates that follow the token and the rate limit, in their order. */
function reportOf(api: Api, request: Request, caller: Caller) {
  requireEnabled(api);
  const report = bodyOf(request, reportSchema);
  requireProjectName(api, caller);
  const { claims, project } = caller;
  return { report: claims && project ? vouchedFor(report, claims, project) : report, skipped: skipReason(project) };
}

export const postTriage: Endpoint = async (api, request) => {
  const caller = await authenticate(api, request);
  const { project, claims } = caller;
  limited(
    await admitRun(api, project, claims?.run_id ?? (request.headers['x-master-debt-run'] || undefined)),
    'new runs',
  );
  const { report, skipped } = reportOf(api, request, caller);
  const run = claims?.run_id ?? headerOf(request, 'X-Master-Debt-Run') ?? `request-${api.newId()}`;
  const owner = headerOf(request, 'X-AMC-Source-Session-Id');
  return json(project && !skipped ? await triage(api, project, { report, run, owner }) : { skipped });
};

export const postClassify: Endpoint = async (api, request) => {
  const caller = await authenticate(api, request);
  const { report, skipped } = reportOf(api, request, caller);
  return json(caller.project && !skipped ? await classifyReport(api, caller.project, report) : { skipped });
};

export const postAction: Endpoint = async (api, request) => {
  const caller = await authenticate(api, request);
  if (caller.role !== 'admin') throw new Rejection(403, 'This needs the admin token.').because('admin-only');
  const project = projectOf(api, caller);
  const retryAfter = await admitCall(api, project, 'actions');
  // The brake works however busy the minute is.
  const brakes =
    retryAfter && bodyOf(request, actionSchema).action === 'pause' && !(await readCapacity(api, project))?.paused;
  if (!brakes) limited(retryAfter, 'actions');
  return json(await act(api, project, bodyOf(request, actionSchema)));
};

export const postDrop: Endpoint = async (api, request) => {
  const project = projectOf(api, await authenticate(api, request));
  limited(await admitCall(api, project, 'drops'), 'drops');
  requireEnabled(api);
  return json(await reportDrop(api, project, bodyOf(request, dropSchema)));
};

const reading =
  (read: (api: Api, project: Project, caller: Caller) => Promise<object>): Endpoint =>
  async (api, request) => {
    const caller = await authenticate(api, request);
    return json(await read(api, projectOf(api, caller), caller));
  };

async function trackerProject(api: Api, request: Request): Promise<Project> {
  const query = request.queryStringParameters ?? {};
  if (!query.signature) return projectOf(api, await authenticate(api, request));
  const project = isTrackerLink(await api.secrets(), query, api.now()) && projectNamed(api, query.project);
  if (!project) throw unauthorized('This link has expired or is not ours. `master-debt open` makes a new one.');
  return project;
}

export const getTracker =
  (format: TrackerFormat, type: string): Endpoint =>
  async (api, request) => {
    const project = await trackerProject(api, request);
    const text =
      (await api.trackers.read(project.name, format)) ??
      (await import('../../../lib/tracker/index.ts')).renderTracker(await overview(api, project), format);
    return respond(text, type, 200, PAGE_HEADERS);
  };

export const getStatus = reading(overview);

export const getDoctor = reading(async (api, project, { role }) => ({
  role,
  findings: await diagnose(api, project, api.probes),
}));

export const postTrackerLink = reading((api, project) => trackerLink(api, project, LINK_LIFETIME_MS.opened));

export const postJobStart: Endpoint = async (api, request, job) => {
  await authenticateJob(api, request, job);
  return json(await startJob(api, job, bodyOf(request, startSchema).worker));
};

export const postJobResult: Endpoint = async (api, request, job) => {
  await authenticateJob(api, request, job);
  return json(await finishJob(api, job, bodyOf(request, resultSchema)));
};
