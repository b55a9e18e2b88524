import type { Drop } from '../../protocol/requests.ts';
import { clip, firstLine } from '../../util/text.ts';
import { MAX_CHECKS } from '../debt/check-states.ts';
import { isStopped } from '../debt/claim.ts';
import { isStale } from '../debt/status.ts';
import { isRefusal, type Moment, type Refusal } from '../decision.ts';
import type { RunRef } from '../evidence/records.ts';
import { hasOutlived } from './actions.ts';
import { accepted } from './doubts.ts';
import { GONE, isSettled } from './lapse.ts';
import type { Work } from './members.ts';
import { left } from './pull.ts';
import {
  type Change,
  finished,
  isLanding,
  jobOf,
  moved,
  notOwing,
  openChangeOf,
  owing,
  pullOf,
  stopped,
  type Task,
  withChange,
  withNote,
  withPull,
} from './task.ts';

const DROP_IDS_KEPT = 50;
const LOG_CHARACTERS = 8000;

/** How many reconcile periods a single green run must stand before it is believed. */
const PASSES_ON_ONE_GREEN_RUN = 12;

/** What the forge shows of a fix. */
export type FixState =
  /** `commitTime` is the committer time of the commit that landed it, in seconds. */
  | { state: 'merged'; commitTime: number }
  | { state: 'closed' }
  | {
      state: 'open';
      /** Empty where the branch has never been seen. */
      head: string;
      /** The head of the default branch. */
      base: string;
      /** These are undefined where there is no pull request. `target` is the branch that it is aimed at. */
      draft?: boolean;
      labelled?: boolean;
      target?: string;
      url?: string;
      /** Its checks have passed, and the merge queue has not dropped it. */
      passes?: boolean;
      drop?: Pick<Drop, 'failure' | 'conflictWith' | 'blamed' | 'log'> & {
        /** The same for as long as it is the same drop. */
        id: string;
        /** Every job that failed is red on the default branch too. */
        redOnBase?: boolean;
      };
    };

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

function withLanding({ task, members: [first] }: Work, now: number): Task {
  if (task.landed || !first) return task;
  const fingerprints = first.claim.covers.slice(0, 3).map((cover) => cover.fingerprint);
  return { ...task, landed: { at: now, file: first.debt.path, fingerprints } };
}

const merged = (work: Work, now: number, commitTime?: number): Task =>
  finished(withLanding(work, now), { kind: 'merged', at: now, commitTime }, 'It has landed.');

function withOpenState(task: Task, change: Change, state: FixState & { state: 'open' }, moment: Moment): Task {
  const { head, base, drop } = state;
  // The base only matters to a drop, and noting each move of it would cost a write per pass.
  const hasMoved =
    head !== change.head || (base !== change.base && (drop !== undefined || change.putBackFor !== undefined));
  const excused = head === change.head ? change.excused : [];
  const blocked = head === change.head && !state.passes ? change.blocked : undefined;
  const current = hasMoved || blocked !== change.blocked ? withChange(task, { head, base, excused, blocked }) : task;
  if (task.state.kind === 'needs-decision' && state.draft === false) return accepted(current, moment.now, 'a reviewer');
  if (!drop || task.state.kind !== 'ready' || task.goneAt !== undefined) return current;

  const onlyKnownDebt = drop.redOnBase === true && excused.length > 0 && excused.every((run) => run.excused);
  const blamed = drop.blamed && (drop.conflictWith !== undefined || !onlyKnownDebt);
  const next = dropped(current, { ...drop, head, blamed }, moment);
  return isRefusal(next) ? current : next;
}

/** What a person has done on the forge that opts their pull request out. */
function reasonToLeave(task: Task, asked: Task, state: FixState, { project }: Moment): string | undefined {
  if (state.state !== 'open') return state.state === 'closed' ? 'it was closed' : undefined;
  if (state.draft) return 'it is a draft';
  if (state.target && state.target !== project.defaultBranch) return `it is aimed at ${state.target}`;
  const [then, now] = [pullOf(asked), pullOf(task)];
  const hadLabel = then?.hasLabel && now?.hasLabel && then.labelledAt === now.labelledAt;
  return hadLabel && state.labelled === false ? 'its label was taken off' : undefined;
}

function withPullState(task: Task, asked: Task, state: FixState, moment: Moment): Task {
  const reason = reasonToLeave(task, asked, state, moment);
  if (reason) return left(task, reason, moment.now);
  if (state.state !== 'open') return task;
  const { project, now } = moment;
  // A branch may be opted in just before it is pushed. One that never comes was misspelt.
  if (!state.head && task.state.kind === 'ready' && now >= task.state.at + project.timing.orphanAfter) {
    const advice = 'Push it and opt it in again, or take the name back with `master-debt unland`.';
    return stopped(task, 'handed-back', now, `There is no branch ${task.branch} on origin. ${advice}`);
  }
  const { url, labelled } = state;
  const linked = url && url !== task.change?.pullRequest ? withChange(task, { pullRequest: url }) : task;
  return labelled && !pullOf(task)?.hasLabel ? withPull(linked, { hasLabel: true }) : linked;
}

/** Applies what the forge said when the task was `asked`, unless it has had a round since. */
export function withFixState(work: Work, asked: Task, state: FixState, moment: Moment): Task {
  const { now } = moment;
  if (!openChangeOf(work.task) || work.task.change?.since !== asked.change?.since) return work.task;
  const task = pullOf(work.task) ? withPullState(work.task, asked, state, moment) : work.task;
  const { change } = task;
  if (!change || jobOf(task) || jobOf(asked)) return task;

  if (state.state === 'merged') {
    return withNote(merged(work, now, state.commitTime), now, pullOf(task) ? 'Merged' : 'The fix was merged');
  }
  if (state.state === 'open') {
    // Until we have made it a draft, its not being one is nobody's decision.
    const isOurMove = asked.outbox.some(({ type }) => type === 'set-draft');
    return withOpenState(task, change, isOurMove ? { ...state, draft: undefined } : state, moment);
  }
  if (pullOf(task)) return task;
  const reason = 'A person closed the fix without merging it.';
  return withChange(isLanding(task) ? stopped(task, 'handed-back', now, reason) : task, { closed: true });
}

/** Whether the forge is to be asked about it. A stopped fix is a person's, and is only looked at once its debt has stirred. */
export function isWatched({ task, members }: Work, moment: Moment): boolean {
  if (!openChangeOf(task)) return false;
  if (isLanding(task) || task.subject.kind === 'pull' || task.goneAt !== undefined) return true;
  return members.some((member) => hasOutlived(member) || isStale(member.debt, moment));
}

/** Whether something of ours may be on the forge, for debt that has gone by other means. */
export const isMoot = (task: Task): boolean =>
  task.subject.kind === 'debts' &&
  task.goneAt !== undefined &&
  (task.change !== undefined || task.mayHavePushed) &&
  (isStopped(task.state.kind) || ['queued', 'offered', 'needs-decision', 'ready'].includes(task.state.kind));

/**
 * Gives up a fix whose debt has gone. Closing it cannot be undone, and one green run may be luck, so that waits for a
 * second. Where no forge can tell us of a merge, a ready fix whose debt goes is taken to have landed.
 */
export function withoutMootFix(
  work: Work,
  newest: Map<string, RunRef | undefined>,
  seesMerges: boolean,
  moment: Moment,
) {
  const { task, members } = work;
  const { project, now } = moment;
  if (!isMoot(task)) return task;
  const { goneAt = now } = task;
  const checks = members.flatMap(({ claim }) => claim.covers.map((cover) => cover.check));
  const isBelieved =
    checks.every((check) => (newest.get(check)?.at ?? 0) > goneAt) ||
    now >= goneAt + PASSES_ON_ONE_GREEN_RUN * project.timing.reconcileEvery;
  const isOver = isBelieved && isSettled(work, moment);
  if (!seesMerges && task.state.kind === 'ready') return isOver ? merged(work, now) : withLanding(work, now);
  return isOver ? finished(task, { kind: 'abandoned', at: now }, GONE) : task;
}

/** Nothing of it is left on the forge or with a runner, and it has not moved for `pruneAfter`. */
export function isForgettable(task: Task, { project, now }: Moment): boolean {
  const isBusy = jobOf(task) || task.state.kind === 'forming' || openChangeOf(task) || isMoot(task);
  return !isBusy && task.outbox.length === 0 && now >= task.state.at + project.timing.pruneAfter;
}
