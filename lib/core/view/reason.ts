import type { Status } from '../../protocol/answers.ts';
import { dollars, iso, plural, utc } from '../../util/text.ts';
import { type Capacity, obstacle, UNREADABLE_CAPACITY } from '../capacity/capacity.ts';
import { outageText } from '../capacity/outage.ts';
import { type Backlog, queueOf, type Waiting, waitOf } from '../capacity/queue.ts';
import type { Claim } from '../debt/claim.ts';
import { type Debt, fileKey } from '../debt/debt.ts';
import { flakesOf } from '../debt/flakes.ts';
import { mostSeen } from '../debt/scope.ts';
import type { Moment } from '../decision.ts';
import { hasOutlived } from '../task/actions.ts';
import { blockedText } from '../task/blocked.ts';
import { wasPutBack } from '../task/drops.ts';
import { needsApproval } from '../task/job.ts';
import { filesOf, jobOf, type Task } from '../task/task.ts';

export interface Surroundings extends Moment {
  /** Undefined where the row cannot be read. */
  capacity: Capacity | undefined;
  tasks: Map<string, Task>;
  waiting: {
    /** The queue, by the id of each task. */
    byTask: Map<string, Waiting>;
    /** By the key of each file of a task that is still forming. */
    byFile: Map<string, Waiting>;
    /** The keys of the files that a fixer is at work on. */
    beingFixed: Set<string>;
  };
}

export const NO_QUEUE: Surroundings['waiting'] = { byTask: new Map(), byFile: new Map(), beingFixed: new Set() };

export function surroundingsOf(backlog: Backlog, capacity: Capacity | undefined, moment: Moment): Surroundings {
  const queue = queueOf(backlog, moment);
  const forming = queue.filter(({ task }) => task.state.kind === 'forming');
  const waiting = {
    byTask: new Map(queue.map((entry) => [entry.task.id, entry])),
    byFile: new Map(forming.flatMap((entry) => filesOf(entry.task).map((key) => [key, entry]))),
    beingFixed: new Set([...backlog.tasks.values()].filter(jobOf).flatMap(filesOf)),
  };
  return { ...moment, capacity, tasks: backlog.tasks, waiting };
}

/** For work whose place is not known, as it is far back in the queue or the queue was not read. */
function whyWaiting(task: Task | undefined, around: Surroundings): string {
  const { capacity, project } = around;
  if (!capacity) return UNREADABLE_CAPACITY;
  const needsCard = task ? needsApproval(task, around) : project.mode === 'ask';
  const need = { kind: needsCard ? 'card' : 'slot', followUp: task?.change !== undefined } as const;
  return obstacle(capacity, need, around) ?? 'It is waiting its turn.';
}

function whyQueued(task: Task, around: Surroundings): string {
  const { capacity, project } = around;
  const { state } = task;
  if (!capacity) return UNREADABLE_CAPACITY;
  const waiting = around.waiting.byTask.get(task.id);
  if (!waiting && state.kind === 'queued' && state.failedStart) {
    const tries = `Start ${task.spend.failedStarts} of ${project.maxSpawnAttempts} failed, and another follows.`;
    return outageText(capacity.failing) ?? `${tries} ${state.failedStart.reason}`;
  }
  const wait = waiting ? (waitOf(waiting, capacity, around) ?? 'It is next in line.') : whyWaiting(task, around);
  return task.change?.drop ? `It was dropped and needs another round. ${wait}` : wait;
}

function whyReady({ subject, change }: Task): string {
  if (change?.blocked) return blockedText(change.blocked);
  if (subject.kind === 'pull' && change?.head === '')
    return 'Its branch is not on the origin. Push it, or `unland` it.';
  if (change && wasPutBack(change)) {
    return 'It was dropped through no fault of its own. It is put back once for each head and base.';
  }
  return subject.kind === 'pull'
    ? 'It is waiting to be merged. If it is dropped, a fixer goes to it.'
    : 'The fix is waiting to be merged.';
}

/** Why a task waits or stopped, in a sentence. */
export function taskReason(task: Task, around: Surroundings): string {
  const { state } = task;
  const { project } = around;
  switch (state.kind) {
    case 'forming':
    case 'queued':
      return whyQueued(task, around);
    case 'offered':
      return `Waiting for a person to approve a fixer, which reserves ${dollars(project.budget.perJobUsd)}.`;
    case 'fixing':
      return state.job.worker ? `A fixer is at work, in round ${task.rounds.length + 1}.` : 'A fixer is starting.';
    case 'needs-decision':
      return task.change?.proof?.question ?? 'The fix could not be proved. Is it what was meant?';
    case 'ready':
      return whyReady(task);
    case 'dismissed':
      return `${state.reason} It is offered again after ${utc(iso(state.at + project.timing.reofferAfter))}.`;
    case 'merged':
      return task.subject.kind === 'pull'
        ? 'It was merged.'
        : `The fix is merged. Waiting for the default branch to pass, or to fail the same way in ${plural(project.confirmCount, 'more run')}.`;
    case 'nothing-to-fix':
      return 'The fixer found the check already passing.';
    case 'abandoned':
    case 'withdrawn':
      return 'The work was called off.';
    default:
      return state.reason;
  }
}

function whyWatched(debt: Debt, { project }: Moment): string {
  if (mostSeen(debt) < project.confirmCount) {
    return `Seen in ${mostSeen(debt)} of the ${project.confirmCount} runs that confirm it.`;
  }
  return project.mode === 'watch'
    ? 'Confirmed. The project is in watch mode, so nothing is offered or started.'
    : 'Not reported for too long to act on (pruneAfter). It is taken up if it is reported again.';
}

/** The same for a file, which says more than its task where its own evidence has moved on. */
export function fileReason(
  debt: Debt,
  { status, claim, task }: { status: Status; claim?: Claim; task?: Task },
  around: Surroundings,
): string {
  if (status === 'muted') return 'Muted: it is tracked, and nothing is offered or started for it.';
  if (status === 'watching') return whyWatched(debt, around);
  if (status === 'resolved' && !task?.landed && flakesOf(debt).length > 0) return 'Only flaky tests are left in it.';
  if (status === 'resolved' && claim?.state !== 'nothing-to-fix') {
    return task?.landed ? 'The fix landed, and no check lists the file any more.' : 'No check lists the file any more.';
  }
  if (claim?.state === 'ready' && hasOutlived({ debt, claim })) {
    return 'The fix is ready, and the file now fails differently. If the fix has landed, `retry` starts on the new failure.';
  }
  if (task) return taskReason(task, around);
  if (claim?.reason) return claim.reason;
  return claim || around.waiting.beingFixed.has(fileKey(debt.path))
    ? 'Waiting for its earlier fixer to end.'
    : whyWaiting(undefined, around);
}
