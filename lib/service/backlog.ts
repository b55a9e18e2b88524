import type { Backlog } from '../core/capacity/queue.ts';
import { type Work, workOf } from '../core/task/members.ts';
import { filesOf } from '../core/task/task.ts';
import type { Project } from '../protocol/settings.ts';
import type { Service } from './context.ts';
import { byKey } from './ledger.ts';

export async function readBacklog({ ledger }: Service, project: Project): Promise<Backlog> {
  const debts = byKey(await ledger.debts(project.name).list());
  return { debts, tasks: byKey(await ledger.tasks(project.name).list()) };
}

/** One task with its files, to look at. To change it, use `saveTask`. */
export async function readWork({ ledger }: Service, project: Project, id: string): Promise<Work | undefined> {
  const { value: task } = await ledger.tasks(project.name).get(id);
  return task && workOf(task, byKey(await ledger.debts(project.name).getMany(filesOf(task))));
}
