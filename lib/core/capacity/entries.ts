// The project's row follows its tasks: what each one reserves, and what each job cost.
import { type Moment, usd } from '../decision.ts';
import { causesOf, isLanding, type PastJob, type Task } from '../task/task.ts';
import { type Capacity, dayOf, type Reservation } from './capacity.ts';
import { failingAfter } from './outage.ts';

const DAYS_KEPT = 40;

export const reservationFor = (task: Task, kind: Reservation['kind'], at: number, amount = 0): Reservation => ({
  kind,
  task: task.id,
  at,
  usd: amount,
  causes: causesOf(task),
});

/** What a task's row says that it has reserved. */
export function reservationsOf(task: Task | undefined): Map<string, Reservation> {
  const all = new Map<string, Reservation>();
  if (!task) return all;
  const { state } = task;
  if (state.kind === 'fixing') all.set(state.job.id, reservationFor(task, 'slot', state.job.reservedAt, state.job.usd));
  if (state.kind === 'offered') all.set(state.card, reservationFor(task, 'card', state.at));
  if (task.subject.kind === 'debts' && isLanding(task) && task.goneAt === undefined) {
    all.set(`fix-${task.id}`, reservationFor(task, 'fix', state.at));
  }
  return all;
}

export interface Release {
  id: string;
  /** A slot is settled at this, against the day that reserved it. */
  costUsd: number;
  job?: PastJob;
}

export interface Entries {
  add: [id: string, reservation: Reservation][];
  release: Release[];
}

export function releaseOf(task: Task | undefined, id: string): Release {
  const job = task?.pastJobs.find((past) => past.id === id);
  return { id, costUsd: job?.costUsd ?? 0, job };
}

/** Frees and settles in one step, so a repeat finds no reservation and does nothing. */
export function entered(capacity: Capacity, { add, release }: Entries): Capacity {
  const added = add.filter(([id]) => !capacity.reservations[id]);
  if (added.length === 0 && release.every(({ id }) => !capacity.reservations[id])) return capacity;
  const reservations = { ...capacity.reservations, ...Object.fromEntries(added) };
  const spent = { ...capacity.spentByDay };
  let { failing } = capacity;
  for (const { id, costUsd, job } of release) {
    const held = reservations[id];
    if (held && costUsd > 0) spent[dayOf(held.at)] = usd((spent[dayOf(held.at)] ?? 0) + costUsd);
    if (held && job) failing = failingAfter(failing, held.task, job);
    delete reservations[id];
  }
  const spentByDay = Object.fromEntries(Object.entries(spent).sort().slice(-DAYS_KEPT));
  return { ...capacity, reservations, spentByDay, failing };
}

/** What a write to a task means here. Slots and cards are taken before the write, so only fixes are added. */
export function entriesFor(before: Task | undefined, after: Task | undefined): Entries {
  const [had, has] = [reservationsOf(before), reservationsOf(after)];
  return {
    add: [...has].filter(([id, { kind }]) => kind === 'fix' && !had.has(id)),
    release: [...had.keys()].filter((id) => !has.has(id)).map((id) => releaseOf(after, id)),
  };
}

/**
 * The entries that make the project's row agree with its tasks. Read that row first and the tasks after `now`: a
 * reservation that was old by then, and that no task names, can no longer be put to use.
 */
export function corrections(capacity: Capacity, tasks: Task[], { project, now }: Moment): Entries {
  const named = new Map(tasks.flatMap((task) => [...reservationsOf(task)]));
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const release = Object.entries(capacity.reservations).flatMap(([id, { kind, task, at }]) => {
    const entry = releaseOf(byId.get(task), id);
    const isOver = entry.job !== undefined || kind === 'fix' || now >= at + project.timing.orphanAfter;
    return !named.has(id) && isOver ? [entry] : [];
  });
  // A slot is never added after the fact: its job may have just been settled, and would be settled again.
  return { add: [...named].filter(([id, { kind }]) => kind !== 'slot' && !capacity.reservations[id]), release };
}

/** Capacity made from the tasks alone, for when the project's row cannot be read. */
export function rebuiltCapacity(tasks: Task[]): Capacity {
  const spentByDay: Capacity['spentByDay'] = {};
  for (const { reservedAt, costUsd } of tasks.flatMap((task) => task.pastJobs)) {
    spentByDay[dayOf(reservedAt)] = usd((spentByDay[dayOf(reservedAt)] ?? 0) + costUsd);
  }
  const reservations = Object.fromEntries(tasks.flatMap((task) => [...reservationsOf(task)]));
  return { paused: false, reservations, spentByDay };
}
