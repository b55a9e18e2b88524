import { costOf } from '../../core/capacity/capacity.ts';
import type { Refusal } from '../../core/debt/file.ts';
import { fileKeyOfJob, OVER, runs, takeJob, type Working } from '../../core/task/job.ts';
import { dropFix } from '../../core/task/landing.ts';
import { collect } from '../../core/task/result.ts';
import { assignmentOf } from '../../core/view/assignment.ts';
import type { Assignment, DropAnswer } from '../../protocol/answers.ts';
import type { Drop, JobResult } from '../../protocol/requests.ts';
import type { Project } from '../../protocol/settings.ts';
import { enter } from '../capacity.ts';
import { projectOfJob, type Service } from '../context.ts';
import { change, schedule } from '../schedule/schedule.ts';

/** The job with its project and file, while it is not over. */
export async function liveJob(service: Service, id: string): Promise<{ project: Project; file: Working } | undefined> {
  const project = projectOfJob(service, id);
  const row = project && (await service.ledger.files(project.name).get(fileKeyOfJob(id)));
  return project && runs(row?.value, id) ? { project, file: row.value } : undefined;
}

export async function startJob(service: Service, id: string, worker: string): Promise<Assignment | Refusal> {
  const project = projectOfJob(service, id);
  if (!project) return OVER;
  const { refused, row } = await change(service, project, { row: fileKeyOfJob(id) }, (file, moment) =>
    takeJob(file, id, worker, moment),
  );
  return refused || !runs(row.value, id) ? { refused: refused ?? OVER.refused } : assignmentOf(row.value, project);
}

export async function finishJob(service: Service, id: string, result: JobResult): Promise<{ job: string } | Refusal> {
  const project = projectOfJob(service, id);
  if (!project) return OVER;
  const { refused, before, row } = await change(service, project, { row: fileKeyOfJob(id) }, (file, moment) =>
    collect(file, id, result, moment),
  );
  if (refused) return { refused };
  // A worker repeats its result when the first call broke off, perhaps before the slot was freed.
  if (!runs(before, id)) {
    await enter(service, project, { add: [], release: [[id, costOf(row.value, id) ?? 0]] });
    await schedule(service, project);
  }
  return { job: id };
}

export async function reportDrop(service: Service, project: Project, drop: Drop): Promise<DropAnswer> {
  const rows = await service.ledger.files(project.name).list();
  const row = rows.find(({ value }) => value?.claim?.fix?.branch === drop.branch);
  if (!row) return { ignored: 'No fix is waiting on that branch.' };
  const { refused, before } = await change(service, project, { row }, (file, moment) => dropFix(file, drop, moment));
  const answered = before?.claim?.phase === 'ready' ? undefined : 'A round is already under way for it.';
  return { file: row.value?.file, ignored: refused ?? answered };
}
