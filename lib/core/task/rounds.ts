// A round is a job that worked on the change. It is judged by the stop rules, and that decides where the task goes.
import type { Round } from '../../protocol/answers.ts';
import { type JobResult, ROUND_OUTCOMES, type RoundOutcome } from '../../protocol/requests.ts';
import { clip } from '../../util/text.ts';
import { isDoubted } from './doubts.ts';
import type { Job } from './state.ts';
import { handBackText, roundLines, sinceLastPush, stopRule } from './stop-rules.ts';
import { type Change, moved, newChange, notOwing, owing, pullOf, stopped, type Task } from './task.ts';

/** There is no limit on rounds, but a row has a size. The stop rules look back six at most. */
const ROUNDS_KEPT = 100;
const ROUNDS_WITH_DETAIL = 5;

type RoundResult = JobResult & { outcome: RoundOutcome };

export const isRound = (result: JobResult): result is RoundResult =>
  ROUND_OUTCOMES.some((outcome) => outcome === result.outcome);

export function roundOf(task: Task, job: Job, result: RoundResult): Round {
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

export const hasPushed = ({ outcome, rule }: Round): boolean =>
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

export function afterRound(before: Task, round: Round, result: JobResult, now: number): Task {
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
