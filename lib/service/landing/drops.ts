import { reserved } from '../../core/capacity/capacity.ts';
import { dropped, NO_FIX_WAITS, withOwnRun } from '../../core/task/drops.ts';
import { pullTaskId } from '../../core/task/pull.ts';
import { isLanding, type Task } from '../../core/task/task.ts';
import type { DropAnswer, TriageAnswer } from '../../protocol/answers.ts';
import { FIX_BRANCH_PREFIX } from '../../protocol/fix-branch.ts';
import type { Drop, Report } from '../../protocol/requests.ts';
import type { Project } from '../../protocol/settings.ts';
import { readCapacity } from '../capacity.ts';
import type { Service } from '../context.ts';
import { valuesOf } from '../ledger.ts';
import { changeTask } from '../schedule/follow-up.ts';

/** The task whose change waits on a branch. Our own are found by their reservations, which are few. */
async function taskOnBranch(service: Service, project: Project, branch: string): Promise<Task | undefined> {
  if (!branch.startsWith(FIX_BRANCH_PREFIX)) return service.ledger.pullTask(project.name, pullTaskId(branch));
  const tasks = service.ledger.tasks(project.name);
  const capacity = await readCapacity(service, project);
  const open = await tasks.getMany(capacity ? reserved(capacity, 'fix').map(({ task }) => task) : []);
  const isOnIt = (task: Task) => task.branch === branch;
  // A process may have died between writing a task and its reservation.
  return valuesOf(open).find(isOnIt) ?? valuesOf(await tasks.list()).find(isOnIt);
}

export async function reportDrop(service: Service, project: Project, drop: Drop): Promise<DropAnswer> {
  const found = await taskOnBranch(service, project, drop.branch);
  if (!found) return { ignored: NO_FIX_WAITS };
  const { refused, before } = await changeTask(service, project, { id: found.id }, ({ task }, moment) =>
    dropped(task, drop, moment),
  );
  const answered = before?.task.state.kind === 'ready' ? undefined : 'A round is already under way for it.';
  return { file: before?.members[0]?.debt.path, ignored: refused ?? answered };
}

/** A run on a task's own branch shows whether a drop of it is its fault. */
export async function noteOwnRun(service: Service, project: Project, report: Report, { new: own = [] }: TriageAnswer) {
  if (report.branch === undefined || (report.failures.length === 0 && !report.partial)) return;
  const found = await taskOnBranch(service, project, report.branch);
  if (!found || !isLanding(found)) return;
  await changeTask(service, project, { id: found.id }, ({ task, members }) => {
    const failsItsFiles = report.failures.some(({ file }) => members.some(({ debt }) => debt.path === file));
    return withOwnRun(task, report.check, !report.partial && own.length === 0 && !failsItsFiles);
  });
}
