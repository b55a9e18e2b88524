import { readWork } from '../backlog.ts';
import { projectNamed, type Service, type WithRunners, type WithSecrets } from '../context.ts';
import { liveJob } from '../jobs/jobs.ts';
import { checkJob, spawn } from '../jobs/spawn.ts';
import { syncPullRequest } from '../landing/sync-pull-request.ts';
import type { Message } from '../ports.ts';
import { schedule } from '../schedule/schedule.ts';

export async function consume(service: Service & WithRunners & WithSecrets, message: Message): Promise<void> {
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
