// Every file and branch of a project, a page at a time. A page reads only its own rows, so it does not know the queue.
import { claimsOf, type Debt, fileKey } from '../../core/debt/debt.ts';
import { statusOf } from '../../core/debt/status.ts';
import { fileViewOf } from '../../core/view/file-view.ts';
import { flakyTestsOf } from '../../core/view/flaky-tests.ts';
import { NO_QUEUE, type Surroundings } from '../../core/view/reason.ts';
import { pullViewOf } from '../../core/view/task-view.ts';
import { Room } from '../../protocol/answer-size.ts';
import type { FilePage, PullPage } from '../../protocol/answers.ts';
import type { Project } from '../../protocol/settings.ts';
import { readWork } from '../backlog.ts';
import { readCapacity } from '../capacity.ts';
import { momentOf, type Service } from '../context.ts';
import { byKey, type Page, type Row, valuesOf } from '../ledger.ts';
import { momentAmongProjects } from '../total-budget.ts';

async function surroundingsFor(service: Service, project: Project, debts: Debt[]): Promise<Surroundings> {
  const ids = new Set(debts.flatMap(claimsOf).map(({ task }) => task));
  const [moment, capacity, tasks] = await Promise.all([
    momentAmongProjects(service, project),
    readCapacity(service, project),
    service.ledger
      .tasks(project.name)
      .getMany([...ids])
      .then(byKey),
  ]);
  return { ...moment, capacity, tasks, waiting: NO_QUEUE };
}

/** The views of as many rows as fit in an answer, and the key to go on after. */
function fitted<T, View extends object>({ rows, next }: Page<T>, viewsOf: (value: T) => View[]) {
  const room = new Room();
  const views: View[] = [];
  for (const [index, { value }] of rows.entries()) {
    const own = value ? viewsOf(value) : [];
    if (!room.take(own) && index > 0) return { views, next: rows[index - 1]?.key };
    views.push(...own);
  }
  return { views, next };
}

async function filesIn(service: Service, project: Project, page: Page<Debt>): Promise<FilePage> {
  const [around, newest] = await Promise.all([
    surroundingsFor(service, project, valuesOf(page.rows)),
    service.ledger.newest(project.name).list().then(byKey),
  ]);
  const { views, next } = fitted(page, (debt) => [
    { files: debt.status ? [fileViewOf(debt, around)] : [], flaky: flakyTestsOf(debt, newest) },
  ]);
  return { files: views.flatMap(({ files }) => files), flaky: views.flatMap(({ flaky }) => flaky), next };
}

export const filesAfter = async (service: Service, project: Project, after?: string): Promise<FilePage> =>
  filesIn(service, project, await service.ledger.debts(project.name).page(after));

/** One file, and then as many of the others of its task as fit. */
export async function fileWithItsTask(service: Service, project: Project, path: string): Promise<FilePage> {
  const row = await service.ledger.debts(project.name).get(fileKey(path));
  const claim = row.value && statusOf(row.value, momentOf(service, project)).claim;
  const members = (claim && (await readWork(service, project, claim.task)))?.members ?? [];
  const others: Row<Debt>[] = members.map(({ debt }) => ({ key: fileKey(debt.path), value: debt }));
  const page = await filesIn(service, project, { rows: [row, ...others.filter(({ key }) => key !== row.key)] });
  return { ...page, next: undefined };
}

export async function pullsAfter(service: Service, project: Project, after?: string): Promise<PullPage> {
  const page = await service.ledger.tasks(project.name).page(after);
  const around = await surroundingsFor(service, project, []);
  const { views, next } = fitted(page, (task) => [pullViewOf(task, around) ?? []].flat());
  return { pulls: views, next };
}
