// A person's pull request is a task whose change was there before any round.
import { FIX_BRANCH_PREFIX } from '../../protocol/fix-branch.ts';
import type { Project } from '../../protocol/settings.ts';
import { shortHash } from '../../util/text.ts';
import { isActive, isStopped } from '../debt/claim.ts';
import { isRefusal, type Moment, type Refusal } from '../decision.ts';
import { renewed } from './actions.ts';
import {
  type Change,
  moved,
  newChange,
  newTask,
  notOwing,
  owing,
  pullOf,
  type Task,
  withChange,
  withNote,
  withPull,
} from './task.ts';

/** A branch has one task, however often it is opted in. */
export const pullTaskId = (branch: string): string => shortHash(`pull ${branch}`);

export function whyNotLandable(branch: string, project: Project): Refusal | undefined {
  if (branch === project.defaultBranch) return { refused: `${branch} is the default branch.` };
  if (branch.startsWith(FIX_BRANCH_PREFIX)) return { refused: `${branch} is a fixer's own branch.` };
  if (project.mode === 'watch') return { refused: 'The project is in watch mode, so nothing is started.' };
  return project.runner ? undefined : { refused: 'The project has no runner.' };
}

export const pullTaskFor = (branch: string, now: number): Task =>
  newTask({
    id: pullTaskId(branch),
    subject: { kind: 'pull' },
    state: { kind: 'withdrawn', at: now },
    createdAt: now,
    branch,
  });

/** A request that the forge shows: a label, or a drop from the merge queue. */
export interface OptIn {
  how: 'label' | 'queue';
  /** The pull request's. */
  number: number;
  url: string;
  /** Missing for a fork's. */
  branch?: string;
  /** By the forge's clock. */
  at: number;
  by: string;
  /** Why this pull request cannot be opted in, whoever asks. */
  fault?: string;
}

/** Turning the setting on must not take up every pull request that the queue has ever dropped. */
const QUEUE_DROP_LASTS_MS = 86_400_000;

const isOptedIn = ({ state, goneAt }: Task): boolean =>
  goneAt === undefined && (isActive(state.kind) || isStopped(state.kind));

/** The drop that a stopped task has pushed nothing for, with the head that it was of. */
function unansweredDrop({ change, rounds }: Task): Change['drop'] {
  const last = rounds.at(-1);
  const head = last?.headAfter ?? last?.headBefore;
  if (change?.drop) return { ...change.drop, head: change.drop.head ?? head };
  return last?.rule && last.headBefore === head ? { failure: last.failure, head } : undefined;
}

function takenUp(task: Task, by: string, now: number): Task | Refusal {
  if (isActive(task.state.kind)) {
    return isOptedIn(task) ? task : { refused: 'Its fixer is still being cancelled. Try again in a moment.' };
  }
  if (isStopped(task.state.kind)) {
    // Its author may have pushed since. A pull request shows what is wrong with it now, but CI tells of a drop only once.
    const drop = task.change?.pullRequest ? undefined : unansweredDrop(task);
    const next = withChange(renewed(task), { drop, dropIds: [], head: undefined, blocked: undefined, since: 0 });
    return withNote(moved(next, { kind: drop ? 'queued' : 'ready', at: now }), now, 'Opted in again', by);
  }
  // An earlier use of the branch's name leaves its comment, its events, and what the day's spending is rebuilt from.
  const anew: Task = {
    ...pullTaskFor(task.branch, task.createdAt),
    revision: task.revision,
    pastJobs: task.pastJobs,
    outbox: notOwing(task, 'unlabel').outbox,
    ticket: `${task.id}-${now}`,
    state: { kind: 'ready', at: now },
    approval: { by, requested: false },
    change: newChange(0),
  };
  return withNote(withPull(anew, { labelledAt: pullOf(task)?.labelledAt }), now, 'Opted in', by);
}

/** Opting in is the approval. For a branch that was handed back, it is a retry. */
export function optedIn(task: Task, by: string, { now }: Moment): Task | Refusal {
  const next = takenUp(task, by, now);
  // A label that was taken off just before must not undo this.
  return isRefusal(next) || !pullOf(next)?.hasLabel ? next : withPull(next, { hasLabel: false });
}

/** Whether a request has yet to be acted on. The forge goes on showing it afterwards. */
export function isNews({ how, at, fault }: OptIn, task: Task | undefined, { project, now }: Moment): boolean {
  if (how === 'label') return at > (pullOf(task)?.labelledAt ?? 0);
  const isRecent = now - at < Math.min(QUEUE_DROP_LASTS_MS, project.timing.pruneAfter);
  return isRecent && !fault && (!task?.change || (!isActive(task.state.kind) && at > task.state.at));
}

export function optedInOnForge(task: Task, optIn: OptIn, moment: Moment): Task | Refusal {
  if (!isNews(optIn, task, moment)) return task;
  const taken = takenUp(task, optIn.by, moment.now);
  if (isRefusal(taken)) return taken;
  const next = withChange(taken, { pullRequest: optIn.url });
  if (optIn.how === 'label') return withPull(next, { labelledAt: optIn.at, hasLabel: true });
  // Nobody has asked for this one, so its budget is not renewed.
  return task.change?.pullRequest === optIn.url ? { ...next, spend: { ...task.spend, failedStarts: 0 } } : next;
}

/** A label that stayed on would say that the work goes on, so it is taken off. */
export function left(task: Task, because: string, now: number, by?: string): Task {
  if (!isOptedIn(task)) return task;
  const { labelledAt } = pullOf(task) ?? {};
  const out = withNote(withPull({ ...task, goneAt: now }, { leftBecause: because }), now, `Opted out: ${because}`, by);
  return labelledAt === undefined ? out : owing(out, { type: 'unlabel', labelledAt });
}

export const optedOut = (task: Task, by: string, { now }: Moment): Task | Refusal =>
  isOptedIn(task)
    ? left(task, 'someone ran `master-debt unland`', now, by)
    : { refused: `${task.branch} is not opted in.` };
