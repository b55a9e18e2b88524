import * as z from 'zod';
import { DAY_MS, dayOf } from '../capacity/capacity.ts';
import type { DebtFile } from '../debt/file.ts';

export const DAYS_SHOWN = 30;
const LANDED_KEPT = 300;

/** What the tracker shows of the past. It outlives the file rows, which are pruned. */
export const statsSchema = z.object({
  reconciledAt: z.number(),
  openByDay: z.record(z.string(), z.number()),
  landed: z.array(
    z.object({
      claim: z.string(),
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

export const isOpen = ({ status }: DebtFile): boolean => status !== null && status !== 'resolved';

/** Where no forge can tell us of the merge, a ready fix whose debt goes is taken to have landed. */
export function withPass(stats: Stats | undefined, files: DebtFile[], seesMerges: boolean, now: number): Stats {
  const landed = new Map(stats?.landed.map((fix) => [fix.claim, fix]));
  for (const { file, status, since, claim } of files) {
    if (status !== 'resolved' || !claim || landed.has(claim.id)) continue;
    if (claim.phase !== 'merged' && (seesMerges || claim.phase !== 'ready')) continue;
    const fingerprints = claim.covers.slice(0, 3).map((cover) => cover.fingerprint);
    const tookMs = since - claim.createdAt;
    landed.set(claim.id, {
      claim: claim.id,
      file,
      fingerprints,
      at: since,
      costUsd: claim.costUsd,
      tookMs,
      held: true,
    });
  }

  const claims = new Map(files.map(({ file, claim }) => [file, claim]));
  const cameBack = (fix: Stats['landed'][number]) => {
    const claim = claims.get(fix.file);
    return claim?.id !== fix.claim && claim?.covers.some((cover) => fix.fingerprints.includes(cover.fingerprint));
  };
  const days = Object.entries({ ...stats?.openByDay, [dayOf(now)]: files.filter(isOpen).length });
  return {
    reconciledAt: now,
    openByDay: Object.fromEntries(days.sort().slice(-DAYS_SHOWN)),
    landed: [...landed.values()]
      .filter((fix) => fix.at > now - DAYS_SHOWN * DAY_MS)
      .slice(-LANDED_KEPT)
      .map((fix) => (cameBack(fix) ? { ...fix, held: false } : fix)),
  };
}
