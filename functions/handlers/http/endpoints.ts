import { vouchedFor } from '../../../lib/adapters/forges/github/oidc-claims.ts';
import { isRefusal } from '../../../lib/core/decision.ts';
import { actionSchema, dropSchema, reportSchema, resultSchema, startSchema } from '../../../lib/protocol/requests.ts';
import { readCapacity } from '../../../lib/service/capacity.ts';
import type { Service, WithSecrets } from '../../../lib/service/context.ts';
import { admitCall, admitRun } from '../../../lib/service/ingest/rate-limit.ts';
import { classifyReport, skipReason, triage } from '../../../lib/service/ingest/triage.ts';
import { finishJob, startJob } from '../../../lib/service/jobs/jobs.ts';
import { reportDrop } from '../../../lib/service/landing/drops.ts';
import type { Probe } from '../../../lib/service/ports.ts';
import { act } from '../../../lib/service/schedule/act.ts';
import { authenticate, authenticateCi, authenticateJob, type Caller, projectOf, requireProjectName } from './caller.ts';
import { bodyOf, json, Rejection, type Request, type Response } from './exchange.ts';
import type { WithPackedCli } from './packed-cli.ts';
import type { WithGitHub } from './workflow-caller.ts';

export type Api = Service & WithSecrets & WithGitHub & WithPackedCli & { probes: Probe[]; forgetSecrets?(): void };

/** `job` is the id in the path, on the routes that have one. */
export type Endpoint = (api: Api, request: Request, job: string) => Promise<Response>;

const MAX_HEADER_LENGTH = 255;

function refuseIfLimited(retryAfter: number | undefined, what: string): void {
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
  const caller = await authenticateCi(api, request);
  const { project, claims } = caller;
  refuseIfLimited(
    await admitRun(api, project, claims?.run_id ?? (request.headers['x-master-debt-run'] || undefined)),
    'new runs',
  );
  const { report, skipped } = reportOf(api, request, caller);
  const run = claims?.run_id ?? headerOf(request, 'X-Master-Debt-Run') ?? `request-${api.newId()}`;
  const owner = headerOf(request, 'X-AMC-Source-Session-Id');
  const answer = project && !skipped ? await triage(api, project, { report, run, owner }) : { skipped };
  if (isRefusal(answer)) throw new Rejection(413, answer.refused);
  return json(answer);
};

export const postClassify: Endpoint = async (api, request) => {
  const caller = await authenticateCi(api, request);
  const { report, skipped } = reportOf(api, request, caller);
  const run = caller.claims?.run_id ?? headerOf(request, 'X-Master-Debt-Run');
  return json(caller.project && !skipped ? await classifyReport(api, caller.project, report, run) : { skipped });
};

export const postAction: Endpoint = async (api, request) => {
  const caller = await authenticate(api, request);
  if (caller.role !== 'admin') throw new Rejection(403, 'This needs the admin token.').because('admin-only');
  const project = projectOf(api, caller);
  const retryAfter = await admitCall(api, project, 'actions');
  const action = bodyOf(request, actionSchema);
  // A project can be paused however busy the minute is.
  const isExempt = retryAfter && action.action === 'pause' && !(await readCapacity(api, project))?.paused;
  if (!isExempt) refuseIfLimited(retryAfter, 'actions');
  return json(await act(api, project, action));
};

export const postDrop: Endpoint = async (api, request) => {
  const project = projectOf(api, await authenticate(api, request));
  refuseIfLimited(await admitCall(api, project, 'drops'), 'drops');
  requireEnabled(api);
  return json(await reportDrop(api, project, bodyOf(request, dropSchema)));
};

export const postJobStart: Endpoint = async (api, request, job) => {
  await authenticateJob(api, request, job);
  return json(await startJob(api, job, bodyOf(request, startSchema).worker));
};

export const postJobResult: Endpoint = async (api, request, job) => {
  await authenticateJob(api, request, job);
  return json(await finishJob(api, job, bodyOf(request, resultSchema)));
};
