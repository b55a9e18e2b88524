// Rows that let the reconcile pass finish what a process did not.
import type { Unfinished } from '../../core/evidence/records.ts';
import type { Project } from '../../protocol/settings.ts';
import { shortHash } from '../../util/text.ts';
import type { Service } from '../context.ts';
import { pagesOf, type Stream, type Update, valuesOf } from '../ledger.ts';

/** One check's parts of one run. */
export interface RunName {
  stream: Stream;
  run: string;
}

export const markerOf = ({ stream: { check, onBranch }, run }: RunName, dueAt: number): Unfinished => ({
  check,
  run,
  onBranch,
  dueAt,
});

export const nameOf = (project: Project, { check, onBranch, run }: Unfinished): RunName => ({
  stream: { project: project.name, check, onBranch },
  run,
});

export const markerKey = (purpose: 'expected' | 'queued', { stream, run }: RunName): string =>
  `${purpose}-${shortHash(JSON.stringify([stream.check, stream.onBranch, run]))}`;

/** A check's runs in the queue. Their keys sort after those of the other markers, of which there can be many. */
export async function queuedRuns({ ledger }: Service, project: Project, check: string): Promise<Unfinished[]> {
  const markers: Unfinished[] = [];
  for await (const rows of pagesOf(ledger.unfinished(project.name), 'queued')) markers.push(...valuesOf(rows));
  return markers.filter((marker) => marker.queued && marker.check === check);
}

/** Has the run judged at `dueAt` by what has come, unless it is judged before. */
export const expectMore = ({ ledger }: Service, name: RunName, dueAt: number) =>
  ledger.unfinished(name.stream.project).update(markerKey('expected', name), (own) => own ?? markerOf(name, dueAt));

/** Call it before reading the run, and then `expectMore` if need be: a part that comes later makes a marker of its own. */
export const stopExpecting = ({ ledger }: Service, name: RunName, beforeWrite?: () => Promise<unknown>) =>
  ledger.unfinished(name.stream.project).update(markerKey('expected', name), async (own) => {
    if (own) await beforeWrite?.();
    return undefined;
  });

/** Runs `work` under a marker, which is only written if `work` writes, and stays if it throws. */
export async function underMarker<T>(
  service: Service,
  project: Project,
  name: RunName,
  work: (beforeWrite: () => Promise<unknown>) => Promise<T>,
): Promise<T> {
  const markers = service.ledger.unfinished(project.name);
  const marker = () => ({ ...markerOf(name, service.now()), keepUntil: service.now() + project.timing.orphanAfter });
  let marking: Promise<Update<Unfinished>> | undefined;
  const result = await work(() => (marking ??= markers.update({ key: service.newId() }, marker)));
  if (marking) await markers.update((await marking).row, () => undefined);
  return result;
}
