import { type Capacity, type Need, obstacle } from '../../core/capacity/capacity.ts';
import { reservationFor } from '../../core/capacity/entries.ts';
import { type Backlog, queueOf, take, type Waiting, waitOf } from '../../core/capacity/queue.ts';
import { jobId, offer, reserve } from '../../core/task/job.ts';
import type { Project } from '../../protocol/settings.ts';
import { readBacklog, readSmallBacklog } from '../backlog.ts';
import { capacityIn, changeCapacity, enter, readCapacity } from '../capacity.ts';
import { momentOf, type Service } from '../context.ts';
import type { Row } from '../ledger.ts';
import { hint } from '../publish.ts';
import { saveTask } from '../save-task.ts';
import { isOverTotal, momentAmongProjects, tryAgainSoon } from '../total-budget.ts';

const ANY_NEED: Need[] = [
  { kind: 'card', followUp: false },
  { kind: 'slot', followUp: true },
];

/** Room that was taken in vain may have kept a racer from it, so the queue is gone through again. */
const PASSES = 3;

/**
 * Stores the task if it is new, takes its reservation, and only then names that on the task. A crash in between can only
 * waste room. `inVain` says that the queue was not as it had been read.
 */
async function grant(service: Service, project: Project, waiting: Waiting, before: Row<Capacity>) {
  const { task, need } = waiting;
  if (task.state.kind === 'forming') {
    const { work } = await saveTask(service, project, { id: task.id, create: task });
    if (work?.task.state.kind !== 'queued') return { row: before, inVain: true };
  }
  const moment = momentOf(service, project);
  const isSlot = need.kind === 'slot';
  const id = isSlot ? jobId(project.name, task.id, service.newId()) : `card-${service.newId()}`;
  const reservation = reservationFor(task, need.kind, moment.now, isSlot ? project.budget.perJobUsd : 0);
  const { row, refused } = await changeCapacity(service, before, (capacity) =>
    take(capacity, waiting, [id, reservation], moment),
  );
  if (refused) return { row, inVain: false };
  if (isSlot && (await isOverTotal(service, moment))) {
    await enter(service, project, { add: [], release: [{ id, costUsd: 0 }] });
    await tryAgainSoon(service, project);
    return { row, inVain: false, isOverTotal: true };
  }

  const slot = { id, reservedAt: moment.now, probe: row.value?.failing?.outage && true };
  const granted = await saveTask(service, project, { id: task.id }, (work, at) =>
    isSlot ? reserve(work, slot, at) : offer(work, id, at),
  );
  // A job that has already come and gone is settled by whoever ended it.
  const unused = granted.refused !== undefined && !granted.work?.task.pastJobs.some((past) => past.id === id);
  if (unused) await enter(service, project, { add: [], release: [{ id, costUsd: 0 }] });
  else if (isSlot) await hint(service, { type: 'spawn', job: id });
  return { row, inVain: unused || granted.work?.task.state.kind === 'queued' };
}

/** Hands out the cards and slots that are free, in turn. It reads the backlog only if there is one to hand out. */
async function handOut(service: Service, project: Project, read: () => Promise<Backlog | undefined>): Promise<void> {
  if (project.mode === 'watch') return;
  const needs = ANY_NEED.filter((need) => need.kind === 'slot' || project.mode === 'ask');
  for (let pass = 0, again = true; again && pass < PASSES; pass++) {
    let row = await service.ledger.capacity.get(project.name);
    const { elsewhereUsd } = await momentAmongProjects(service, project);
    const moment = () => ({ ...momentOf(service, project), elsewhereUsd });
    const hasRoom = () => {
      const capacity = capacityIn(row);
      return capacity && needs.some((need) => !obstacle(capacity, need, moment()));
    };
    if (!hasRoom()) return;

    const backlog = await read();
    if (!backlog) return hint(service, { type: 'schedule', project: project.name });
    again = false;
    for (const waiting of queueOf(backlog, moment())) {
      const capacity = capacityIn(row);
      if (!capacity || !hasRoom()) break;
      if (waitOf(waiting, capacity, moment())) continue;
      const outcome = await grant(service, project, waiting, row);
      if (outcome.isOverTotal) return;
      row = outcome.row;
      again ||= outcome.inVain;
    }
  }
}

export async function hasRoomFor(service: Service, project: Project, needs: Need[]): Promise<boolean> {
  const capacity = needs.length > 0 && (await readCapacity(service, project));
  if (!capacity) return false;
  const moment = await momentAmongProjects(service, project);
  return needs.some((need) => !obstacle(capacity, need, moment));
}

export const schedule = (service: Service, project: Project): Promise<void> =>
  handOut(service, project, () => readBacklog(service, project));

/** For a caller that someone may be waiting for: a large backlog is left to a message. */
export const moveQueue = (service: Service, project: Project): Promise<void> =>
  handOut(service, project, () => readSmallBacklog(service, project));
