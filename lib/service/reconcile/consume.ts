import { readWork } from '../backlog.ts';
import { projectNamed, type Service, type WithRunners, type WithSecrets } from '../context.ts';
import { ingestQueued } from '../ingest/queued-runs.ts';
import { liveJob } from '../jobs/jobs.ts';
import { checkJob, spawn } from '../jobs/spawn.ts';
import { syncPullRequest } from '../landing/sync-pull-request.ts';
import type { UpkeepMessage, WorkMessage } from '../ports.ts';
import { schedule } from '../schedule/schedule.ts';
import type { Reconciler } from './pass.ts';
import { reconcileProject } from './reconcile.ts';

export async function consumeWork(service: Service & WithRunners & WithSecrets, message: WorkMessage): Promise<void> {
  if (message.type === 'spawn') return spawn(service, message.job);
  if (message.type === 'check') {
    const live = await liveJob(service, message.job);
    return live && checkJob(service, live, true);
  }

  const project = projectNamed(service, message.project);
  if (!project) return;
  if (message.type === 'schedule') return schedule(service, project);
  const forge = await service.forgeFor(project);
  const work = await readWork(service, project, message.task);
  if (work) await syncPullRequest(service, project, forge, work);
}

export async function consumeUpkeep(service: Reconciler, message: UpkeepMessage): Promise<void> {
  const project = projectNamed(service, message.project);
  if (!project) return;
  await (message.type === 'ingest'
    ? ingestQueued(service, project, message.check)
    : reconcileProject(service, project));
}
