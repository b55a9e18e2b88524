import { projectNamed, type WithTrackers } from '../context.ts';
import type { DebtEvent } from '../ports.ts';
import { type Announcer, announce } from './announce.ts';
import { rebuildTracker } from './overview.ts';

export type Notifier = Announcer & WithTrackers;

const unclaimed = (status: string | null) => status === null || status === 'watching';

/** Our own subscriber to the bus: it keeps chat and the stored tracker current. */
export async function notify(service: Notifier, event: DebtEvent): Promise<void> {
  const project = projectNamed(service, event.project);
  if (!project) return;
  if (event.type === 'project-changed') return rebuildTracker(service, project);
  if (event.type === 'status-changed' && unclaimed(event.from) && unclaimed(event.to)) return;
  await announce(service, project, event.file);
}
