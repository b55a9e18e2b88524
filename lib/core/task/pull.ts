// A person's pull request is a task whose change was there before any round.
import { FIX_BRANCH_PREFIX } from '../../protocol/fix-branch.ts';
import type { Project } from '../../protocol/settings.ts';
import { shortHash } from '../../util/text.ts';
import { isActive, isStopped } from '../debt/claim.ts';
import type { Moment, Refusal } from '../decision.ts';
import { renewed } from './actions.ts';
import { moved, newChange, newTask, type Task, withChange, withNote } from './task.ts';

/** A branch has one task, however often it is opted in. */
export const pullTaskId = (branch: string): string => shortHash(`pull ${branch}`);

export function whyNotLandable(branch: string, project: Project): Refusal | undefined {
  if (branch === project.defaultBranch) return { refused: `${branch} is the default branch.` };
  if (branch.startsWith(FIX_BRANCH_PREFIX)) return { refused: `${branch} is a fixer's own branch.` };
  if (project.mode === 'watch') return { refused: 'The project is in watch mode, so nothing is started.' };
  return project.runner ? undefined : { refused: 'The project has no runner.' };
}

export const pullTaskFor = (branch: string, now: number): Task =>
  newTask({
    id: pullTaskId(branch),
    subject: { kind: 'pull' },
    state: { kind: 'withdrawn', at: now },
    createdAt: now,
    branch,
  });

/** Opting in is the approval. For a branch that was handed back, it is a retry. */
export function optedIn(task: Task, by: string, moment: Moment): Task | Refusal {
  const { now } = moment;
  if (task.state.kind === 'fixing' && task.goneAt !== undefined) {
    return { refused: 'Its fixer is still being cancelled. Try again in a moment.' };
  }
  if (isActive(task.state.kind)) return task;
  if (isStopped(task.state.kind)) {
    // Its author may have pushed since, so what is wrong with it has to be found out again.
    const again = withChange(renewed(task), { drop: undefined, dropIds: [], head: undefined, since: 0 });
    return withNote(moved(again, { kind: 'ready', at: now }), now, 'Opted in again', by);
  }
  // Only what the day's spending is rebuilt from outlives an earlier use of the branch's name.
  const anew: Task = {
    ...pullTaskFor(task.branch, now),
    revision: task.revision,
    pastJobs: task.pastJobs,
    ticket: `${task.id}-${now}`,
    state: { kind: 'ready', at: now },
    approval: { by, requested: false },
    change: newChange(0),
  };
  return withNote(anew, now, 'Opted in', by);
}

export const optedOut = (task: Task, by: string, { now }: Moment): Task | Refusal =>
  task.goneAt === undefined && (isActive(task.state.kind) || isStopped(task.state.kind))
    ? withNote({ ...task, goneAt: now }, now, 'Opted out', by)
    : { refused: `${task.branch} is not opted in.` };
