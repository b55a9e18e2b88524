import * as z from 'zod';
import { DAY_MS, dayOf } from '../capacity/capacity.ts';
import type { Backlog } from '../capacity/queue.ts';
import { fileKey } from '../debt/debt.ts';
import { confirmedChecks } from '../debt/scope.ts';
import type { Moment } from '../decision.ts';

export const DAYS_SHOWN = 30;
const LANDED_KEPT = 300;

/** What the tracker shows of the past. It outlives the other rows, which are pruned. */
export const statsSchema = z.object({
  reconciledAt: z.number(),
  openByDay: z.record(z.string(), z.number()),
  landed: z.array(
    z.object({
      /** The ticket that its task had. */
      id: z.string(),
      file: z.string(),
      fingerprints: z.array(z.string()),
      at: z.number(),
      costUsd: z.number(),
      tookMs: z.number(),
      held: z.boolean(),
    }),
  ),
});
export type Stats = z.output<typeof statsSchema>;

/** Takes in today's count, and the fixes that the tasks say have landed. */
export function withPass(
  stats: Stats | undefined,
  { debts, tasks, openFiles }: Backlog & { openFiles: number },
  { project, now }: Moment,
): Stats {
  const landed = new Map(stats?.landed.map((fix) => [fix.id, fix]));
  for (const { ticket: id, landed: fix, spend, createdAt } of tasks.values()) {
    if (!fix || landed.has(id)) continue;
    landed.set(id, { id, ...fix, costUsd: spend.costUsd, tookMs: fix.at - createdAt, held: true });
  }

  const cameBack = ({ file, fingerprints }: Stats['landed'][number]) => {
    const debt = debts.get(fileKey(file));
    return debt && confirmedChecks(debt, project).some((red) => fingerprints.includes(red.fingerprint));
  };
  const days = Object.entries({ ...stats?.openByDay, [dayOf(now)]: openFiles });
  return {
    reconciledAt: now,
    openByDay: Object.fromEntries(days.sort().slice(-DAYS_SHOWN)),
    landed: [...landed.values()]
      .filter((fix) => fix.at > now - DAYS_SHOWN * DAY_MS)
      .sort((a, b) => a.at - b.at)
      .slice(-LANDED_KEPT)
      .map((fix) => (cameBack(fix) ? { ...fix, held: false } : fix)),
  };
}
