import { isSame, type Moment } from '../../core/decision.ts';
import { isMoot, isWatched, withFixState, withoutMootFix } from '../../core/task/landing.ts';
import type { Work } from '../../core/task/members.ts';
import { type Effect, jobOf, type Task } from '../../core/task/task.ts';
import type { Project } from '../../protocol/settings.ts';
import { momentOf, type Service } from '../context.ts';
import { byKey } from '../ledger.ts';
import type { Fix, Forge } from '../ports.ts';
import type { Decide } from '../save-task.ts';
import { changeTask } from '../schedule/follow-up.ts';

const fixOf = ({ branch, change }: Task): Fix => ({ branch, heads: change?.heads ?? [], since: change?.since ?? 0 });

/** A running job has its branch to itself. */
export const needsSync = (work: Work, moment: Moment): boolean =>
  !jobOf(work.task) && (isWatched(work, moment) || isMoot(work.task) || work.task.outbox.length > 0);

/** Returns whether the effect is done with. */
async function carryOut(forge: Forge, project: Project, task: Task, effect: Effect): Promise<boolean> {
  switch (effect.type) {
    case 'put-back':
      return task.state.kind === 'ready' && task.goneAt === undefined && project.enabled && forge.putBack(fixOf(task));
    case 'comment':
      await forge.comment(fixOf(task), effect);
      return true;
    case 'set-draft':
      await forge.setDraft(fixOf(task), effect.draft);
      return true;
    case 'retire':
      await forge.retire(effect.fix, effect.reason);
      return true;
  }
}

/** Brings a task and its pull request in line with each other. Each step is recorded after it is done, and may repeat. */
export async function syncPullRequest(service: Service, project: Project, forge: Forge | undefined, start: Work) {
  if (!needsSync(start, momentOf(service, project))) return;
  let work = start;
  const update = async (decide: Decide) => {
    if (decide(work, momentOf(service, project)) === work.task) return;
    work = (await changeTask(service, project, { id: work.task.id }, decide)).work ?? work;
  };

  if (forge && isWatched(work, momentOf(service, project))) {
    const state = await forge.inspect(fixOf(start.task));
    await update((latest, moment) => withFixState(latest, start.task, state, moment));
  }
  if (isMoot(work.task)) {
    const newest = byKey(await service.ledger.newest(project.name).list());
    await update((latest, moment) => withoutMootFix(latest, newest, forge !== undefined, moment));
  }
  for (const effect of work.task.outbox) {
    const isOwed = !jobOf(work.task) && work.task.outbox.some((other) => isSame(other, effect));
    if (!isOwed || (forge && !(await carryOut(forge, project, work.task, effect)))) continue;
    await update(({ task }) => ({ ...task, outbox: task.outbox.filter((other) => !isSame(other, effect)) }));
  }
}
