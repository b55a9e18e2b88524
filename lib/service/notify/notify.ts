import { projectNamed } from '../context.ts';
import type { DebtEvent } from '../ports.ts';
import { type Announcer, announce } from './announce.ts';

/** Our own subscriber to the bus: it keeps chat current. */
export async function notify(service: Announcer, event: DebtEvent): Promise<void> {
  const project = projectNamed(service, event.project);
  if (project && event.type === 'task-changed') await announce(service, project, event.task);
}
