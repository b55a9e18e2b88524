// `totalPerDayUsd` has no row of its own. A project first reserves on its own row, and then reads all the others. Of any
// racers, the last to write sees every reservation, so they cannot all keep theirs if together they are too much.
import { dayOf, exceedsTotal, usedOn } from '../core/capacity/capacity.ts';
import type { Moment } from '../core/decision.ts';
import type { Project } from '../protocol/settings.ts';
import { shortHash } from '../util/text.ts';
import { momentOf, projectNamed, type Service } from './context.ts';
import { hint } from './publish.ts';

const LONGEST_PAUSE_MS = 2000;

/** What each project has spent or reserved on a day. One whose row cannot be read may have used all that it could. */
async function usedByProject(service: Service, day: string): Promise<Map<string, number>> {
  const rows = await service.ledger.capacity.list();
  return new Map(
    rows.map(({ key, value }) => [
      key,
      value ? usedOn(value, day) : (projectNamed(service, key)?.budget.perDayUsd ?? 0),
    ]),
  );
}

const sumOf = (used: Map<string, number>): number => [...used.values()].reduce((sum, amount) => sum + amount, 0);

/** The present moment of each project, knowing what the others have used where that can hold it up. */
export async function momentsAmongProjects(service: Service, projects: Project[]): Promise<Moment[]> {
  const moments = projects.map((project) => momentOf(service, project));
  if (service.settings.totalPerDayUsd === undefined) return moments;
  const used = await usedByProject(service, dayOf(moments[0]?.now ?? service.now()));
  const total = sumOf(used);
  return moments.map((moment) => ({ ...moment, elsewhereUsd: total - (used.get(moment.project.name) ?? 0) }));
}

export const momentAmongProjects = async (service: Service, project: Project): Promise<Moment> =>
  (await momentsAmongProjects(service, [project]))[0] as Moment;

/** Call it after reserving at `moment`. Where it says yes, give the reservation back. */
export const isOverTotal = async (service: Service, { project, now }: Moment): Promise<boolean> =>
  project.totalPerDayUsd !== undefined && exceedsTotal(project, sumOf(await usedByProject(service, dayOf(now))));

/** Racers may all have backed off. Each tries again after a pause of its own. */
export function tryAgainSoon(service: Service, project: Project): Promise<void> {
  const pauseMs = Number.parseInt(shortHash(service.newId()).slice(0, 6), 16) % LONGEST_PAUSE_MS;
  return hint(service, { type: 'schedule', project: project.name }, pauseMs);
}

/** A job that cost less than it had reserved may leave room for a job of another project. */
export async function shareOut(service: Service, from: Project, freedUsd: number): Promise<void> {
  if (from.totalPerDayUsd === undefined || freedUsd <= 0) return;
  const used = sumOf(await usedByProject(service, dayOf(service.now())));
  const fitsBeside = (usd: number, project: Project) => !exceedsTotal(project, usd + project.budget.perJobUsd);
  const unblocked = service.projects.filter(
    (project) => project.name !== from.name && fitsBeside(used, project) && !fitsBeside(used + freedUsd, project),
  );
  await Promise.all(unblocked.map((project) => tryAgainSoon(service, project)));
}
