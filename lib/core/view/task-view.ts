import type { FileView, PullView } from '../../protocol/answers.ts';
import { iso } from '../../util/text.ts';
import type { Work } from '../task/members.ts';
import { pullStatusOf } from '../task/pull-status.ts';
import type { Task } from '../task/task.ts';
import { fileViewOf, progressOf } from './file-view.ts';
import { type Surroundings, taskReason } from './reason.ts';

/** Undefined where the branch is not opted in. */
export function pullViewOf(task: Task, around: Surroundings): PullView | undefined {
  const { state } = task;
  const status = pullStatusOf(task);
  if (!status) return undefined;
  const { runUrl, rounds, proof } = progressOf(task);
  return {
    branch: task.branch,
    status,
    reason: taskReason(task, around),
    since: iso(state.at),
    pullRequest: task.change?.pullRequest,
    runUrl,
    spentUsd: task.spend.costUsd,
    rounds,
    proof,
    history: task.history.map(({ at, what, by }) => ({ at: iso(at), what, by })),
  };
}

/** A task as one message shows it. */
export interface TaskView
  extends Pick<FileView, 'status' | 'reason' | 'pullRequest' | 'runUrl' | 'spentUsd' | 'rounds' | 'culprit' | 'proof'> {
  /** Its first file, or a person's branch. */
  title: string;
  approvedBy?: string;
  /** The files that have its status. A person's branch has none. */
  files: FileView[];
}

/** Undefined where nothing shows the task any more: its debt has changed, or has gone to another task. */
export function taskViewOf({ task, members }: Work, around: Surroundings): TaskView | undefined {
  const approvedBy = task.approval?.by;
  const pull = pullViewOf(task, around);
  if (pull) return { ...pull, title: pull.branch, approvedBy, files: [] };

  const views = members.map(({ debt }) => fileViewOf(debt, around)).filter((view) => view.task === task.id);
  const first = views.find(({ status }) => status !== 'resolved' && status !== 'muted') ?? views[0];
  if (!first) return undefined;
  const files = views.filter(({ status }) => status === first.status);
  const spentUsd = Math.max(...files.map((view) => view.spentUsd));
  return { ...first, title: first.file, spentUsd, approvedBy, files };
}
