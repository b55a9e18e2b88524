import { fileKey } from '../../core/debt/debt.ts';
import { redChecksOf } from '../../core/debt/scope.ts';
import { isSame, type Moment } from '../../core/decision.ts';
import { blockOf, unblocked } from '../../core/task/blocked.ts';
import { isWatched, withFixState } from '../../core/task/landing.ts';
import type { Work } from '../../core/task/members.ts';
import { isObsolete, withoutObsoleteFix } from '../../core/task/obsolete.ts';
import { type Effect, jobOf, pullOf, type Task, withPull } from '../../core/task/task.ts';
import { pullSummaryOf } from '../../core/view/pull-summary.ts';
import type { Project } from '../../protocol/settings.ts';
import { iso, shortHash } from '../../util/text.ts';
import { momentOf, type Service } from '../context.ts';
import { byKey, valuesOf } from '../ledger.ts';
import type { Fix, Forge, PullRequests } from '../ports.ts';
import { tellBus } from '../publish.ts';
import type { Decide } from '../save-task.ts';
import { changeTask } from '../schedule/follow-up.ts';

const fixOf = (task: Task, project: Project): Fix => ({
  branch: task.branch,
  heads: task.change?.heads ?? [],
  since: task.change?.since ?? 0,
  head: task.change?.head,
  ignoresDrops: task.state.kind !== 'ready',
  needsReview: pullOf(task) && !project.landModelCommits,
});

const digestOf = (task: Task, project: Project): string => shortHash(JSON.stringify(pullSummaryOf(task, project)));

/** A running job has its branch to itself, except that a person may opt their own out at any time. */
export function needsSync(work: Work, moment: Moment): boolean {
  const { task } = work;
  const pull = pullOf(task);
  if (!pull && jobOf(task)) return false;
  const isSummaryBehind = pull?.shown !== undefined && pull.shown !== digestOf(task, moment.project);
  return isWatched(work, moment) || isObsolete(task) || task.outbox.length > 0 || isSummaryBehind;
}

/** One task as it was last seen, while it is brought in line. */
class Sync {
  readonly service: Service;
  readonly project: Project;
  work: Work;

  constructor(service: Service, project: Project, work: Work) {
    this.service = service;
    this.project = project;
    this.work = work;
  }

  get fix(): Fix {
    return fixOf(this.work.task, this.project);
  }

  async update(decide: Decide): Promise<void> {
    const { service, project, work } = this;
    if (decide(work, momentOf(service, project)) === work.task) return;
    this.work = (await changeTask(service, project, { id: work.task.id }, decide)).work ?? work;
  }

  strikeOff(done: Effect[]): Promise<void> {
    const isOwed = (effect: Effect) => !done.some((other) => isSame(other, effect));
    return this.update(({ task }) => ({ ...task, outbox: task.outbox.filter(isOwed) }));
  }
}

/** What the bus does not take stays in the outbox, for the next pass. */
async function publishEvents(sync: Sync): Promise<void> {
  const { service, project } = sync;
  const { outbox, branch, change } = sync.work.task;
  const owed = outbox.filter((effect) => effect.type === 'event');
  if (owed.length === 0) return;
  const about = {
    type: 'pull-status-changed',
    project: project.name,
    branch,
    pullRequest: change?.pullRequest,
  } as const;
  const events = owed.map(({ id, from, to, at }) => ({ ...about, id, from, to, at: iso(at) }));
  if (await tellBus(service, project, events)) await sync.strikeOff(owed);
}

async function endBlock(sync: Sync, base: string | undefined): Promise<void> {
  const block = blockOf(sync.work.task);
  if (!block) return;
  const debts = valuesOf(await sync.service.ledger.debts(sync.project.name).getMany(block.files.map(fileKey)));
  const isStillDebt = debts.some((debt) => redChecksOf(debt).length > 0);
  await sync.update(({ task }, moment) => unblocked(task, { base, isStillDebt }, moment));
}

/** Returns whether the effect is done with. */
async function carryOut(forge: Forge, { project, work: { task }, fix }: Sync, effect: Effect): Promise<boolean> {
  switch (effect.type) {
    case 'put-back':
      return task.state.kind === 'ready' && task.goneAt === undefined && project.enabled && forge.putBack(fix);
    case 'comment':
      await forge.comment(fix, effect);
      break;
    case 'set-draft':
      await forge.setDraft(fix, effect.draft);
      break;
    case 'unlabel':
      await forge.pullRequests?.unlabel(fix, effect.labelledAt);
      break;
    case 'retire':
      await forge.retire(effect.fix, effect.reason);
  }
  return true;
}

/** It goes by state, not by events, so a lost message loses nothing. */
async function updateSummary(sync: Sync, pullRequests: PullRequests): Promise<void> {
  const { project, work, fix } = sync;
  const [before, digest] = [pullOf(work.task)?.shown, digestOf(work.task, project)];
  if (before === digest || !(await pullRequests.summarise(fix, pullSummaryOf(work.task, project)))) return;
  // Where another process has written something else meanwhile, there is no telling which came last.
  await sync.update(({ task }) =>
    withPull(task, { shown: [before, digest].includes(pullOf(task)?.shown) ? digest : '' }),
  );
}

/** Brings a task and its pull request in line with each other. Each step is recorded after it is done, and may repeat. */
export async function syncPullRequest(service: Service, project: Project, forge: Forge | undefined, start: Work) {
  if (!needsSync(start, momentOf(service, project))) return;
  const sync = new Sync(service, project, start);
  await publishEvents(sync);

  const state = isWatched(start, momentOf(service, project))
    ? await forge?.inspect(fixOf(start.task, project))
    : undefined;
  if (state) await sync.update((latest, moment) => withFixState(latest, start.task, state, moment));
  await endBlock(sync, state?.state === 'open' ? state.base : undefined);
  if (isObsolete(sync.work.task)) {
    const newest = byKey(await service.ledger.newest(project.name).list());
    await sync.update((latest, moment) => withoutObsoleteFix(latest, newest, forge !== undefined, moment));
  }
  for (const effect of sync.work.task.outbox.filter(({ type }) => type !== 'event')) {
    const { task } = sync.work;
    const isOwed = !jobOf(task) && task.outbox.some((other) => isSame(other, effect));
    if (isOwed && (!forge || (await carryOut(forge, sync, effect)))) await sync.strikeOff([effect]);
  }
  if (pullOf(start.task) && forge?.pullRequests) await updateSummary(sync, forge.pullRequests);
}
