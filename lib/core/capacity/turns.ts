import { jobOf, pullOf, type Task } from '../task/task.ts';
import type { Need } from './capacity.ts';

interface Entry {
  task: Task;
  need: Need;
  behind?: string;
}

const lastFailedAt = ({ state }: Task): number => (state.kind === 'queued' && state.failedStart ? state.at : 0);

/** A person's branch may have been opted in long before it needed anything. */
const waitingSince = (task: Task): number => (pullOf(task) ? task.state.at : task.createdAt);

/** Longest waiting first, but a task that failed to start lets the others try, so that it cannot be the only probe. */
export const inTurn = ({ task: a }: Entry, { task: b }: Entry): number =>
  lastFailedAt(a) - lastFailedAt(b) || waitingSince(a) - waitingSince(b);

function shareOf(tasks: Task[]): { running: number; servedAt: number } {
  const lastJobs = tasks.flatMap((task) => jobOf(task) ?? task.pastJobs.at(-1) ?? []);
  return {
    running: tasks.filter(jobOf).length,
    servedAt: lastJobs.reduce((last, job) => Math.max(last, job.reservedAt), 0),
  };
}

/**
 * Lets debt and people's pull requests take turns, so that neither starves the other. The kind with fewer fixers at
 * work goes first, or else the one that has gone longer without.
 */
export function takingTurns<T extends Entry>(queue: T[], tasks: Task[]): T[] {
  if (!queue.some(({ task }) => pullOf(task))) return queue;
  const shares = { pull: shareOf(tasks.filter(pullOf)), debts: shareOf(tasks.filter((task) => !pullOf(task))) };
  const counts = new Map<string, number>();
  const placed = queue.map((entry) => {
    const { task, need, behind } = entry;
    // A task that is held up by something else must not use up its kind's turn.
    const lane = [task.subject.kind, need.kind, need.followUp, behind !== undefined].join();
    const ahead = counts.get(lane) ?? 0;
    counts.set(lane, ahead + 1);
    const { running, servedAt } = shares[task.subject.kind];
    return { entry, failedAt: lastFailedAt(task), turn: running + ahead, servedAt };
  });
  return placed
    .sort((a, b) => a.failedAt - b.failedAt || a.turn - b.turn || a.servedAt - b.servedAt)
    .map(({ entry }) => entry);
}
