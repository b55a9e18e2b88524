import { type Capacity, dayOf, UNREADABLE_CAPACITY, UNUSED_CAPACITY, usedOn } from '../core/capacity/capacity.ts';
import { type Entries, entered } from '../core/capacity/entries.ts';
import { nextProbeAt } from '../core/capacity/outage.ts';
import { isRefusal, type Refusal } from '../core/decision.ts';
import type { Project } from '../protocol/settings.ts';
import type { Service } from './context.ts';
import type { Row, Update } from './ledger.ts';
import { hint } from './publish.ts';
import { shareOut } from './total-budget.ts';

/** Undefined where the row cannot be read. Taking it for empty would forget today's spending and the running fixers. */
export const capacityIn = (row: Row<Capacity>): Capacity | undefined =>
  row.unreadable ? undefined : (row.value ?? UNUSED_CAPACITY);

export const readCapacity = async (service: Service, project: Project): Promise<Capacity | undefined> =>
  capacityIn(await service.ledger.capacity.get(project.name));

export async function changeCapacity(
  service: Service,
  target: Project | Row<Capacity>,
  decide: (capacity: Capacity) => Capacity | Refusal,
): Promise<Update<Capacity> & { refused?: string }> {
  let refused: string | undefined;
  const update = await service.ledger.capacity.update('name' in target ? target.name : target, (stored, read) => {
    const capacity = capacityIn(read);
    const next = capacity ? decide(capacity) : { refused: UNREADABLE_CAPACITY };
    refused = isRefusal(next) ? next.refused : undefined;
    return isRefusal(next) || next === capacity ? stored : next;
  });
  return { ...update, refused };
}

/** Adds reservations, and frees and settles others. */
export async function enter(service: Service, project: Project, entries: Entries): Promise<void> {
  if (entries.add.length + entries.release.length === 0) return;
  const { before, row } = await changeCapacity(service, project, (capacity) => entered(capacity, entries));
  for (const { id, costUsd } of entries.release) {
    if (costUsd > 0 && before?.reservations[id]) service.log.count('SpentUsd', costUsd);
  }
  const today = dayOf(service.now());
  if (before && row.value) await shareOut(service, project, usedOn(before, today) - usedOn(row.value, today));

  const failing = row.value?.failing;
  const probeAt = nextProbeAt(failing, project);
  if (probeAt === undefined || probeAt === nextProbeAt(before?.failing, project)) return;
  if (!before?.failing?.outage)
    service.log.error('Fixers cannot start', { project: project.name, cause: failing?.error });
  await hint(service, { type: 'schedule', project: project.name }, Math.max(0, probeAt - service.now()));
}
