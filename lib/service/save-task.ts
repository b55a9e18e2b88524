import pMap from 'p-map';
import { entriesFor } from '../core/capacity/entries.ts';
import { needsAPerson } from '../core/debt/claim.ts';
import { isRefusal, isSame, type Moment, type Refusal } from '../core/decision.ts';
import { followed, orphaned, revised, type Work, workOf } from '../core/task/members.ts';
import { refreshTask } from '../core/task/refresh.ts';
import { filesOf, openChangeOf, type Task } from '../core/task/task.ts';
import type { Project } from '../protocol/settings.ts';
import { enter } from './capacity.ts';
import { momentOf, type Service, WRITES_AT_ONCE } from './context.ts';
import { byKey } from './ledger.ts';
import { hint, publish } from './publish.ts';
import { type SavedDebt, saveDebt } from './save-debt.ts';

/** Each step but the last writes the task. Only racers can make it take more, and each of them looks again itself. */
const MOST_STEPS = 6;

export type Decide = (work: Work, moment: Moment) => Task | Refusal;

export interface TaskTarget {
  id: string;
  /** Stored where there is no such task. */
  create?: Task;
  /** The keys of files that have a claim of the task, whether or not it still lists them. */
  claimants?: string[];
}

export interface SavedTask {
  /** What the decision was made on. */
  before?: Work;
  /** The task and its files as they were last seen. */
  work?: Work;
  refused?: string;
  /** The task or one of its files was written. */
  changed: boolean;
}

/** Does what a written task calls for: settles the project's row, then sends hints. */
async function runEffects(service: Service, project: Project, before: Task | undefined, task: Task): Promise<void> {
  await enter(service, project, entriesFor(before, task));
  const { state } = task;
  const isNewState = state.kind !== before?.state.kind;
  if (isNewState && needsAPerson(state.kind)) service.log.count('NeedsPerson');
  if (isNewState && state.kind === 'queued' && state.failedStart) {
    const delayMs = Math.max(0, state.failedStart.retryAt - service.now());
    await hint(service, { type: 'schedule', project: project.name }, delayMs);
  }
  const owesMore = task.outbox.some((effect) => !before?.outbox.some((old) => isSame(old, effect)));
  // Debt that goes may mean that its fix has landed.
  const hasGone = task.goneAt !== undefined && before?.goneAt === undefined;
  // A forge that has seen a branch once can tell later that it was merged or deleted.
  const isNewChange = task.change !== undefined && before?.change === undefined;
  if (owesMore || isNewChange || (hasGone && openChangeOf(task)))
    await hint(service, { type: 'sync', project: project.name, task: task.id });
  const isOptedOut = hasGone && task.subject.kind === 'pull';
  if (isOptedOut && state.kind === 'fixing') await hint(service, { type: 'check', job: state.job.id });
}

/**
 * Applies one decision to one task, and makes the task and its files agree. `changeTask` also moves the queue.
 *
 * Every write of the task is followed by a fresh look at its files, as every write of a file is followed by a call of
 * this. So of two processes that race, at least one sees what both have done.
 */
export async function saveTask(
  service: Service,
  project: Project,
  target: TaskTarget,
  decide?: Decide,
): Promise<SavedTask> {
  const { id, create } = target;
  const { ledger } = service;
  const keys = new Set(target.claimants);
  const written: SavedDebt[] = [];

  async function follow(task: Task | undefined): Promise<Work | undefined> {
    for (const key of task ? filesOf(task) : []) keys.add(key);
    const saved = await pMap(
      await ledger.debts(project.name).getMany([...keys]),
      (row) =>
        saveDebt(service, project, { row }, (debt, moment) =>
          task ? followed(debt, task, moment) : orphaned(debt, id, moment),
        ),
      { concurrency: WRITES_AT_ONCE },
    );
    written.push(...saved.filter(({ changed }) => changed));
    return task && workOf(task, byKey(saved.map(({ row }) => row)));
  }

  const outcome: SavedTask = { changed: false };
  if (create) outcome.changed = (await ledger.tasks(project.name).update(id, (task) => task ?? create)).changed;
  for (let step = 0; step < MOST_STEPS; step++) {
    const deciding = step === 0 ? decide : undefined;
    const { before, row, changed } = await ledger.tasks(project.name).update(id, async (stored) => {
      const work = await follow(stored);
      outcome.work = work;
      if (!stored || !work) return stored;
      const moment = momentOf(service, project);
      const current = { ...work, task: refreshTask(work, moment) };
      if (!deciding) return revised(stored, current.task);
      const decided = deciding(current, moment);
      outcome.before = current;
      outcome.refused = isRefusal(decided) ? decided.refused : undefined;
      return revised(stored, isRefusal(decided) ? current.task : decided);
    });
    if (deciding && !before) outcome.refused = 'It is over.';
    if (!changed || !row.value) break;
    outcome.changed = true;
    await runEffects(service, project, before, row.value);
  }

  outcome.changed ||= written.length > 0;
  if (outcome.changed) await publish(service, project, written, [id]);
  return outcome;
}
