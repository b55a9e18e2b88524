import * as z from 'zod';
import { dollars, plural, shortHash } from '../../util/text.ts';
import type { DebtFile, Moment } from '../debt/file.ts';
import { continues, debtsOf, isLanding } from '../debt/status.ts';

/** One unit of something limited: a fixer slot with its reserved money, an open card, or a fix waiting to land. */
const holdSchema = z.object({
  kind: z.enum(['slot', 'card', 'fix']),
  /** The key of the file that it is for. */
  file: z.string(),
  at: z.number(),
  usd: z.number(),
  causes: z.array(z.string()),
});
export type Reservation = z.output<typeof holdSchema>;

/** Everything that limits a project, on one row, so that one conditional write guards it all. */
export const capacitySchema = z.object({
  paused: z.boolean(),
  /** A slot is held under its job's id. */
  holds: z.record(z.string(), holdSchema),
  spentByDay: z.record(z.string(), z.number()),
});
export type Capacity = z.output<typeof capacitySchema>;

export const UNUSED_CAPACITY: Capacity = { paused: false, holds: {}, spentByDay: {} };

export const DAY_MS = 86_400_000;
const DAYS_KEPT = 40;

export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

/** Rounds away binary noise, so that three times $0.10 fits a budget of $0.30. */
export const usd = (amount: number): number => Math.round(amount * 1e6) / 1e6;

export const fileKey = (file: string): string => shortHash(file);

export const heldOf = (books: Capacity, kind: Reservation['kind']): Reservation[] =>
  Object.values(books.holds).filter((hold) => hold.kind === kind);

export function moneyOn(books: Capacity, day: string): { spent: number; reserved: number } {
  const slots = heldOf(books, 'slot').filter((slot) => dayOf(slot.at) === day);
  return { spent: books.spentByDay[day] ?? 0, reserved: usd(slots.reduce((sum, slot) => sum + slot.usd, 0)) };
}

export interface Need {
  kind: 'slot' | 'card';
  /** A follow-up round works on a fix that is already counted. */
  followUp: boolean;
}

/** Why the project has no room for a need, whichever file has it. */
export function obstacle(books: Capacity, { kind, followUp }: Need, { project, now }: Moment): string | undefined {
  if (!project.enabled) return 'The service is not enabled.';
  if (!project.runner) return 'The project has no runner.';
  if (kind === 'card') {
    const full = heldOf(books, 'card').length >= project.maxOpenCards;
    return full ? `Waiting for a card: ${project.maxOpenCards} may be open at once (maxOpenCards).` : undefined;
  }
  if (books.paused) return 'The project is paused. It goes on after `master-debt resume`.';
  if (project.maxSpawnAttempts === 0) return 'No start is allowed: maxSpawnAttempts is 0.';

  const { budget } = project;
  const stop = Object.entries(budget).find(([, limit]) => limit === 0);
  if (stop) return `The budget allows no job: ${stop[0]} is 0.`;
  const { spent, reserved } = moneyOn(books, dayOf(now));
  if (usd(spent + reserved + budget.perJobUsd) > budget.perDayUsd) {
    const used = `${dollars(spent)} spent and ${dollars(reserved)} reserved of ${dollars(budget.perDayUsd)}`;
    return `Waiting for the daily budget (perDayUsd): ${used}, and a job needs ${dollars(budget.perJobUsd)}.`;
  }
  const fixes = heldOf(books, 'fix').length;
  if (!followUp && fixes >= project.maxOpenFixes) {
    return `Waiting for open fixes to land: there are ${fixes}, and maxOpenFixes is ${project.maxOpenFixes}.`;
  }
  if (heldOf(books, 'slot').length >= project.maxInFlight) {
    return `Waiting for a slot: ${plural(project.maxInFlight, 'fixer')} may run at once (maxInFlight).`;
  }
  return undefined;
}

export const causesOf = (file: DebtFile): string[] => [...new Set(debtsOf(file).flatMap((debt) => debt.causes))];

export const holdFor = (file: DebtFile, kind: Reservation['kind'], at: number, amount = 0): Reservation => ({
  kind,
  file: fileKey(file.file),
  at,
  usd: amount,
  causes: causesOf(file).slice(0, 8),
});

/** What a file's row says that it holds. The books follow the rows. */
export function holdsOf(file: DebtFile | undefined): Map<string, Reservation> {
  const holds = new Map<string, Reservation>();
  if (!file?.claim) return holds;
  const { claim, job } = file;
  if (job) holds.set(job.id, holdFor(file, 'slot', job.reservedAt, job.usd));
  if (claim.card) holds.set(claim.card, holdFor(file, 'card', claim.phaseAt));
  if (isLanding(claim) && debtsOf(file).some((debt) => continues(claim, debt))) {
    holds.set(`fix-${claim.id}`, holdFor(file, 'fix', claim.phaseAt));
  }
  return holds;
}

export interface Entries {
  add: [id: string, hold: Reservation][];
  /** A slot is settled at `costUsd`, against the day that reserved it. */
  release: [id: string, costUsd: number][];
}

/** Frees and settles in one step, so a repeat finds no hold and does nothing. */
export function entered(books: Capacity, { add, release }: Entries): Capacity {
  const added = add.filter(([id]) => !books.holds[id]);
  if (added.length === 0 && release.every(([id]) => !books.holds[id])) return books;
  const holds = { ...books.holds, ...Object.fromEntries(added) };
  const spent = { ...books.spentByDay };
  for (const [id, costUsd] of release) {
    const hold = holds[id];
    if (hold && costUsd > 0) spent[dayOf(hold.at)] = usd((spent[dayOf(hold.at)] ?? 0) + costUsd);
    delete holds[id];
  }
  return { ...books, holds, spentByDay: Object.fromEntries(Object.entries(spent).sort().slice(-DAYS_KEPT)) };
}

export const costOf = (file: DebtFile | undefined, job: string): number | undefined =>
  file?.pastJobs.find(({ id }) => id === job)?.costUsd;

/** What a write to a file's row means for the books. Slots and cards are taken before the write, so only fixes are added. */
export function entriesFor(before: DebtFile | undefined, after: DebtFile | undefined): Entries {
  const [had, has] = [holdsOf(before), holdsOf(after)];
  return {
    add: [...has].filter(([id, hold]) => hold.kind === 'fix' && !had.has(id)),
    release: [...had.keys()].filter((id) => !has.has(id)).map((id) => [id, costOf(after, id) ?? 0]),
  };
}

/** Capacity made from the file rows alone, for when the project's row cannot be read. */
export function rebuiltBooks(files: DebtFile[]): Capacity {
  const spentByDay: Capacity['spentByDay'] = {};
  for (const { reservedAt, costUsd } of files.flatMap((file) => file.pastJobs)) {
    spentByDay[dayOf(reservedAt)] = usd((spentByDay[dayOf(reservedAt)] ?? 0) + costUsd);
  }
  return { paused: false, holds: Object.fromEntries(files.flatMap((file) => [...holdsOf(file)])), spentByDay };
}
