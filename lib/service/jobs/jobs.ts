import { reserved } from '../../core/capacity/capacity.ts';
import { releaseOf } from '../../core/capacity/entries.ts';
import type { Moment, Refusal } from '../../core/decision.ts';
import { liveJobOf, OVER, takeJob, taskOfJob } from '../../core/task/job.ts';
import type { Work } from '../../core/task/members.ts';
import { collect, type Joining, joined, repairedBy, showsFlake } from '../../core/task/result.ts';
import type { Job } from '../../core/task/state.ts';
import type { Task } from '../../core/task/task.ts';
import { assignmentOf } from '../../core/view/assignment.ts';
import type { Assignment } from '../../protocol/answers.ts';
import type { JobResult } from '../../protocol/requests.ts';
import type { Project } from '../../protocol/settings.ts';
import { readWork } from '../backlog.ts';
import { enter, readCapacity } from '../capacity.ts';
import { projectOfJob, type Service } from '../context.ts';
import { noteFlakyJob } from '../ingest/flaky-job.ts';
import { valuesOf } from '../ledger.ts';
import { saveTask } from '../save-task.ts';
import { changeTask } from '../schedule/follow-up.ts';
import { moveQueue } from '../schedule/schedule.ts';

/** The job with its project and its work, while it is not over. */
export async function liveJob(service: Service, id: string) {
  const project = projectOfJob(service, id);
  const work = project && (await readWork(service, project, taskOfJob(id)));
  const job = liveJobOf(work?.task, id);
  return project && work && job ? { project, work, job } : undefined;
}

/** Changes the job's task, unless the job has ended meanwhile. */
export const whileRunning = (
  service: Service,
  project: Project,
  id: string,
  decide: (work: Work, job: Job, moment: Moment) => Task | Refusal,
) =>
  changeTask(service, project, { id: taskOfJob(id) }, (work, moment) => {
    const job = liveJobOf(work.task, id);
    return job ? decide(work, job, moment) : OVER;
  });

/** The branches of our fixes that wait to land, and that no fixer is at work on. */
async function waitingFixes(service: Service, project: Project): Promise<string[]> {
  const capacity = await readCapacity(service, project);
  const ids = capacity ? reserved(capacity, 'fix').map(({ task }) => task) : [];
  const tasks = valuesOf(await service.ledger.tasks(project.name).getMany(ids));
  return tasks
    .filter(({ state }) => state.kind === 'ready' || state.kind === 'needs-decision')
    .map(({ branch }) => branch);
}

export async function startJob(service: Service, id: string, worker: string): Promise<Assignment | Refusal> {
  const project = projectOfJob(service, id);
  if (!project) return OVER;
  const fixes = await waitingFixes(service, project);
  const { refused, work } = await whileRunning(service, project, id, (current, job, moment) =>
    takeJob(current, job, worker, moment),
  );
  const job = liveJobOf(work?.task, id);
  if (!work || !job) return OVER;
  return refused ? { refused } : assignmentOf(work, job, fixes, project);
}

/** Has the waiting fix take in the files that it repairs, before their own task lets them go. */
async function join(service: Service, id: string, result: JobResult): Promise<Joining | undefined> {
  const live = await liveJob(service, id);
  if (!live?.job.worker || live.work.task.change) return undefined;
  const tasks = valuesOf(await service.ledger.tasks(live.project.name).list());
  const fix = tasks.find(({ branch }) => branch === result.coveredBy);
  if (!fix) return undefined;
  const files = repairedBy(live.work, result);
  const { refused } = await saveTask(service, live.project, { id: fix.id }, (work) => joined(work, files));
  return refused ? { refused } : { task: fix.id };
}

export async function finishJob(service: Service, id: string, result: JobResult): Promise<{ job: string } | Refusal> {
  const project = projectOfJob(service, id);
  if (!project) return OVER;
  const joining = result.outcome === 'covered' ? await join(service, id, result) : undefined;
  const { refused, before, work } = await changeTask(service, project, { id: taskOfJob(id) }, (current, moment) =>
    collect(current, id, result, moment, joining),
  );
  if (!work) return OVER;
  if (refused) return { refused };
  if (joining && 'task' in joining) await saveTask(service, project, { id: joining.task });
  if (before && liveJobOf(before.task, id) && showsFlake(before, result))
    await noteFlakyJob(service, project, id, before.members);
  // A worker repeats its result when the first call broke off, perhaps before the slot was freed.
  if (!liveJobOf(before?.task, id)) {
    await enter(service, project, { add: [], release: [releaseOf(work.task, id)] });
    await moveQueue(service, project);
  }
  return { job: id };
}
