import type { Round } from '../../protocol/answers.ts';
import { type JobResult, MAX_FILES_IN_A_TASK, ROUND_OUTCOMES, type RoundOutcome } from '../../protocol/requests.ts';
import { clip } from '../../util/text.ts';
import { fileKey } from '../debt/debt.ts';
import { flakesOf } from '../debt/flakes.ts';
import { isSame, type Moment, type Refusal } from '../decision.ts';
import { blocked } from './blocked.ts';
import { isDoubted } from './doubts.ts';
import { booked, failedStart, liveJobOf, OVER } from './job.ts';
import { type Member, narrowed, type Work } from './members.ts';
import type { Job } from './state.ts';
import { handBackText, roundLines, sinceLastPush, stopRule } from './stop-rules.ts';
import {
  type Change,
  finished,
  moved,
  newChange,
  notOwing,
  owing,
  pullOf,
  stopped,
  type Task,
  withChange,
  withNote,
} from './task.ts';

/** There is no limit on rounds, but a row has a size. The stop rules look back six at most. */
const ROUNDS_KEPT = 100;
const ROUNDS_WITH_DETAIL = 5;

type RoundResult = JobResult & { outcome: RoundOutcome };

const isRound = (result: JobResult): result is RoundResult =>
  ROUND_OUTCOMES.some((outcome) => outcome === result.outcome);

/** The members that a result says it repairs. */
export function repairedBy({ members }: Work, { repairs }: JobResult): Member[] {
  const named = members.filter(({ debt }) => repairs?.includes(debt.path));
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

function roundOf(task: Task, job: Job, result: RoundResult): Round {
  const { outcome, headBefore, headAfter, engine, costUsd, detail, sideBranch } = result;
  const failure = (!job.conflict && result.failure?.trim()) || job.signature;
  const caughtUp = (outcome === 'merged' && !job.conflict) || undefined;
  const round = { job: job.id, outcome, headBefore, headAfter, failure, caughtUp, sideBranch };
  const own = task.rounds.findIndex((earlier) => earlier.job === job.id);
  const retried = task.rounds.findIndex((earlier) => earlier.job === task.retry?.afterJob);
  const earlier = task.rounds.slice(retried + 1, own < 0 ? undefined : own);
  const rule = stopRule(pullOf(task) ? sinceLastPush(earlier, round) : earlier, round);
  return { ...round, rule, engine, costUsd, detail: detail && clip(detail, 1500) };
}

const hasPushed = ({ outcome, rule }: Round): boolean =>
  (outcome === 'fixed' || outcome === 'merged') && rule !== 'unchanged';

function changeAfter(old: Change, round: Round, result: JobResult, since: number): Change {
  const pushed = hasPushed(round);
  return {
    ...old,
    pullRequest: result.pullRequest ?? old.pullRequest,
    heads: [...new Set([...old.heads, ...(pushed && round.headAfter ? [round.headAfter] : [])])].slice(-ROUNDS_KEPT),
    head: round.headAfter ?? (pushed ? undefined : old.head),
    since,
    // What was handed back is still to be answered after a retry.
    drop: round.outcome === 'handback' ? old.drop : undefined,
    excused: [],
    timesBlocked: undefined,
    proof: ((pushed || round.sideBranch) && result.proof) || old.proof,
  };
}

function judged(before: Task, round: Round, result: JobResult, now: number): Task {
  const earlier = before.rounds.filter(({ job }) => job !== round.job);
  const rounds = [...earlier, round]
    .slice(-ROUNDS_KEPT)
    .map((kept, index, all) => (index < all.length - ROUNDS_WITH_DETAIL ? { ...kept, detail: undefined } : kept));
  const isFirstPush = before.subject.kind === 'debts' && !earlier.some(hasPushed);
  const old = before.change ?? (hasPushed(round) ? newChange(0) : undefined);
  // CI may fail a first push before its result gets here.
  const change = old && changeAfter(old, round, result, isFirstPush ? 0 : now);
  let task: Task = { ...before, rounds, change, spend: { ...before.spend, failedStarts: 0 } };
  // A person's pull request is never made a draft.
  if (!pullOf(task) && isDoubted(change) !== isDoubted(before.change))
    task = owing(task, { type: 'set-draft', draft: isDoubted(change) });

  if (round.rule || round.outcome === 'handback') {
    const text = handBackText(round);
    return stopped(task, 'handed-back', now, text, [text, '', ...roundLines(rounds).slice(-20)].join('\n'));
  }
  if (!change) return stopped(task, 'handed-back', now, 'The fixer found the failure flaky, and had nothing to push.');
  if (pullOf(task) && result.proof?.doubts.length) {
    return stopped(task, 'handed-back', now, 'The fixer pushed a commit that it could not prove. Review it with care.');
  }
  task = notOwing(isFirstPush ? task : owing(task, { type: 'put-back', since: now }), 'comment');
  return !pullOf(task) && isDoubted(change)
    ? moved({ ...task, ticket: round.job }, { kind: 'needs-decision', at: now })
    : moved(task, { kind: 'ready', at: now });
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
  return untouched ? judged(task, round, result, at) : { ...task, rounds: task.rounds.with(index, round) };
}

/** With the outcome `covered`: the task that has taken the repaired files in, or why it would not. */
export type Joining = { task: string } | Refusal;

/** The fixer saw the debt come and go. That is news unless a person asked for the job, or its tests were known to flake. */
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
    return judged(!task.change && hasPushed(round) ? withRepairedOnly(work, result) : task, round, result, now);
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

/** A job that ends so is followed by another at once. Only a push that is news may cause that, so it cannot loop. */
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
  const told = withNote(paid, now, `The fixer reported ${result.outcome}`, result.engine);
  return afterResult({ ...work, task: told }, job, result, now, joining);
}
