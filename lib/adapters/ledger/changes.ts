import type { Agenda, Change } from '../../core/capacity/agenda.ts';
import type { Rows } from '../../service/ledger.ts';

/** How long a write may take to land. */
const MARGIN_MS = 10_000;

/** Returns a function that puts a change on a project's agenda. It writes once for each margin of time, at most. */
export function changesOn(agenda: Rows<Agenda>, now: () => number) {
  // The stored times only grow, so what this process has seen of them stays true.
  const seen = new Map<string, number>();
  const underWay = new Map<string, Promise<void>>();

  async function extend(project: string, change: Change, key: string): Promise<void> {
    const { row } = await agenda.update(project, (stored) =>
      (stored?.[change] ?? 0) >= now() + MARGIN_MS ? stored : { ...stored, [change]: now() + 2 * MARGIN_MS },
    );
    seen.set(key, row.value?.[change] ?? 0);
  }

  return async (project: string, change: Change): Promise<void> => {
    const key = `${change} ${project}`;
    if ((seen.get(key) ?? 0) >= now() + MARGIN_MS) return;
    const extending = underWay.get(key) ?? extend(project, change, key).finally(() => underWay.delete(key));
    underWay.set(key, extending);
    await extending;
  };
}
