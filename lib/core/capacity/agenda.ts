// Reading all of a project's files is called a sweep. The reconcile pass makes one only where it could find something.
import * as z from 'zod';
import { shortHash } from '../../util/text.ts';
import { claimsOf, type Debt } from '../debt/debt.ts';
import type { Moment } from '../decision.ts';
import { REPORTED_AT_SLACK } from '../evidence/evidence.ts';
import type { Task } from '../task/task.ts';
import { type Capacity, DAY_MS } from './capacity.ts';

const LONGEST_REST_MS = DAY_MS / 4;

/** Keeps what a busy project costs from growing with its size. */
const REST_PER_FILE_MS = 1000;

/** What the last sweep found. */
const sweepSchema = z.object({
  /** When it began. */
  at: z.number(),
  /** When time alone may have changed something. */
  dueAt: z.number(),
  /** A hash of the project's settings. */
  settings: z.string(),
  files: z.number(),
  /** When the default branch had last reported anything. */
  heardAt: z.number(),
  /** The tasks with a fixer or a pull request, which every pass looks after. */
  watched: z.array(z.string()),
  /** What tasks would take if there were room. */
  needs: z.array(z.object({ kind: z.enum(['slot', 'card']), followUp: z.boolean() })),
});
export type Sweep = z.output<typeof sweepSchema>;

/** A process moves one of these times ahead before it writes, so a sweep follows even if it dies straight after. */
export const agendaSchema = z.object({
  /** For writes that others have to follow, such as an event, a claim or a start. */
  workUntil: z.number().optional(),
  /** For writes that only the stored tracker has to catch up with. */
  newsUntil: z.number().optional(),
  sweep: sweepSchema.optional(),
});
export type Agenda = z.output<typeof agendaSchema>;
export type Change = Exclude<keyof Agenda, 'sweep'>;

export const changeOf = (debt: Debt): Change =>
  debt.confirmed || claimsOf(debt).length > 0 ? 'workUntil' : 'newsUntil';

export const settingsOf = ({ project }: Moment): string => shortHash(JSON.stringify(project));

/** The last sweep, if nothing calls for another. */
export function standingSweep(agenda: Agenda | undefined, moment: Moment): Sweep | undefined {
  const { workUntil = 0, newsUntil = 0, sweep } = agenda ?? {};
  const { now } = moment;
  if (!sweep || now >= sweep.dueAt || workUntil > sweep.at || sweep.settings !== settingsOf(moment)) return undefined;
  return newsUntil > sweep.at && now >= sweep.at + sweep.files * REST_PER_FILE_MS ? undefined : sweep;
}

/** When a person's `start` on a flaky test lapses, if no task has come of it. */
export const requestsLapseAt = ({ requested = [] }: Debt, { project }: Moment): number[] =>
  requested.map(({ reportedAt }) => reportedAt + project.timing.orphanAfter);

function movesAt({ state }: Task, { project }: Moment): number[] {
  if (state.kind === 'dismissed') return [state.at + project.timing.reofferAfter];
  return state.kind === 'queued' && state.failedStart ? [state.failedStart.retryAt] : [];
}

/** The first of `times`, or of those that the tasks and the settings set. Pruning may be a little late. */
export function nextDueAt(tasks: Task[], capacity: Capacity, times: number[], moment: Moment): number {
  const { now } = moment;
  const { pruneAfter, orphanAfter } = moment.project.timing;
  const midnight = (Math.floor(now / DAY_MS) + 1) * DAY_MS;
  return [
    ...times,
    ...tasks.flatMap((task) => movesAt(task, moment)),
    ...Object.values(capacity.reservations).map(({ at }) => at + orphanAfter),
  ]
    .filter((time) => time > now)
    .reduce((a, b) => Math.min(a, b), Math.min(midnight, now + LONGEST_REST_MS, now + pruneAfter * REPORTED_AT_SLACK));
}
