import * as z from 'zod';
import type { Project } from '../../protocol/settings.ts';
import { dollars, plural } from '../../util/text.ts';
import { type Moment, usd } from '../decision.ts';
import { failingSchema, nextProbeAt, outageText } from './outage.ts';

/** One unit of something limited: a fixer slot with its reserved money, an open card, or a fix waiting to land. */
const reservationSchema = z.object({
  kind: z.enum(['slot', 'card', 'fix']),
  task: z.string(),
  at: z.number(),
  usd: z.number(),
  causes: z.array(z.string()),
});
export type Reservation = z.output<typeof reservationSchema>;

/** Everything that limits a project, on one row, so that one conditional write guards it all. */
export const capacitySchema = z.object({
  paused: z.boolean(),
  /** A slot is reserved under its job's id. */
  reservations: z.record(z.string(), reservationSchema),
  spentByDay: z.record(z.string(), z.number()),
  failing: failingSchema.optional(),
});
export type Capacity = z.output<typeof capacitySchema>;

export const UNUSED_CAPACITY: Capacity = { paused: false, reservations: {}, spentByDay: {} };

export const UNREADABLE_CAPACITY =
  "The project's row in the ledger cannot be read, so nothing starts. `master-debt resume` rebuilds it from the tasks.";

export const DAY_MS = 86_400_000;

export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

export const reserved = (capacity: Capacity, kind: Reservation['kind']): Reservation[] =>
  Object.values(capacity.reservations).filter((reservation) => reservation.kind === kind);

export function moneyOn(capacity: Capacity, day: string): { spentUsd: number; reservedUsd: number } {
  const slots = reserved(capacity, 'slot').filter((slot) => dayOf(slot.at) === day);
  return { spentUsd: capacity.spentByDay[day] ?? 0, reservedUsd: usd(slots.reduce((sum, slot) => sum + slot.usd, 0)) };
}

export function usedOn(capacity: Capacity, day: string): number {
  const { spentUsd, reservedUsd } = moneyOn(capacity, day);
  return spentUsd + reservedUsd;
}

export const exceedsTotal = ({ totalPerDayUsd }: Project, amount: number): boolean =>
  totalPerDayUsd !== undefined && (totalPerDayUsd === 0 || usd(amount) > totalPerDayUsd);

export interface Need {
  kind: 'slot' | 'card';
  /** A follow-up round works on a change that is already there, and adds no open fix. */
  followUp: boolean;
}

/** Why the project has no room for a need, whichever task has it. */
export function obstacle(capacity: Capacity, { kind, followUp }: Need, moment: Moment): string | undefined {
  const { project, now, elsewhereUsd = 0 } = moment;
  if (!project.enabled) return 'The service is not enabled.';
  if (!project.runner) return 'The project has no runner.';
  if (kind === 'card') {
    const full = reserved(capacity, 'card').length >= project.maxOpenCards;
    return full
      ? `Waiting its turn: ${plural(project.maxOpenCards, 'approval')} may be open at once (maxOpenCards).`
      : undefined;
  }
  if (capacity.paused) return 'The project is paused. It goes on after `master-debt resume`.';
  if (project.maxSpawnAttempts === 0) return 'No start is allowed: maxSpawnAttempts is 0.';

  const { budget } = project;
  const stop = (['perJobUsd', 'perFileUsd', 'perDayUsd'] as const).find((limit) => budget[limit] === 0);
  if (stop) return `The budget allows no job: ${stop} is 0.`;
  const { spentUsd, reservedUsd } = moneyOn(capacity, dayOf(now));
  if (usd(spentUsd + reservedUsd + budget.perJobUsd) > budget.perDayUsd) {
    const used = `${dollars(spentUsd)} spent and ${dollars(reservedUsd)} reserved of ${dollars(budget.perDayUsd)}`;
    return `Waiting for the daily budget (perDayUsd): ${used}, and a job needs ${dollars(budget.perJobUsd)}.`;
  }
  if (exceedsTotal(project, elsewhereUsd + spentUsd + reservedUsd + budget.perJobUsd)) {
    return `Waiting for the daily budget of all projects (totalPerDayUsd): it has less left than the ${dollars(budget.perJobUsd)} that a job needs.`;
  }
  const fixes = reserved(capacity, 'fix').length;
  if (!followUp && fixes >= project.maxOpenFixes) {
    return `Waiting for open fixes to land: there are ${fixes}, and maxOpenFixes is ${project.maxOpenFixes}.`;
  }
  const slots = reserved(capacity, 'slot');
  const { failing } = capacity;
  const isProbing = slots.some((slot) => failing?.outage && slot.at > failing.outage.since);
  if (isProbing || now < (nextProbeAt(failing, project) ?? 0)) return outageText(failing);
  return slots.length >= project.maxInFlight
    ? `Waiting for a slot: ${plural(project.maxInFlight, 'fixer')} may run at once (maxInFlight).`
    : undefined;
}
