import { isUpkeep } from '../../lib/service/ports.ts';
import { consumeUpkeep, consumeWork } from '../../lib/service/reconcile/consume.ts';
import { reconcileProject } from '../../lib/service/reconcile/reconcile.ts';

/** Takes a message from either queue. */
export const consume = (service, message) => (isUpkeep(message) ? consumeUpkeep : consumeWork)(service, message);

/** Runs every project's pass, and waits for them. */
export const passOver = (service) => Promise.all(service.projects.map((project) => reconcileProject(service, project)));
