import { EventBridgeClient, PutEventsCommand } from '@aws-sdk/client-eventbridge';
import pMap from 'p-map';
import type { Bus, DebtEvent } from '../../service/ports.ts';
import { chunksOf } from '../../util/lists.ts';
import { CLIENT_OPTIONS } from './client-options.ts';
import { EVENT_SOURCE } from './deployment.ts';

const MAX_ENTRIES = 10;

export function eventBridgeBus(name: string, client = new EventBridgeClient(CLIENT_OPTIONS)): Bus {
  /** A refused entry comes back inside a 200, which the SDK neither throws nor retries. */
  async function put(events: DebtEvent[], retries = 1): Promise<void> {
    const Entries = events.map((event) => ({
      EventBusName: name,
      Source: EVENT_SOURCE,
      DetailType: event.type,
      Detail: JSON.stringify(event),
    }));
    const answer = await client.send(new PutEventsCommand({ Entries }));
    const refused = events.filter((_, index) => !answer.Entries?.[index]?.EventId);
    if (refused.length === 0) return;
    if (retries > 0) return put(refused, retries - 1);
    const cause = answer.Entries?.find((entry) => entry.ErrorCode);
    throw new Error(`EventBridge refused ${refused.length} events: ${cause?.ErrorCode}: ${cause?.ErrorMessage}`);
  }

  return {
    async publish(events) {
      await pMap(chunksOf(events, MAX_ENTRIES), (chunk) => put(chunk), { concurrency: 8 });
    },
  };
}
