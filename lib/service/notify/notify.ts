import { projectNamed, type WithTrackers } from '../context.ts';
import type { DebtEvent } from '../ports.ts';
import { type Announcer, announce, announceOutage } from './announce.ts';
import { rebuildTracker } from './overview.ts';

export type Notifier = Announcer & WithTrackers;

/** Our own subscriber to the bus: it keeps chat and the stored tracker current. */
export async function notify(service: Notifier, event: DebtEvent): Promise<void> {
  const project = projectNamed(service, event.project);
  if (!project) return;
  if (event.type === 'task-changed') await announce(service, project, event.task);
  if (event.type !== 'project-changed') return;
  await rebuildTracker(service, project);
  await announceOutage(service, project);
}
