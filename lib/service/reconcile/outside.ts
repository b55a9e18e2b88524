// What runs outside the service, and can change without telling it: fixers and pull requests.
import type { Moment } from '../../core/decision.ts';
import type { Work } from '../../core/task/members.ts';
import { jobOf } from '../../core/task/task.ts';
import { messageOf } from '../../util/errors.ts';
import { momentOf } from '../context.ts';
import { checkJob } from '../jobs/spawn.ts';
import { newOptIns, takeOptIn } from '../landing/opt-ins.ts';
import { needsSync, syncPullRequest } from '../landing/sync-pull-request.ts';
import type { Pass } from './pass.ts';

/** Takes in the pull requests that were opted in on the forge. */
export async function findPullRequests(pass: Pass): Promise<void> {
  const { service, project } = pass;
  const forge = project.enabled && project.mode !== 'watch' && (await service.forgeFor(project))?.pullRequests;
  if (!forge) return;
  // Every project asks on every pass, with or without work. One whose App is not installed yet must not raise the alarm.
  const optIns = await newOptIns(service, project, forge).catch((error) => {
    service.log.warn('The forge was not asked for pull requests', { project: project.name, cause: messageOf(error) });
    return [];
  });
  await pass.each('opt a pull request in', optIns, (optIn) => takeOptIn(service, project, forge, optIn));
}

export const needsWatching = (work: Work, moment: Moment): boolean =>
  jobOf(work.task) !== undefined || needsSync(work, moment);

export async function watch(pass: Pass, all: Work[]): Promise<void> {
  const { service, project } = pass;
  const running = all.flatMap((work) => {
    const job = jobOf(work.task);
    return job ? [{ project, work, job }] : [];
  });
  await pass.each('check a fixer', running, (live) => checkJob(service, live));
  const landing = all.filter((work) => needsSync(work, momentOf(service, project)));
  await pass.each('look after a pull request', landing, async (work) =>
    syncPullRequest(service, project, await service.forgeFor(project), work),
  );
}
