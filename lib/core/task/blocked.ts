// A person's branch that fails only as the default branch does is nobody's to repair. It waits for that debt's fix.
import type { JobResult } from '../../protocol/requests.ts';
import type { Moment } from '../decision.ts';
import { type Change, moved, owing, type Task, withChange, withNote } from './task.ts';

/** The pause between two tries doubles, up to this many reconcile periods. */
const LONGEST_PAUSE = 64;

export function blocked(task: Task, { blockedBy, headBefore }: JobResult, now: number): Task {
  const { timesBlocked = 0, head, base = '' } = task.change ?? {};
  const waiting = withChange(moved(task, { kind: 'ready', at: now }), {
    blocked: { base, files: [], ...blockedBy, at: now },
    timesBlocked: timesBlocked + 1,
    head: headBefore ?? head,
    since: now,
  });
  // The drop may have been a flake beside the debt, which one more run of CI shows for free.
  return timesBlocked === 0 ? owing(waiting, { type: 'put-back', since: now }) : waiting;
}

export const blockOf = ({ state, change }: Task): Change['blocked'] =>
  state.kind === 'ready' ? change?.blocked : undefined;

/**
 * Queues the round that the drop is owed, once the default branch may have been repaired. `base` is its head, where a
 * forge shows that. `isStillDebt` says that CI still reports one of the files.
 */
export function unblocked(task: Task, facts: { base?: string; isStillDebt: boolean }, { project, now }: Moment): Task {
  const block = blockOf(task);
  if (!block || facts.base === block.base) return task;
  const pause = Math.min(LONGEST_PAUSE, facts.isStillDebt ? Infinity : 2 ** ((task.change?.timesBlocked ?? 1) - 1));
  if (now < block.at + pause * project.timing.reconcileEvery) return task;
  const queued = moved(withChange(task, { blocked: undefined }), { kind: 'queued', at: now });
  return withNote(queued, now, 'The default branch may have been repaired');
}

export function blockedText({ files: [file = 'a check', ...more] }: NonNullable<Change['blocked']>): string {
  const what = more.length > 0 ? `${file} and ${more.length} more` : file;
  return `It fails only where the default branch does: ${what}. It waits for that debt's fix, which is then merged in.`;
}
