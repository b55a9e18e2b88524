import { beginDispatch, failedStart, liveJobOf, withJob } from '../../core/task/job.ts';
import { endLapsed, lapseOf } from '../../core/task/lapse.ts';
import type { Work } from '../../core/task/members.ts';
import type { Job } from '../../core/task/state.ts';
import type { Project } from '../../protocol/settings.ts';
import { messageOf } from '../../util/errors.ts';
import { readCapacity } from '../capacity.ts';
import { momentOf, projectOfJob, type Service, type WithRunners, type WithSecrets } from '../context.ts';
import { hint } from '../publish.ts';
import { jobToken } from '../tokens.ts';
import { whileRunning } from './jobs.ts';

/** Dispatches a reserved job, at most once however often the message comes. */
export async function spawn(service: Service & WithRunners & WithSecrets, id: string): Promise<void> {
  const project = projectOfJob(service, id);
  if (!project) return;
  const token = jobToken(await service.secrets(), id);
  const capacity = await readCapacity(service, project);
  const room = { hasSlot: capacity?.reservations[id] !== undefined, paused: capacity?.paused === true };
  const { refused, work } = await whileRunning(service, project, id, (current, job, moment) =>
    beginDispatch(current, job, room, moment),
  );
  if (refused || !liveJobOf(work?.task, id)) return;

  let run: { handle: string; url?: string };
  try {
    run = await service.runnerFor(project).start({ id, token });
  } catch (error) {
    service.log.warn('A fixer could not be started', { project: project.name, job: id, cause: messageOf(error) });
    // A dispatch can fail and still start a run. One that has taken the job keeps it.
    await whileRunning(service, project, id, ({ task }, job, moment) =>
      job.worker ? task : failedStart(task, job, messageOf(error), moment),
    );
    return;
  }
  service.log.count('FixersStarted');
  const subject = { file: work?.members[0]?.debt.path, branch: work?.task.branch };
  service.log.info('A fixer was started', { project: project.name, ...subject, job: id });
  await whileRunning(service, project, id, ({ task }, job) => withJob(task, { ...job, ...run }));
}

/**
 * Ends a job that has lapsed or whose run has died. The run is cancelled first: if that fails, the slot stays taken.
 * Without a handle the dispatch may still be in progress, so the runner is only asked when `suspect` says it is over.
 */
export async function checkJob(
  service: Service & WithRunners,
  { project, work, job }: { project: Project; work: Work; job: Job },
  suspect = false,
): Promise<void> {
  const { id, handle, worker, dispatchedAt } = job;
  const run = { job: id, handle };
  const overdue = lapseOf(work, job, momentOf(service, project));
  if (!overdue && dispatchedAt === undefined) return hint(service, { type: 'spawn', job: id });

  // Where the settings no longer name a runner, the job can only be waited out.
  const runner = project.runner && dispatchedAt !== undefined ? service.runnerFor(project) : undefined;
  if (overdue) await runner?.cancel(run);
  else if (!runner || !(suspect || handle || worker) || (await runner.isAlive(run))) return;

  // A job that was dispatched or taken after we looked may not have been cancelled, so it is left for the next pass.
  await whileRunning(service, project, id, ({ task }, latest, moment) =>
    latest.dispatchedAt === dispatchedAt && latest.worker === worker
      ? endLapsed(task, latest, overdue ?? 'dead', moment)
      : task,
  );
}
