// One cause, one fix: which files become one task.
import { FIX_BRANCH_PREFIX } from '../../protocol/fix-branch.ts';
import { MAX_FILES_IN_A_TASK } from '../../protocol/requests.ts';
import { groupBy } from '../../util/lists.ts';
import { shortHash } from '../../util/text.ts';
import { type Debt, fileKey } from '../debt/debt.ts';
import { type RedCheck, redChecksOf, unblockedChecks, unclaimedChecks } from '../debt/scope.ts';
import { isOpen } from '../debt/status.ts';
import type { Moment } from '../decision.ts';
import { FILES_IN_A_COMMON_CAUSE } from '../evidence/cause.ts';
import { exceeds } from './refresh.ts';
import { filesOf, newTask, type Task } from './task.ts';

export const CAUSES_KEPT = 8;

export const causesIn = (reds: RedCheck[]): string[] => [
  ...new Set([...reds.flatMap(({ onset }) => onset?.id ?? []), ...reds.flatMap(({ causes }) => causes)]),
];

/** Finds the causes that tie files together: going red between the same two runs, or a message that enough share. */
export class CommonCauses {
  readonly found = new Set<string>();
  readonly #filesByMessage = new Map<string, number>();

  add(debts: Iterable<Debt>): this {
    for (const debt of debts) {
      const reds = isOpen(debt) ? redChecksOf(debt) : [];
      for (const { onset } of reds) if (onset) this.found.add(onset.id);
      for (const cause of new Set(reds.flatMap(({ causes }) => causes))) {
        const files = (this.#filesByMessage.get(cause) ?? 0) + 1;
        this.#filesByMessage.set(cause, files);
        if (files >= FILES_IN_A_COMMON_CAUSE) this.found.add(cause);
      }
    }
    return this;
  }
}

/** Whether `other` waits for a task too, and may have the same cause. */
export function waitsWith(debt: Debt, other: Debt): boolean {
  if (other.status !== 'queued' || other.task) return false;
  const causes = causesIn(unblockedChecks(debt));
  return causesIn(unblockedChecks(other)).some((cause) => causes.includes(cause));
}

export const longestWaitingFirst = (a: Debt, b: Debt): number =>
  a.since - b.since || Number(a.path > b.path) - Number(a.path < b.path);

export function branchFor(path: string, id: string): string {
  const name = path.replace(/^.*\//, '').replace(/[^A-Za-z0-9]+/g, '-');
  return FIX_BRANCH_PREFIX + `${name.slice(0, 40)}-${id.slice(0, 8)}`.replace(/^-+/, '').replace(/--/g, '-');
}

const hasNoBudget = ({ spentUsd, renewsBudget }: Debt, { project: { budget } }: Moment): boolean =>
  exceeds(renewsBudget ? 0 : spentUsd, budget.perJobUsd, budget.perFileUsd);

/**
 * A new task's id follows from its first file, so racers make the same task. A task that lets a file go may leave no
 * trace on it, so the ids of such tasks are passed over.
 */
function idFor({ path, since, task, history }: Debt, tasks: Map<string, Task>, { project }: Moment): string {
  const hasLetGo = (earlier: Task | undefined) => earlier && !filesOf(earlier).includes(fileKey(path));
  let id = shortHash(JSON.stringify([project.name, path, since, task, history.at(-1)]));
  while (hasLetGo(tasks.get(id))) id = shortHash(id);
  return id;
}

/** A task that has yet to claim its files. `tasks` are those that are stored. */
export function taskFor(first: Debt, others: Debt[], tasks: Map<string, Task>, moment: Moment): Task {
  const id = idFor(first, tasks, moment);
  const debts = [first, ...others];
  // Files whose budgets are used up say nothing of their cause, so no other file is to wait for them.
  const causes = hasNoBudget(first, moment) ? [] : causesIn(unblockedChecks(first)).slice(0, CAUSES_KEPT);
  const task = newTask({
    id,
    subject: { kind: 'debts', files: debts.map(({ path }) => fileKey(path)), causes },
    state: { kind: 'forming', at: Math.max(moment.now, ...debts.map(({ since }) => since)) },
    createdAt: first.since,
    branch: branchFor(first.path, id),
  });
  return first.note ? { ...task, retry: { count: 0, note: first.note } } : task;
}

/**
 * The tasks that the unclaimed debt would make now. None is stored until it can have a card or a slot, so files that
 * are confirmed meanwhile still join it, and a backlog costs no rows.
 */
export function plannedTasks(debts: Debt[], common: Set<string>, tasks: Map<string, Task>, moment: Moment): Task[] {
  const waiting = debts
    .filter((debt) => debt.status === 'queued' && unclaimedChecks(debt, moment).length > 0)
    .sort(longestWaitingFirst);
  const tiesOf = (debt: Debt) =>
    causesIn(unblockedChecks(debt))
      .filter((cause) => common.has(cause))
      .map((cause) => `${cause} ${hasNoBudget(debt, moment)}`);
  const ties = waiting.flatMap((debt) => tiesOf(debt).map((tie) => ({ tie, debt })));
  const unplaced = new Map([...groupBy(ties, ({ tie }) => tie)].map(([tie, list]) => [tie, list.reverse()]));

  const placed = new Set<Debt>();
  return waiting.flatMap((first) => {
    if (placed.has(first)) return [];
    placed.add(first);
    const others: Debt[] = [];
    for (const list of tiesOf(first).map((tie) => unplaced.get(tie) ?? [])) {
      while (others.length < MAX_FILES_IN_A_TASK - 1) {
        const debt = list.pop()?.debt;
        if (!debt) break;
        if (!placed.has(debt)) others.push(debt);
        placed.add(debt);
      }
    }
    return [taskFor(first, others, tasks, moment)];
  });
}
