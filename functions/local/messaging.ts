import pLimit from 'p-limit';
import { type Bus, type DebtEvent, isUpkeep, type Log, type Message, type Queue } from '../../lib/service/ports.ts';
import { groupBy } from '../../lib/util/lists.ts';
import type { Batch } from '../handlers/batch.ts';
import type { Background } from './background.ts';

const CONCURRENCY = 3;
const UPKEEP_CONCURRENCY = 10;

type Consumer = (batch: Batch) => Promise<unknown>;

/** Held in memory, and never delivered twice: what fails or is lost in a restart, the reconcile pass makes good. */
export function localQueue(tasks: Background, consumers: { work: Consumer; upkeep: Consumer }): Queue {
  const [work, upkeep] = [pLimit(CONCURRENCY), pLimit(UPKEEP_CONCURRENCY)];
  const waiting = new Set<string>();
  const latest = new Map<string, Promise<unknown>>();

  /** Messages that say the same take turns and are merged as they wait, so no project can fill a lane. */
  async function deliver(message: Message): Promise<void> {
    const body = JSON.stringify(message);
    // A pass that outlasts its period is not followed by another at once.
    if (waiting.has(body) || (message.type === 'reconcile' && latest.has(body))) return;
    waiting.add(body);
    const [lane, consume] = isUpkeep(message) ? [upkeep, consumers.upkeep] : [work, consumers.work];
    const handle = async () => {
      waiting.delete(body);
      if (!tasks.isStopping()) await consume({ Records: [{ messageId: message.type, body }] });
    };
    const delivery = Promise.allSettled([latest.get(body)]).then(() => lane(handle));
    latest.set(body, delivery);
    await delivery.finally(() => latest.get(body) === delivery && latest.delete(body));
  }

  return { send: async (message, delayMs = 0) => tasks.later(delayMs, 'handle a message', () => deliver(message)) };
}

const FILES_LOGGED_BY_NAME = 10;

function logFiles(log: Log, events: DebtEvent[]): void {
  // Files come and go from `watching` all day.
  const changes = events.filter((event) => event.type === 'status-changed').filter(({ to }) => to && to !== 'watching');
  for (const [to, all] of groupBy(changes, (change) => change.to)) {
    if (all.length > FILES_LOGGED_BY_NAME) log.info(`${all.length} files became ${to}`, { project: all[0]?.project });
    else for (const { project, file } of all) log.info(`A file became ${to}`, { project, file });
  }
}

export function localBus(tasks: Background, log: Log, notify: (event: DebtEvent) => Promise<void>): Bus {
  const limited = pLimit(CONCURRENCY);
  return {
    async publish(events) {
      for (const event of events) {
        if (event.type === 'task-changed') tasks.later(0, 'update Slack', () => limited(() => notify(event)));
        else if (event.type === 'pull-status-changed')
          log.info(`A pull request became ${event.to ?? 'opted out'}`, {
            project: event.project,
            branch: event.branch,
          });
      }
      logFiles(log, events);
    },
  };
}
