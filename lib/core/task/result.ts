// What a fixer's result does to its task.
import { type JobResult, MAX_FILES_IN_A_TASK } from '../../protocol/requests.ts';
import { fileKey } from '../debt/debt.ts';
import { flakesOf } from '../debt/flakes.ts';
import { isSame, type Moment, type Refusal } from '../decision.ts';
import { blocked } from './blocked.ts';
import { booked, failedStart, liveJobOf, OVER } from './job.ts';
import { type Member, narrowed, type Work } from './members.ts';
import { afterRound, hasPushed, isRound, roundOf } from './rounds.ts';
import type { Job } from './state.ts';
import { finished, moved, pullOf, stopped, type Task, withChange, withNote } from './task.ts';

/** The members that a result says it repairs. */
export function repairedBy({ members }: Work, { repairs }: JobResult): Member[] {
  const named = members.filter(({ debt }) =>
    repairs?.some((file) => file === debt.path || debt.formerPaths?.includes(file)),
  );
  return named.length > 0 ? named : members.slice(0, 1);
}

/** Keeps the files that are repaired. The others are then free, and need not wait: their cause is another. */
function withRepairedOnly(work: Work, result: JobResult): Task {
  const repaired = repairedBy(work, result);
  const task = narrowed(work.task, repaired);
  const { subject } = task;
  const hasLeftSome = subject.kind === 'debts' && repaired.length < work.members.length;
  return hasLeftSome ? { ...task, subject: { ...subject, causes: [] } } : task;
}

/** Adds files that the task's fix has been found to repair too, if there is room for them. */
export function joined({ task }: Work, files: Member[]): Task | Refusal {
  const { subject, change } = task;
  if (subject.kind !== 'debts' || !change || (change.closed && task.state.kind !== 'merged')) {
    return { refused: 'it no longer waits to land' };
  }
  const keys = [...new Set([...subject.files, ...files.map(({ debt }) => fileKey(debt.path))])];
  if (keys.length > MAX_FILES_IN_A_TASK) return { refused: `it has ${subject.files.length} files already` };
  return keys.length === subject.files.length ? task : { ...task, subject: { ...subject, files: keys } };
}

/** A result that comes again replaces its round, and is judged again unless the task has moved on. It is not paid again. */
function collectAgain(task: Task, id: string, result: JobResult): Task | Refusal {
  const past = task.pastJobs.find((job) => job.id === id);
  if (!past?.reported) return OVER;
  const index = task.rounds.findIndex(({ job }) => job === id);
  if (index < 0 || !isRound(result)) return task;

  const round = roundOf(task, past, result);
  if (isSame(round, task.rounds[index])) return task;
  const { kind, at } = task.state;
  const untouched =
    at === past.endedAt &&
    index === task.rounds.length - 1 &&
    ['ready', 'needs-decision', 'handed-back'].includes(kind);
  return untouched ? afterRound(task, round, result, at) : { ...task, rounds: task.rounds.with(index, round) };
}

/** With the outcome `covered`: the task that has taken the repaired files in, or why it would not. */
export type Joining = { task: string } | Refusal;

/** Whether the fixer has found a new flake: it saw the debt come and go, unasked, in tests that were not known to. */
export function showsFlake({ task, members }: Work, { outcome }: JobResult): boolean {
  const wasKnown = ({ debt, claim }: Member) =>
    flakesOf(debt).some(({ failure }) => claim.failures.includes(failure.hash));
  const isFirstRound = task.subject.kind === 'debts' && !task.change && !task.approval?.requested;
  return outcome === 'flaky' && isFirstRound && !members.some(wasKnown);
}

function afterResult(work: Work, job: Job, result: JobResult, now: number, joining?: Joining): Task {
  const { task } = work;
  if (showsFlake(work, result)) return moved(task, { kind: 'nothing-to-fix', at: now });
  if (isRound(result)) {
    const round = roundOf(task, job, result);
    return afterRound(!task.change && hasPushed(round) ? withRepairedOnly(work, result) : task, round, result, now);
  }
  if (result.outcome === 'superseded') {
    // The next job is told that the drop was of an older head.
    const drop = task.change?.drop && { ...task.change.drop, head: task.change.drop.head ?? result.headBefore };
    return moved(withChange(task, { head: result.headAfter, drop }), { kind: 'queued', at: now });
  }
  if (pullOf(task)) {
    if (result.outcome === 'blocked') return blocked(task, result, now);
    // Its author has dealt with the drop.
    return moved(withChange(task, { drop: undefined }), { kind: 'ready', at: now });
  }
  if (task.change) {
    const reason = 'A later round could not reproduce the failure. The fix is left as it is.';
    return stopped(task, 'handed-back', now, reason);
  }
  const unused = 'A later fixer did not use this change.';
  if (result.outcome === 'nothing-to-fix') return finished(task, { kind: 'nothing-to-fix', at: now }, unused);
  if (joining && 'task' in joining) {
    return finished(withRepairedOnly(work, result), { kind: 'withdrawn', at: now, joined: joining.task }, unused);
  }
  const why = joining?.refused ?? 'it is not known';
  return stopped(task, 'handed-back', now, `The fix on ${result.coveredBy} repairs this too, but ${why}.`);
}

/** A job that ends so is followed by another at once. Only a push that was not known before may cause that, so it cannot loop. */
const isNewHead = ({ change }: Task, { headAfter }: JobResult): boolean =>
  change !== undefined && headAfter !== undefined && headAfter !== change.head;

export function collect(work: Work, id: string, result: JobResult, moment: Moment, joining?: Joining): Task | Refusal {
  const { task } = work;
  const { now } = moment;
  const job = liveJobOf(task, id);
  if (!job) return collectAgain(task, id, result);
  if (result.outcome === 'error' || (result.outcome === 'superseded' && !isNewHead(task, result))) {
    return failedStart(task, job, result.detail || 'The runner reported an error.', moment, result);
  }
  if (!job.worker) return { refused: 'This job has not been started.' };

  const paid = {
    ...booked(task, job, now, { result }),
    culprit: result.culprit ?? task.culprit,
    retry: task.retry && { ...task.retry, note: undefined },
  };
  const noted = withNote(paid, now, `The fixer reported ${result.outcome}`, result.engine);
  return afterResult({ ...work, task: noted }, job, result, now, joining);
}
