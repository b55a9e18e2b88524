import pMap from 'p-map';
import { claimsOf } from '../../core/debt/debt.ts';
import type { Project } from '../../protocol/settings.ts';
import { groupBy } from '../../util/lists.ts';
import type { Service } from '../context.ts';
import { publish } from '../publish.ts';
import type { SavedDebt } from '../save-debt.ts';
import { type Decide, type SavedTask, saveTask, type TaskTarget } from '../save-task.ts';
import { moveQueue } from './schedule.ts';

const TASKS_AT_ONCE = 4;

/** Whether a write may have freed something, or made something wait. A job that merely goes on does neither. */
const movesQueue = ({ changed, before, work }: SavedTask): boolean =>
  changed && (work?.task.state.kind !== 'fixing' || work.members.length < (before?.members.length ?? 0));

/** One decision on one task, with all that follows from it. */
export async function changeTask(service: Service, project: Project, target: TaskTarget, decide: Decide) {
  const saved = await saveTask(service, project, target, decide);
  if (movesQueue(saved)) await moveQueue(service, project);
  return saved;
}

interface Aftermath {
  movesQueue: boolean;
  /** A task or the queue may change the files again. */
  movedFiles: boolean;
}

/** Tells the bus and the files' tasks of what was written. */
export async function passOn(service: Service, project: Project, saved: SavedDebt[]): Promise<Aftermath> {
  const written = saved.filter(({ changed }) => changed);
  if (written.length === 0) return { movesQueue: false, movedFiles: false };
  const claims = written.flatMap(({ before, row: { key, value } }) => {
    const debt = value ?? before;
    return debt ? claimsOf(debt).map(({ task }) => ({ task, key })) : [];
  });
  const byTask = groupBy(claims, ({ task }) => task);
  await publish(service, project, written, [...byTask.keys()]);

  const tasks = await pMap(
    byTask,
    ([id, own]) => saveTask(service, project, { id, claimants: own.map(({ key }) => key) }),
    { concurrency: TASKS_AT_ONCE },
  );
  // A file that had a task may have been what others waited for.
  const mayMove = written.some(
    ({ row, changes }) => row.value?.status === 'queued' || (changes.length > 0 && byTask.size > 0),
  );
  return { movesQueue: mayMove || tasks.some(movesQueue), movedFiles: mayMove || tasks.some(({ changed }) => changed) };
}

/** All that follows from writing some files. */
export async function followUp(service: Service, project: Project, saved: SavedDebt[]): Promise<void> {
  if ((await passOn(service, project, saved)).movesQueue) await moveQueue(service, project);
}
