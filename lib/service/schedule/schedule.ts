import { type Capacity, holdFor, type Need, obstacle } from '../../core/capacity/capacity.ts';
import type { DebtFile } from '../../core/debt/file.ts';
import { jobId, reserve } from '../../core/task/job.ts';
import {
  type CommonCauses,
  commonCauses,
  longestWaitingFirst,
  needOf,
  offer,
  take,
  waitOf,
} from '../../core/task/queue.ts';
import type { Project } from '../../protocol/settings.ts';
import { capacityIn, changeCapacity, enter } from '../capacity.ts';
import { momentOf, type Service } from '../context.ts';
import { type Row, valuesOf } from '../ledger.ts';
import { hint } from '../publish.ts';
import { runEffects } from '../run-effects.ts';
import { type Commit, type Decide, saveDecision, type Target } from '../save-decision.ts';

const ANY_NEED: Need[] = [
  { kind: 'card', followUp: false },
  { kind: 'slot', followUp: true },
];

/** A hold that was taken in vain may have kept a racer from it, so the queue is gone through again. */
const PASSES = 3;

/** Takes the hold first and names it on the file second, so that a crash between the two can only waste room. */
async function grant(
  service: Service,
  project: Project,
  file: DebtFile,
  row: Row<DebtFile>,
  books: Row<Capacity>,
  common: CommonCauses,
) {
  const moment = momentOf(service, project);
  const need = needOf(file, moment);
  if (!need) return { books };
  const isSlot = need.kind === 'slot';
  const id = isSlot ? jobId(project.name, file.file, service.newId()) : `card-${service.newId()}`;
  const hold = holdFor(file, need.kind, moment.now, isSlot ? project.budget.perJobUsd : 0);
  const taken = await changeCapacity(service, books, (current) =>
    take(current, [id, hold], (latest) => waitOf(file, need, latest, common, moment)),
  );
  if (taken.refused) return { books: taken.row };

  const granted = await saveDecision(service, project, { row }, (current, at) =>
    isSlot ? reserve(current, id, moment.now, at) : offer(current, id, at),
  );
  // A job that has already come and gone is settled by whoever ended it.
  const unused = granted.refused && !granted.row.value?.pastJobs.some((past) => past.id === id);
  if (unused) await enter(service, project, { add: [], release: [[id, 0]] });
  else if (isSlot) await hint(service, { type: 'spawn', job: id });
  const freed = await runEffects(service, project, [granted]);
  return { books: taken.row, again: Boolean(unused) || freed };
}

/** Hands out the cards and slots that are free, longest waiting first. It reads the files only if `needs` can be met. */
export async function schedule(service: Service, project: Project, needs = ANY_NEED): Promise<void> {
  for (let pass = 0, again = true; again && pass < PASSES; pass++) {
    let books = await service.ledger.books.get(project.name);
    const hasRoom = (wanted: Need[]) => {
      const current = capacityIn(books);
      const asked = wanted.filter((need) => need.kind === 'slot' || project.mode === 'ask');
      return (
        current &&
        project.mode !== 'watch' &&
        asked.some((need) => !obstacle(current, need, momentOf(service, project)))
      );
    };
    if (!hasRoom(pass === 0 ? needs : ANY_NEED)) return;

    const rows = await service.ledger.files(project.name).list();
    const common = commonCauses(valuesOf(rows));
    const queued = rows.flatMap((row) => (row.value?.status === 'queued' ? [{ row, file: row.value }] : []));
    again = false;
    for (const { row, file } of queued.sort((a, b) => longestWaitingFirst(a.file, b.file))) {
      if (!hasRoom(ANY_NEED)) break;
      const outcome = await grant(service, project, file, row, books, common);
      books = outcome.books;
      again ||= outcome.again === true;
    }
  }
}

/** What a write may have made possible: the file itself can move, or others that waited for it. */
function needsAfter(service: Service, project: Project, { before, row: { value } }: Commit): Need[] {
  if (before?.status === 'queued' && before.claim?.approved && value?.status !== 'queued') return ANY_NEED;
  if (before?.status === 'ready' && value?.status !== 'ready') return ANY_NEED;
  const need = value && needOf(value, momentOf(service, project));
  return need ? [need] : [];
}

/** Carries out what was written, and refills at once whatever it freed. */
export async function followUp(service: Service, project: Project, commits: Commit[]): Promise<void> {
  const freed = await runEffects(service, project, commits);
  const written = commits.filter((commit) => commit.changed);
  const needs = freed ? ANY_NEED : written.flatMap((commit) => needsAfter(service, project, commit));
  if (needs.length > 0) await schedule(service, project, needs);
}

/** One decision on one file, with all that follows from it. */
export async function change(service: Service, project: Project, target: Target, decide: Decide): Promise<Commit> {
  const committed = await saveDecision(service, project, target, decide);
  await followUp(service, project, [committed]);
  return committed;
}
