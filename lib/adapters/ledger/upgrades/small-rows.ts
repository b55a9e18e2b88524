// Format 1 of the rows that only need their fields renamed. The task that is split off a file's row takes that row's
// key as its id, so whatever referred to the file now refers to the task.
import type { Capacity, Reservation } from '../../../core/capacity/capacity.ts';
import type { ChatCard } from '../../../core/view/chat-card.ts';
import type { Stats } from '../../../core/view/stats.ts';

type Hold = Omit<Reservation, 'task'> & { file: string };

export function capacityOfBooks({
  holds,
  ...rest
}: Omit<Capacity, 'reservations'> & { holds: Record<string, Hold> }): Capacity {
  const entries = Object.entries(holds).map(([id, { file, ...hold }]) => [
    hold.kind === 'fix' ? `fix-${file}` : id,
    { ...hold, task: file },
  ]);
  return { ...rest, reservations: Object.fromEntries(entries) };
}

export const chatCardOfTold = (told: { file: string; busyUntil?: number; card?: ChatCard['posted'] }): ChatCard => ({
  title: told.file,
  busyUntil: told.busyUntil,
  posted: told.card,
});

type Landed = Omit<Stats['landed'][number], 'id'> & { claim: string };

export const statsById = (stats: Omit<Stats, 'landed'> & { landed: Landed[] }): Stats => ({
  ...stats,
  landed: stats.landed.map(({ claim, ...fix }) => ({ ...fix, id: claim })),
});
