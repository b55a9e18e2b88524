// A task and its files are separate rows. The task is written first, and each file then follows it.
import type { Project } from '../../protocol/settings.ts';
import { groupBy } from '../../util/lists.ts';
import { type Claim, type Copy, isActive, type Scope } from '../debt/claim.ts';
import { claimOf, type Debt, fileKey, HISTORY_LENGTH } from '../debt/debt.ts';
import { flakesOf } from '../debt/flakes.ts';
import {
  applies,
  continues,
  isCovered,
  isHeld,
  redChecksOf,
  scopeOf,
  sparedIn,
  unblockedChecks,
  unclaimedChecks,
} from '../debt/scope.ts';
import { isSame, type Moment, usd } from '../decision.ts';
import type { StoredFailure } from '../evidence/failure-set.ts';
import { withStatusEvent } from './pull-status.ts';
import { filesOf, openChangeOf, type Task } from './task.ts';

const MAX_BLOCKS = 5;

export interface Member {
  debt: Debt;
  claim: Claim;
}

/** A task with the files that it has a claim on. */
export interface Work {
  task: Task;
  members: Member[];
}

export function workOf(task: Task, debts: Map<string, Debt>): Work {
  const members = filesOf(task).flatMap((key) => {
    const debt = debts.get(key);
    const claim = debt && claimOf(debt, task.id);
    return claim ? [{ debt, claim }] : [];
  });
  return { task, members };
}

/** The members that still have the debt that the task is for. */
export const inForce = ({ members }: Work, project: Project): Member[] =>
  members.filter(({ debt, claim }) => !debt.muted && applies(debt, claim, project));

/** Whether there is anything left to work on. */
export const isWanted = (work: Work, project: Project): boolean =>
  work.task.subject.kind === 'pull' ? work.task.goneAt === undefined : inForce(work, project).length > 0;

/** Lets every other file go. */
export function narrowed(task: Task, members: Member[]): Task {
  const files = members.map(({ debt }) => fileKey(debt.path));
  const { subject } = task;
  return subject.kind === 'debts' && !isSame(files, subject.files) ? { ...task, subject: { ...subject, files } } : task;
}

export function copyOf(task: Task): Copy {
  const { state } = task;
  return {
    revision: task.revision,
    state: state.kind,
    stateAt: state.at,
    reason: 'reason' in state ? state.reason : undefined,
    mergeTime: state.kind === 'merged' ? state.commitTime : undefined,
    hasFix: openChangeOf(task) !== undefined,
    hasPassed: task.goneAt !== undefined,
    pullRequest: task.change?.pullRequest,
    requested: task.approval?.requested === true,
    costUsd: task.spend.costUsd,
    retries: task.retry?.count ?? 0,
  };
}

/** Gives the task a new revision if anything changed that its files keep a copy of. A job's progress is not copied. */
export function revised(before: Task, after: Task): Task {
  const copiedOf = (task: Task) => [copyOf(task), filesOf(task), task.history.at(-1)];
  return after === before || isSame(copiedOf(before), copiedOf(after))
    ? after
    : withStatusEvent(before, { ...after, revision: before.revision + 1 });
}

const withoutClaim = (debt: Debt, task: string): Debt => ({
  ...debt,
  task: debt.task?.task === task ? undefined : debt.task,
  blocks: debt.blocks.filter((block) => block.task !== task),
});

/** An active claim needs the file to itself, and is dropped where another task has it. */
function withClaim(before: Debt, claim: Claim, project: Project): Debt {
  const debt = withoutClaim(before, claim.task);
  if (isActive(claim.state)) return isHeld(debt, project) ? debt : { ...debt, task: claim };
  const blocks = [...debt.blocks, claim];
  const outdated = debt.blocks.find((block) => !applies(debt, block, project)) ?? blocks[0];
  return { ...debt, blocks: blocks.length > MAX_BLOCKS ? blocks.filter((block) => block !== outdated) : blocks };
}

/** A new claim. Its revision and costs start at 0, so that the task's are then copied and charged in full. */
const blankClaim = (task: string, { covers, failures }: Scope, copy: Copy): Claim => ({
  task,
  covers,
  failures,
  ...copy,
  revision: 0,
  costUsd: 0,
  retries: 0,
});

function claimed(debt: Debt, task: Task, moment: Moment): Debt {
  const { project } = moment;
  const isFree = task.approval?.requested
    ? !debt.muted && !isHeld(debt, project) && unblockedChecks(debt).length > 0
    : unclaimedChecks(debt, moment).length > 0;
  // A process that stalled must not claim debt that came after it chose the files.
  if (!isFree || debt.since > task.state.at) return debt;
  // A merge takes a person or the repository's rules, so a fresh budget after one cannot run away.
  const spentUsd = debt.renewsBudget ? 0 : debt.spentUsd;
  const claim = blankClaim(task.id, scopeOf(debt), copyOf(task));
  return withClaim({ ...debt, confirmed: true, spentUsd, renewsBudget: false, note: undefined }, claim, project);
}

/** Makes a file agree with a task: claims it, brings its copy of the task up to date, or lets it go. */
export function followed(stored: Debt, task: Task, moment: Moment): Debt {
  const { state } = task;
  const isListed = filesOf(task).includes(fileKey(stored.path));
  const debt =
    isListed && state.kind === 'forming' && !claimOf(stored, task.id) ? claimed(stored, task, moment) : stored;
  const old = claimOf(debt, task.id);
  if (!old || old.revision >= task.revision) return debt;

  const copy = copyOf(task);
  const notes = task.history.filter((note) => note.revision > old.revision).map(({ revision: _, ...note }) => note);
  const charged = {
    ...debt,
    spentUsd: copy.retries > old.retries ? task.spend.recentUsd : usd(debt.spentUsd + copy.costUsd - old.costUsd),
    renewsBudget: copy.state === 'merged' || (debt.renewsBudget && old.state !== 'merged'),
    history: [...debt.history, ...notes].slice(-HISTORY_LENGTH),
  };
  if (isListed && state.kind !== 'withdrawn') return withClaim(charged, { ...old, ...copy }, moment.project);

  const free = { ...withoutClaim(charged, task.id), note: task.retry?.note };
  if (!isListed || state.kind !== 'withdrawn' || !state.joined) return free;
  const joining = blankClaim(state.joined, old, { ...copy, state: 'ready', hasFix: true });
  return withClaim(free, joining, moment.project);
}

/** What becomes of a claim whose task's row is lost. Where money may have been spent, a person has to look. */
export function orphaned(debt: Debt, task: string, { project, now }: Moment): Debt {
  const claim = claimOf(debt, task);
  if (!claim || !(isActive(claim.state) || claim.state === 'dismissed')) return debt;
  if (claim.state !== 'fixing' && !claim.hasFix) return withoutClaim(debt, task);
  const reason = "Its task's row in the ledger cannot be read. Look for its branch before you retry.";
  return withClaim(debt, { ...claim, state: 'handed-back', stateAt: now, reason, hasFix: false }, project);
}

/** A file's failures, each once: those that its task is for, and the others, which may go on failing. */
export function failuresFor({ debt, claim }: Member): { own: StoredFailure[]; spared: StoredFailure[] } {
  const blocked = sparedIn(debt);
  const [own, spared] = [new Map<string, StoredFailure[]>(), new Map<string, StoredFailure[]>()];
  for (const red of redChecksOf(debt)) {
    for (const [hash, copies] of groupBy(red.failures, (failure) => failure.hash)) {
      const isOurs = isCovered(claim, red) || (continues(claim, red) && claim.failures.includes(hash));
      (isOurs && !blocked.has(hash) ? own : spared).set(hash, copies);
    }
  }
  for (const { failure } of flakesOf(debt)) if (!spared.has(failure.hash)) spared.set(failure.hash, [failure]);
  return {
    own: [...own.values()].flat(),
    spared: [...spared].flatMap(([hash, copies]) => (own.has(hash) ? [] : copies)),
  };
}
