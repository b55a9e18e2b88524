import type { DebtFile, Moment, Refusal } from '../../core/debt/file.ts';
import { beginDispatch, failedStart, fileKeyOfJob, OVER, runs, type Working } from '../../core/task/job.ts';
import { endLapsed, lapseOf } from '../../core/task/upkeep.ts';
import type { Project } from '../../protocol/settings.ts';
import { messageOf } from '../../util/errors.ts';
import { readCapacity } from '../capacity.ts';
import { momentOf, projectOfJob, type Service, type WithRunners, type WithSecrets } from '../context.ts';
import { hint } from '../publish.ts';
import { change } from '../schedule/schedule.ts';
import { jobToken } from '../tokens.ts';

/** Changes the job's file, unless the job has ended meanwhile. */
const whileRunning = (
  service: Service,
  project: Project,
  id: string,
  decide: (file: Working, moment: Moment) => DebtFile | Refusal,
) =>
  change(service, project, { row: fileKeyOfJob(id) }, (file, moment) => (runs(file, id) ? decide(file, moment) : OVER));

/** Dispatches a reserved job, at most once however often the message comes. */
export async function spawn(service: Service & WithRunners & WithSecrets, id: string): Promise<void> {
  const project = projectOfJob(service, id);
  if (!project) return;
  const token = jobToken(await service.secrets(), id);
  const books = await readCapacity(service, project);
  const { refused, row } = await whileRunning(service, project, id, (file, moment) =>
    beginDispatch(file, id, books, moment),
  );
  if (refused || !runs(row.value, id)) return;

  let run: { handle: string; url?: string };
  try {
    run = await service.runnerFor(project).start({ id, token });
  } catch (error) {
    service.log.warn('A fixer could not be started', { project: project.name, job: id, cause: messageOf(error) });
    // A dispatch can fail and still start a run. One that has taken the job keeps it.
    await whileRunning(service, project, id, (file, moment) =>
      file.job.worker ? file : failedStart(file, messageOf(error), moment),
    );
    return;
  }
  service.log.count('FixersStarted');
  service.log.info('A fixer was started', { project: project.name, file: row.value.file, job: id });
  await whileRunning(service, project, id, (file) => ({ ...file, job: { ...file.job, ...run } }));
}

/**
 * Ends a job that has lapsed or whose run has died. The run is cancelled first: if that fails, the slot stays taken.
 * Without a handle the dispatch may still be in progress, so the runner is only asked when `suspect` says it is over.
 */
export async function checkJob(
  service: Service & WithRunners,
  project: Project,
  file: Working,
  suspect = false,
): Promise<void> {
  const { id, handle, worker, dispatchedAt } = file.job;
  const run = { job: id, handle };
  const overdue = lapseOf(file, momentOf(service, project));
  if (!overdue && dispatchedAt === undefined) return hint(service, { type: 'spawn', job: id });

  // Where the settings no longer name a runner, the job can only be waited out.
  const runner = project.runner && dispatchedAt !== undefined ? service.runnerFor(project) : undefined;
  if (overdue) await runner?.cancel(run);
  else if (!runner || !(suspect || handle || worker) || (await runner.isAlive(run))) return;

  // A job that was dispatched after we looked has not been cancelled, so it is left for the next pass.
  await whileRunning(service, project, id, (latest, moment) =>
    latest.job.dispatchedAt === dispatchedAt ? endLapsed(latest, overdue ?? 'dead', moment) : latest,
  );
}
