// What a process that died between two writes can leave undone.
import type { Capacity } from '../../core/capacity/capacity.ts';
import { corrections } from '../../core/capacity/entries.ts';
import type { Backlog } from '../../core/capacity/queue.ts';
import { claimsOf, type Debt } from '../../core/debt/debt.ts';
import type { Moment } from '../../core/decision.ts';
import { followed, orphaned, workOf } from '../../core/task/members.ts';
import { refreshTask } from '../../core/task/refresh.ts';
import type { Task } from '../../core/task/task.ts';
import { groupBy } from '../../util/lists.ts';
import { enter } from '../capacity.ts';
import { momentOf } from '../context.ts';
import { saveTask } from '../save-task.ts';
import type { Pass } from './pass.ts';

/**
 * Returns whether there was anything to correct. A slot that no task names may belong to a fixer whose task's row was
 * lost. That one is stopped, and paid for in full.
 */
export async function correctCapacity(pass: Pass, capacity: Capacity, tasks: Task[], moment: Moment): Promise<boolean> {
  const { service, project } = pass;
  const { add, release } = corrections(capacity, tasks, moment);
  await enter(service, project, { add, release: [] });
  await pass.each('free a reservation', release, async (entry) => {
    const { id, job } = entry;
    const reservation = capacity.reservations[id];
    const unaccounted = reservation?.kind === 'slot' && project.runner && !job;
    const running = unaccounted && (await service.runnerFor(project).isAlive({ job: id }));
    if (running) await service.runnerFor(project).cancel({ job: id });
    await enter(service, project, { add: [], release: [running ? { id, costUsd: reservation.usd } : entry] });
  });
  return add.length + release.length > 0;
}

/** Makes each task and its files agree. Only those that do not are read again. Returns their ids. */
export async function alignTasks(pass: Pass, { debts, tasks }: Backlog): Promise<string[]> {
  const { service, project } = pass;
  const moment = momentOf(service, project);
  const claims = [...debts].flatMap(([key, debt]) => claimsOf(debt).map(({ task }) => ({ task, key, debt })));
  const claimants = groupBy(claims, ({ task }) => task);
  const isBehind = (id: string) => {
    const task = tasks.get(id);
    if (task && refreshTask(workOf(task, debts), moment) !== task) return true;
    const aligned = (debt: Debt) => (task ? followed(debt, task, moment) : orphaned(debt, id, moment));
    return claimants.get(id)?.some(({ debt }) => aligned(debt) !== debt);
  };
  const behind = [...new Set([...tasks.keys(), ...claimants.keys()])].filter(isBehind);
  await pass.each('refresh a task', behind, (id) =>
    saveTask(service, project, { id, claimants: claimants.get(id)?.map(({ key }) => key) }),
  );
  return behind;
}
