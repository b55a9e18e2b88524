import { isFixerWorkflow } from '../../../lib/adapters/forges/github/oidc-claims.ts';
import { OVER } from '../../../lib/core/task/job.ts';
import { jobTokenSchema } from '../../../lib/protocol/requests.ts';
import { projectOfJob, type Service, type WithSecrets } from '../../../lib/service/context.ts';
import { liveJob } from '../../../lib/service/jobs/jobs.ts';
import { jobToken } from '../../../lib/service/tokens.ts';
import { withRepositoryId } from '../github.ts';
import { bearerOf } from './caller.ts';
import { bodyOf, json, Rejection, type Request, type Response, unauthorized } from './exchange.ts';
import { isIdToken, unavailable, verifiedClaims, type WithGitHub } from './workflow-caller.ts';

/** Trades the ID token of the run that was dispatched for a job for that job's token. */
export async function postJobToken(
  api: Service & WithSecrets & WithGitHub,
  request: Request,
  job: string,
): Promise<Response> {
  const token = bearerOf(request) ?? '';
  if (!isIdToken(token)) throw unauthorized('This needs a GitHub Actions ID token.');
  const project = projectOfJob(api, job);
  if (project?.runner?.type !== 'github-actions') throw unauthorized('This job does not run in GitHub Actions.');
  const claims = await verifiedClaims(api, token);
  if (!isFixerWorkflow(claims, withRepositoryId(project, await api.secrets())))
    throw new Rejection(
      403,
      "Only the project's fixer workflow, dispatched on its default branch, gets a job's token.",
    );
  const { push } = bodyOf(request, jobTokenSchema);

  const live = (await liveJob(api, job))?.job;
  if (live?.dispatchedAt === undefined) return json(OVER);
  // The run can get here before its id is stored, or the process that had the id may have died.
  const dispatched = live.handle ?? (await api.github.findRun(project, job).catch(unavailable));
  if (!dispatched) throw new Rejection(503, "The job's run is not known yet.", { 'retry-after': '1' });
  if (dispatched !== claims.run_id) return json({ refused: 'Another run was dispatched for this job.' });
  if (push && !live.worker) return json({ refused: 'The job has not been taken, so there is nothing to push.' });

  const pushToken = push ? await api.github.pushToken(project).catch(unavailable) : undefined;
  return json({ token: jobToken(await api.secrets(), job), pushToken });
}
