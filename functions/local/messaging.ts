import pLimit from 'p-limit';
import type { Bus, DebtEvent, Log, Queue } from '../../lib/service/ports.ts';
import type { Batch } from '../handlers/spawn.ts';
import type { Background } from './background.ts';

const CONCURRENCY = 3;
const TRACKER_DELAY_MS = 5000;

/** Held in memory, and never delivered twice: what fails or is lost in a restart, the reconcile pass makes good. */
export function localQueue(tasks: Background, consume: (batch: Batch) => Promise<unknown>): Queue {
  const limited = pLimit(CONCURRENCY);
  return {
    async send(message, delayMs = 0) {
      const Records = [{ messageId: message.type, body: JSON.stringify(message) }];
      tasks.later(delayMs, 'handle a message', () => limited(() => consume({ Records })));
    },
  };
}

export function localBus(tasks: Background, log: Log, notify: (event: DebtEvent) => Promise<void>): Bus {
  const limited = pLimit(CONCURRENCY);
  const awaitingRebuild = new Set<string>();

  /** A burst of changes makes one rebuild. */
  function rebuildSoon(event: DebtEvent): void {
    if (awaitingRebuild.has(event.project)) return;
    awaitingRebuild.add(event.project);
    tasks.later(TRACKER_DELAY_MS, 'write the tracker', () => {
      awaitingRebuild.delete(event.project);
      return notify(event);
    });
  }

  return {
    async publish(events) {
      for (const event of events) {
        if (event.type === 'project-changed') rebuildSoon(event);
        else if (event.type === 'task-changed') tasks.later(0, 'update Slack', () => limited(() => notify(event)));
        else if (event.type === 'pull-status-changed')
          log.info(`A pull request became ${event.to ?? 'opted out'}`, {
            project: event.project,
            branch: event.branch,
          });
        // Files come and go from `watching` in their thousands.
        else if (event.type === 'status-changed' && event.to && event.to !== 'watching')
          log.info(`A file became ${event.to}`, { project: event.project, file: event.file });
      }
    },
  };
}
