import type { Backlog } from '../core/capacity/queue.ts';
import { Shortlist } from '../core/capacity/shortlist.ts';
import type { Debt } from '../core/debt/debt.ts';
import { type Work, workOf } from '../core/task/members.ts';
import { filesOf } from '../core/task/task.ts';
import type { Project } from '../protocol/settings.ts';
import type { Service } from './context.ts';
import { byKey, pagesOf, type Row, valuesOf } from './ledger.ts';

/** `debts` are only the files with a claim, and those next in line. The totals are over all files. */
export interface ProjectBacklog extends Backlog {
  openFiles: number;
  /** When the default branch last reported any file, or 0. */
  reportedAt: number;
}

export async function backlogOf({ ledger }: Service, project: Project, shortlist: Shortlist): Promise<ProjectBacklog> {
  const { debts, common, openFiles, reportedAt } = shortlist;
  return { debts, common, openFiles, reportedAt, tasks: byKey(await ledger.tasks(project.name).list()) };
}

/** Reads all of a project's files. `onPage` sees every one, a page at a time. */
export async function readBacklog(
  service: Service,
  project: Project,
  onPage?: (rows: Row<Debt>[]) => unknown,
): Promise<ProjectBacklog> {
  const shortlist = new Shortlist();
  for await (const rows of pagesOf(service.ledger.debts(project.name))) {
    await onPage?.(rows);
    shortlist.add(valuesOf(rows));
  }
  return backlogOf(service, project, shortlist);
}

/** Undefined where the project has more than a page of files. */
export async function readSmallBacklog(service: Service, project: Project): Promise<ProjectBacklog | undefined> {
  const { rows, next } = await service.ledger.debts(project.name).page();
  if (next) return undefined;
  const shortlist = new Shortlist();
  shortlist.add(valuesOf(rows));
  return backlogOf(service, project, shortlist);
}

/** One task with its files, to look at. To change it, use `saveTask`. */
export async function readWork({ ledger }: Service, project: Project, id: string): Promise<Work | undefined> {
  const { value: task } = await ledger.tasks(project.name).get(id);
  return task && workOf(task, byKey(await ledger.debts(project.name).getMany(filesOf(task))));
}
