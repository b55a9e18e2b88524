// Runs that are too large for a request. A check's are taken in one after the other, since files share a task only if
// they went red between the same two runs.
import type { Unfinished } from '../../core/evidence/records.ts';
import type { Project } from '../../protocol/settings.ts';
import type { Service } from '../context.ts';
import { valuesOf } from '../ledger.ts';
import { hint } from '../publish.ts';
import { passOn } from '../schedule/follow-up.ts';
import { moveQueue } from '../schedule/schedule.ts';
import { ingestPiece } from './ingest-run.ts';
import { expectMore, markerKey, markerOf, nameOf, queuedRuns, type RunName, stopExpecting } from './markers.ts';

/** A run whose piece has failed for this long lets the others go first. */
const PATIENCE_MS = 30 * 60_000;

type Queued = NonNullable<Unfinished['queued']>;

/** A worker has begun the piece, and may have died with a file half written. */
const wasTried = (queued: Queued | undefined): boolean => queued?.triedAt !== undefined;

const goOn = (service: Service, project: Project, check: string) =>
  hint(service, { type: 'ingest', project: project.name, check });

/** A run that is already in the queue keeps its place, and begins again. */
export async function enqueue(
  service: Service,
  project: Project,
  name: RunName,
  { cursor, isReplay = false, movesQueue = false }: Partial<Pick<Queued, 'cursor' | 'isReplay' | 'movesQueue'>> = {},
): Promise<void> {
  await service.ledger.unfinished(project.name).update(markerKey('queued', name), (marker) => ({
    ...markerOf(name, service.now()),
    queued: {
      at: marker?.queued?.at ?? service.now(),
      turn: service.newId(),
      cursor: marker ? undefined : cursor,
      isReplay: isReplay || marker?.queued?.isReplay === true || wasTried(marker?.queued),
      movesQueue: movesQueue || marker?.queued?.movesQueue === true,
    },
  }));
  await goOn(service, project, name.stream.check);
}

function inLine(markers: Unfinished[], now: number) {
  const isStuck = ({ triedAt = now }: Queued) => now - triedAt > PATIENCE_MS;
  return markers
    .flatMap((marker) => (marker.queued ? { marker, queued: marker.queued } : []))
    .sort((a, b) => Number(isStuck(a.queued)) - Number(isStuck(b.queued)) || a.queued.at - b.queued.at);
}

/** Takes in the next piece of the check's first run. Of workers that race, one asks for the piece after it. */
export async function ingestQueued(service: Service, project: Project, check: string): Promise<void> {
  const markers = service.ledger.unfinished(project.name);
  const [first] = inLine(await queuedRuns(service, project, check), service.now());
  if (!first || !project.enabled) return;
  const { queued } = first;
  const name = nameOf(project, first.marker);
  const inThisTurn = (change: (marker: Unfinished) => Unfinished | undefined) =>
    markers.update(markerKey('queued', name), (marker) =>
      marker?.queued?.turn === queued.turn ? change(marker) : marker,
    );

  if (!queued.triedAt) await inThisTurn((marker) => ({ ...marker, queued: { ...queued, triedAt: service.now() } }));
  if (!queued.cursor) await stopExpecting(service, name);
  const ingestion = { ...name, isReplay: queued.isReplay, isRetry: wasTried(queued), beforeWrite: async () => {} };
  const { saved, next, overdueAt } = await ingestPiece(service, project, ingestion, queued.cursor);
  if (overdueAt) await expectMore(service, name, overdueAt);
  const movesQueue = (await passOn(service, project, saved)).movesQueue || queued.movesQueue;
  if (!next && movesQueue) await moveQueue(service, project);

  const rest = { ...queued, turn: service.newId(), triedAt: undefined, cursor: next, movesQueue };
  const { changed } = await inThisTurn((marker) => next && { ...marker, queued: rest });
  // Also after the last piece: a run may have come meanwhile, and its message have gone to a worker that lost.
  if (changed) await goOn(service, project, check);
}

/** Queues the runs that a process left half done or whose shards never came, and wakes each check's queue. */
export async function resumeRuns(service: Service, project: Project): Promise<void> {
  const markers = service.ledger.unfinished(project.name);
  const rows = await markers.list();
  const now = service.now();
  for (const row of rows) {
    const marker = row.value;
    if (!marker || marker.queued || marker.dueAt > now) continue;
    await enqueue(service, project, nameOf(project, marker), { isReplay: true });
    const { keepUntil = 0 } = marker;
    const lastLook = keepUntil > now ? { ...marker, dueAt: keepUntil } : undefined;
    await markers.update(row, (latest) => (latest === marker ? lastLook : latest));
  }
  const waiting = valuesOf(rows).filter(({ queued }) => queued);
  for (const check of new Set(waiting.map((marker) => marker.check))) await goOn(service, project, check);
}
