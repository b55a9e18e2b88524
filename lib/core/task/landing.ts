// What follows from the state of a change on the forge.
import type { Drop } from '../../protocol/requests.ts';
import { isStale } from '../debt/status.ts';
import { isRefusal, type Moment } from '../decision.ts';
import { hasOutlived } from './actions.ts';
import { accepted } from './doubts.ts';
import { dropped } from './drops.ts';
import type { Work } from './members.ts';
import { left } from './pull.ts';
import {
  type Change,
  finished,
  isLanding,
  jobOf,
  openChangeOf,
  pullOf,
  stopped,
  type Task,
  withChange,
  withNote,
  withPull,
} from './task.ts';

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

export function withLanding({ task, members: [first] }: Work, now: number): Task {
  if (task.landed || !first) return task;
  const fingerprints = first.claim.covers.slice(0, 3).map((cover) => cover.fingerprint);
  return { ...task, landed: { at: now, file: first.debt.path, fingerprints } };
}

export const merged = (work: Work, now: number, commitTime?: number): Task =>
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

/** Whether the forge is to be asked about it. A stopped fix is a person's, and is only looked at once its debt has changed or gone quiet. */
export function isWatched({ task, members }: Work, moment: Moment): boolean {
  if (!openChangeOf(task)) return false;
  if (isLanding(task) || task.subject.kind === 'pull' || task.goneAt !== undefined) return true;
  return members.some((member) => hasOutlived(member) || isStale(member.debt, moment));
}
