import pMap from 'p-map';
import type { Project } from '../protocol/settings.ts';
import { messageOf } from '../util/errors.ts';
import { iso } from '../util/text.ts';
import { type Service, WRITES_AT_ONCE } from './context.ts';
import type { DebtEvent, Message } from './ports.ts';
import type { SavedDebt } from './save-debt.ts';

export type Published = Pick<SavedDebt, 'row' | 'changes'>;

function eventsOf(project: string, { row: { value }, changes }: Published): DebtEvent[] {
  if (!value) return [];
  const file = value.path;
  if (changes.length === 0) return value.confirmed ? [{ type: 'claim-changed', project, file }] : [];
  return changes.map(({ at, ...change }) => ({ type: 'status-changed', project, file, ...change, at: iso(at) }));
}

/** Returns whether the bus took them all. */
export async function tellBus(service: Service, project: Project, events: DebtEvent[]): Promise<boolean> {
  try {
    await service.bus.publish(events);
    return true;
  } catch (error) {
    service.log.warn('Events were not published', { project: project.name, cause: messageOf(error) });
    return false;
  }
}

/** Tells the bus, then strikes the changes off their rows. What stays on a row is sent again by the reconcile pass. */
export async function publish(
  service: Service,
  project: Project,
  debts: Published[],
  tasks: string[] = [],
): Promise<void> {
  const events = [
    ...debts.flatMap((debt) => eventsOf(project.name, debt)),
    ...tasks.map((task) => ({ type: 'task-changed' as const, project: project.name, task })),
  ];
  if (!(await tellBus(service, project, [...events, { type: 'project-changed', project: project.name }]))) return;
  const strikeOff = ({ row, changes }: Published) =>
    service.ledger.debts(project.name).update(row, (debt) => {
      const outbox = debt?.outbox.filter(({ id }) => !changes.some((change) => change.id === id)) ?? [];
      return debt && outbox.length < debt.outbox.length ? { ...debt, outbox } : debt;
    });
  await pMap(debts, strikeOff, { concurrency: WRITES_AT_ONCE });
}

/** A message is only a hint, so failing to send one fails nothing: the reconcile pass gets there too. */
export const hint = (service: Service, message: Message, delayMs?: number): Promise<void> =>
  service.queue
    .send(message, delayMs)
    .catch((error) => service.log.warn('A message was not sent', { ...message, cause: messageOf(error) }));
