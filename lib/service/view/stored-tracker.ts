import type { Project } from '../../protocol/settings.ts';
import { iso } from '../../util/text.ts';
import { readCapacity } from '../capacity.ts';
import type { Service, WithTrackers } from '../context.ts';
import { pagesOf, type Rows, valuesOf } from '../ledger.ts';
import { overview } from './overview.ts';

async function* listAsJson<T>(rows: Rows<T>): AsyncGenerator<string> {
  let separator = '';
  yield '[';
  for await (const page of pagesOf(rows)) {
    const items = JSON.stringify(valuesOf(page)).slice(1, -1);
    if (!items) continue;
    yield separator + items;
    separator = ',';
  }
  yield ']';
}

/** The export of the ledger, a page at a time, as it can be larger than a function's memory. */
async function* claimsAsJson(service: Service, project: Project): AsyncGenerator<string> {
  const capacity = await readCapacity(service, project);
  const head = JSON.stringify({ v: 2, project: project.name, exportedAt: iso(service.now()), capacity });
  yield `${head.slice(0, -1)},"debts":`;
  yield* listAsJson(service.ledger.debts(project.name));
  yield ',"tasks":';
  yield* listAsJson(service.ledger.tasks(project.name));
  yield '}';
}

/** Stores copies for other programs. The API does not read them. */
export const rebuildTracker = async (service: Service & WithTrackers, project: Project): Promise<void> =>
  service.trackers.save(await overview(service, project), claimsAsJson(service, project));
