// A change is dropped when a failed check, a conflict or the merge queue keeps it from landing.
import type { Drop } from '../../protocol/requests.ts';
import { clip, firstLine } from '../../util/text.ts';
import { MAX_CHECKS } from '../debt/check-states.ts';
import { isStopped } from '../debt/claim.ts';
import type { Moment, Refusal } from '../decision.ts';
import { type Change, isLanding, moved, notOwing, owing, pullOf, type Task, withChange, withNote } from './task.ts';

const DROP_IDS_KEPT = 50;
const LOG_CHARACTERS = 8000;

const headOnBase = ({ head, base }: Change): string => `${head} on ${base}`;

export const wasPutBack = (change: Change): boolean => change.putBackFor === headOnBase(change);

const sameCommit = (a: string, b: string): boolean => a.startsWith(b) || b.startsWith(a);

/** A person may have pushed since we last looked, so on their branch a head that we do not know is taken for a new one. */
function isOutdated(task: Task, head: string): boolean {
  const { head: current, heads = [] } = task.change ?? {};
  if (!current || sameCommit(head, current)) return false;
  const earlier = [...heads, ...task.rounds.flatMap(({ headBefore }) => headBefore ?? [])];
  return !pullOf(task) || earlier.some((known) => sameCommit(head, known));
}

export const NO_FIX_WAITS = 'No fix is waiting on that branch, and it has not been opted in with `master-debt land`.';

export function dropped(task: Task, drop: Omit<Drop, 'branch'>, { now }: Moment): Task | Refusal {
  const { change } = task;
  if (pullOf(task) && isStopped(task.state.kind)) {
    return { refused: 'It was handed back. No fixer goes to it until it is opted in again with `master-debt land`.' };
  }
  if (!change || !isLanding(task)) return { refused: NO_FIX_WAITS };
  if (task.state.kind === 'needs-decision') return { refused: 'It waits for a person to accept it or send it back.' };
  if (drop.id && change.dropIds.includes(drop.id)) return { refused: 'This drop is already known.' };
  if (drop.head && isOutdated(task, drop.head)) return { refused: 'That head is no longer current.' };

  const cause = {
    head: drop.head,
    failure: clip(firstLine(drop.failure ?? ''), 200) || undefined,
    conflictWith: drop.conflictWith,
    log: drop.log?.slice(-LOG_CHARACTERS),
  };
  const dropIds = drop.id ? [...change.dropIds, drop.id].slice(-DROP_IDS_KEPT) : change.dropIds;
  // The round that is coming answers this drop too. Its id is kept, so that a late repeat starts no other.
  if (task.state.kind !== 'ready') {
    const isOfNewHead = drop.blamed && drop.head && change.drop?.head && !sameCommit(drop.head, change.drop.head);
    return drop.id || isOfNewHead ? withChange(task, { dropIds, drop: isOfNewHead ? cause : change.drop }) : task;
  }

  if (!drop.blamed) {
    if (wasPutBack(change)) return { refused: 'It was already put back once for this head and base.' };
    const excused = withChange(task, { putBackFor: headOnBase(change), since: now });
    return withNote(owing(excused, { type: 'put-back', since: now }), now, 'Dropped through no fault of its own');
  }

  const queued = moved(notOwing(task, 'put-back'), { kind: 'queued', at: now });
  const what = cause.conflictWith ? 'it conflicts with its base' : (cause.failure ?? 'a check failed');
  return withNote(withChange(queued, { dropIds, drop: cause, blocked: undefined }), now, `Dropped: ${what}`);
}

/** Remembers whether a run on the task's own branch failed on nothing but other files' known debt. */
export function withOwnRun(task: Task, check: string, excused: boolean): Task {
  const known = task.change?.excused ?? [];
  const earlier = known.find((entry) => entry.check === check)?.excused;
  // A failure of its own stands until the next round, whatever other shards and pages say.
  if (earlier === false || earlier === excused) return task;
  return withChange(task, {
    excused: [...known.filter((entry) => entry.check !== check), { check, excused }].slice(-MAX_CHECKS),
  });
}
