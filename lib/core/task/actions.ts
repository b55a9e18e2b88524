// What a person can decide about a task.
import { FILE_ACTIONS, type FileAction } from '../../protocol/requests.ts';
import { type Claim, isStopped, needsAPerson } from '../debt/claim.ts';
import { type Debt, noted } from '../debt/debt.ts';
import { hasOnlyFlakes } from '../debt/flakes.ts';
import { isCovered, mostSeen, redChecksOf, unblockedChecks } from '../debt/scope.ts';
import { statusOf } from '../debt/status.ts';
import type { Moment, Refusal } from '../decision.ts';
import { accepted, isDoubted } from './doubts.ts';
import { needsApproval } from './job.ts';
import { isWanted, type Member, type Work } from './members.ts';
import { finished, moved, notOwing, openChangeOf, type Task, withNote } from './task.ts';

/** The file fails in another way than its fix was for. Where we cannot see a merge, that may mean the fix has landed. */
export const hasOutlived = ({ debt, claim }: Member): boolean =>
  !redChecksOf(debt).some((red) => isCovered(claim, red));

/** A doubted fix can still be accepted after a later round has stopped. */
const awaitsAcceptance = (task: Task): boolean =>
  task.state.kind === 'needs-decision' || (needsAPerson(task.state.kind) && isDoubted(openChangeOf(task)));

/** What a person can do about a file now. `task` is the one that it shows, if that is stored. */
export function actionsOpen(debt: Debt, task: Task | undefined, moment: Moment): FileAction[] {
  const { status, claim } = statusOf(debt, moment);
  const { mode } = moment.project;
  const isUnasked = status === 'queued' && mode === 'ask' && (!task || needsApproval(task, moment));
  const open: Record<FileAction, boolean> = {
    approve: status === 'awaiting-approval' || isUnasked,
    reject: status === 'awaiting-approval',
    dismiss: status === 'awaiting-approval',
    accept: status === 'needs-decision' || (needsAPerson(status) && task !== undefined && awaitsAcceptance(task)),
    retry:
      needsAPerson(status) ||
      status === 'dismissed' ||
      status === 'needs-decision' ||
      (claim?.state === 'ready' && status === 'ready' && hasOutlived({ debt, claim })),
    start:
      mode !== 'watch' &&
      (hasOnlyFlakes(debt) ||
        (status === 'watching'
          ? unblockedChecks(debt).length > 0
          : status === 'queued' && !isUnasked && !task?.approval)),
    mute: !debt.muted && status !== null && status !== 'resolved',
    unmute: debt.muted,
  };
  return FILE_ACTIONS.filter((action) => open[action]);
}

/** Besides what is shown: `start` does for `approve`, and a fix that is ready can be thrown away by asking for just that. */
export function whyNotAllowed(
  debt: Debt,
  task: Task | undefined,
  { action, fresh }: { action: FileAction; fresh?: boolean },
  moment: Moment,
): Refusal | undefined {
  const open = actionsOpen(debt, task, moment);
  if (open.includes(action) || (action === 'start' && open.includes('approve'))) return undefined;
  if (fresh && task?.state.kind === 'ready') return undefined;
  const { status } = statusOf(debt, moment);
  const seen = status === 'watching' ? `, seen in ${mostSeen(debt)} of ${moment.project.confirmCount} runs` : '';
  return {
    refused: `Cannot ${action} ${debt.path}: ${status ? `its status is ${status}` : 'it is not tracked'}${seen}.`,
  };
}

export type TaskAction = Exclude<FileAction, 'mute' | 'unmute'>;

export interface Decision {
  action: TaskAction;
  by: string;
  /** For `retry`: what to tell the agent. */
  note?: string;
  /** For `retry`: forget the branch and the rounds. */
  fresh?: boolean;
  /** A click names the question that it answers, and counts only while that is open. */
  ticket?: string;
}

/** A person's decision gives the task a fresh budget, and its time and failed starts count from zero. */
export const renewed = (task: Task, note?: string): Task => ({
  ...notOwing(task, 'comment', 'put-back'),
  retry: { count: (task.retry?.count ?? 0) + 1, afterJob: task.rounds.at(-1)?.job, note },
  spend: { ...task.spend, recentUsd: 0, workedMs: 0, failedStarts: 0 },
});

function retried(work: Work, { by, note, fresh }: Decision, now: number): Task {
  const task = withNote(renewed(work.task, note), now, note ? `Retried: ${note}` : 'Retried', by);
  // A fix that is closed cannot go on, and a task takes in no failure but those that it was made for.
  const isDone = task.change?.closed || work.members.every(hasOutlived);
  return fresh || isDone
    ? finished(task, { kind: 'withdrawn', at: now }, 'A person asked for a fresh attempt.')
    : moved(task, { kind: 'queued', at: now });
}

/** What is decided on the file's own row: a mute, or the retry of a block whose task is no longer stored. */
export function decideForFile(
  debt: Debt,
  claim: Claim | undefined,
  { action, by, note }: { action: FileAction; by: string; note?: string },
  now: number,
): Debt | Refusal {
  if (action === 'mute') return noted({ ...debt, muted: true }, now, 'Muted', by);
  if (action === 'unmute') return noted({ ...debt, muted: false }, now, 'Unmuted', by);
  if (action !== 'retry') return { refused: 'Its task is over.' };
  const blocks = debt.blocks.filter((block) => block.task !== claim?.task);
  return noted({ ...debt, note, spentUsd: 0, blocks }, now, 'Retried', by);
}

export const requestedBy = (task: Task, by: string, now: number): Task => ({
  ...withNote(task, now, 'Started on request', by),
  approval: { by, requested: true },
  revision: task.revision + 1,
});

export const CARD_CLOSED = 'This card is no longer open.';

export function decide(work: Work, decision: Decision, moment: Moment): Task | Refusal {
  const { task } = work;
  const { kind } = task.state;
  const { action, by, ticket } = decision;
  const { project, now } = moment;
  const isAsking = (kind === 'offered' || kind === 'needs-decision') && isWanted(work, project);
  if (ticket !== undefined && (ticket !== task.ticket || !isAsking)) return { refused: CARD_CLOSED };

  const TOO_LATE = { refused: 'Somebody has just decided this.' };
  switch (action) {
    case 'approve':
    case 'start': {
      if ((kind !== 'offered' && kind !== 'queued') || task.approval) return TOO_LATE;
      const approved = { ...task, approval: { by, requested: action === 'start' } };
      return withNote(
        kind === 'offered' ? moved(approved, { kind: 'queued', at: now }) : approved,
        now,
        'Approved',
        by,
      );
    }
    case 'reject':
    case 'dismiss': {
      if (kind !== 'offered') return TOO_LATE;
      const what = action === 'reject' ? 'Rejected' : 'Dismissed';
      return withNote(moved(task, { kind: 'dismissed', at: now, reason: `${what} by ${by}.` }), now, what, by);
    }
    case 'accept':
      return awaitsAcceptance(task) ? accepted(task, now, by) : TOO_LATE;
    case 'retry':
      return isStopped(kind) || kind === 'needs-decision' || kind === 'ready' ? retried(work, decision, now) : TOO_LATE;
  }
}
