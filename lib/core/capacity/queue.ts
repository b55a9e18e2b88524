import { claimOf, type Debt } from '../debt/debt.ts';
import type { Moment, Refusal } from '../decision.ts';
import { CommonCauses, plannedTasks } from '../task/grouping.ts';
import { needOf, needsApproval } from '../task/job.ts';
import { inForce, isWanted, workOf } from '../task/members.ts';
import { causesOf, filesOf, jobOf, type Task } from '../task/task.ts';
import { type Capacity, type Need, obstacle, type Reservation } from './capacity.ts';
import { entered } from './entries.ts';
import { inTurn, takingTurns } from './turns.ts';

/** Tasks and debts, by key. For a whole project, see `Shortlist`. */
export interface Backlog {
  debts: Map<string, Debt>;
  tasks: Map<string, Task>;
  /** Where `debts` are not all of the files, the causes that are common among all. */
  common?: Set<string>;
}

/** A task that waits for a card or a slot. While it is `forming`, it may not be stored yet. */
export interface Waiting {
  task: Task;
  need: Need;
  /** The causes for which it leaves the work to any other task that has them. */
  shared: string[];
  /** A file of the task that it waits for. */
  behind?: string;
}

/** A task that a person has asked for, or that has begun, is the one that others wait for. */
const goesFirst = (task: Task): boolean => task.approval !== undefined || task.pastJobs.length > 0;

/** The tasks that wait, in their order. */
export function queueOf(backlog: Backlog, moment: Moment): Waiting[] {
  const { project } = moment;
  const { debts, tasks, common = new CommonCauses().add(debts.values()).found } = backlog;
  const sharedBy = (task: Task) => causesOf(task).filter((cause) => common.has(cause));
  const leaders = new Map<string, { task: Task; file: string }>();
  const lead = (task: Task, file: string | undefined) => {
    for (const cause of sharedBy(task)) if (file && !leaders.has(cause)) leaders.set(cause, { task, file });
  };

  const queue: Waiting[] = [];
  const enqueue = (task: Task, kind: Need['kind']) =>
    queue.push({
      task,
      need: { kind, followUp: task.change !== undefined },
      shared: goesFirst(task) ? [] : sharedBy(task),
    });
  const needOfNew = (task: Task) => (needsApproval(task, moment) ? 'card' : 'slot');
  const taken = new Set<string>();
  for (const task of tasks.values()) {
    const work = workOf(task, debts);
    const { kind } = task.state;
    const need = kind === 'forming' ? needOfNew(task) : needOf(work, moment);
    if (need) enqueue(task, need);
    // A file whose own row was lost is still its fixer's.
    if (kind === 'forming' || jobOf(task)) for (const key of filesOf(task)) if (!debts.get(key)?.task) taken.add(key);
    const isUnderWay = (!need || goesFirst(task)) && kind !== 'nothing-to-fix' && kind !== 'abandoned';
    if (isUnderWay && isWanted(work, project)) lead(task, inForce(work, project)[0]?.debt.path);
  }
  const free = [...debts].flatMap(([key, debt]) => (taken.has(key) ? [] : [debt]));
  for (const task of plannedTasks(free, common, tasks, moment)) if (!tasks.has(task.id)) enqueue(task, needOfNew(task));

  const byAge = queue.sort(inTurn).map((waiting) => {
    const { task, shared } = waiting;
    const first = debts.get(filesOf(task)[0] ?? '');
    // New debt in a file that was handed back does not wait for that.
    const leader = shared
      .map((cause) => leaders.get(cause))
      .find((other) => other && other.task !== task && !(first && claimOf(first, other.task.id)));
    if (!leader) lead(task, first?.path);
    return { ...waiting, behind: leader?.file };
  });
  return takingTurns(byAge, [...tasks.values()]);
}

/** Why a task could not go even if the project had room. */
function ownWaitOf({ task, need, shared, behind }: Waiting, capacity: Capacity, { project }: Moment) {
  const all = Object.values(capacity.reservations);
  if (behind || all.some((other) => other.task !== task.id && other.causes.some((cause) => shared.includes(cause)))) {
    return `Waiting for the work on ${behind ?? 'another file'}, which seems to have the same cause: one cause gets one fix. If it has another, \`start\` lets this go first.`;
  }
  if (all.some((own) => own.task === task.id && own.kind === need.kind)) return `Its ${need.kind} is changing hands.`;
  const hasNoBudget = task.subject.kind === 'pull' && project.budget.perPullRequestUsd === 0;
  return hasNoBudget ? 'The budget allows no job: perPullRequestUsd is 0.' : undefined;
}

/** Why a task cannot have what it needs just now. */
export const waitOf = (waiting: Waiting, capacity: Capacity, moment: Moment): string | undefined =>
  ownWaitOf(waiting, capacity, moment) ?? obstacle(capacity, waiting.need, moment);

/** The kinds of room that would let some task go. */
export function needsOf(backlog: Backlog, capacity: Capacity, moment: Moment): Need[] {
  const ready = queueOf(backlog, moment).filter((waiting) => !ownWaitOf(waiting, capacity, moment));
  return [...new Map(ready.map(({ need }) => [`${need.kind} ${need.followUp}`, need])).values()];
}

export function take(
  capacity: Capacity,
  waiting: Waiting,
  entry: [string, Reservation],
  moment: Moment,
): Capacity | Refusal {
  if (capacity.reservations[entry[0]]) return capacity;
  const refused = waitOf(waiting, capacity, moment);
  return refused ? { refused } : entered(capacity, { add: [entry], release: [] });
}
