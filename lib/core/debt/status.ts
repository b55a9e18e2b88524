import type { Status } from '../../protocol/answers.ts';
import { shortHash } from '../../util/text.ts';
import type { Moment } from '../decision.ts';
import { hasGoneQuiet } from '../evidence/evidence.ts';
import { isRemembered } from '../evidence/flake.ts';
import { MAX_CHECKS } from './check-states.ts';
import { type Claim, isActive, isStopped, type Scope, type StateKind } from './claim.ts';
import { claimsOf, type Debt, noted } from './debt.ts';
import { flakesOf, withoutEndedRequest } from './flakes.ts';
import { applies, continues, isCovered, isHeld, type RedCheck, redChecksOf, unclaimedChecks } from './scope.ts';

const MAX_UNPUBLISHED = 20;

export const STATUS_OF_STATE: Record<StateKind, Status> = {
  forming: 'queued',
  queued: 'queued',
  offered: 'awaiting-approval',
  fixing: 'fixing',
  'needs-decision': 'needs-decision',
  ready: 'ready',
  dismissed: 'dismissed',
  stalled: 'stalled',
  'gave-up': 'gave-up',
  'handed-back': 'handed-back',
  merged: 'ready',
  'nothing-to-fix': 'resolved',
  abandoned: 'resolved',
  withdrawn: 'watching',
};

/** A file's status, and the claim whose task it shows. */
export function statusOf(debt: Debt, moment: Moment): { status: Status | null; claim?: Claim } {
  const { project } = moment;
  if (redChecksOf(debt).length === 0) {
    return { status: debt.confirmed ? 'resolved' : debt.muted ? 'muted' : null, claim: claimsOf(debt).at(-1) };
  }
  const held = isHeld(debt, project) ? debt.task : undefined;
  const claim = held ?? debt.blocks.findLast((block) => applies(debt, block, project));
  if (debt.muted && held?.state !== 'fixing') return { status: 'muted', claim };
  if (unclaimedChecks(debt, moment).length > 0) return { status: 'queued' };
  const status = claim ? STATUS_OF_STATE[claim.state] : 'watching';
  return status === 'queued' && project.mode === 'watch' ? { status: 'watching' } : { status, claim };
}

/** Lets a claim take in what is the same debt: the same failures in another check, or after a lucky pass. */
function widened(claim: Claim, reds: RedCheck[]): Claim {
  const isSameDebt = (red: RedCheck) => {
    if (!claim.covers.some(({ fingerprint }) => fingerprint === red.fingerprint)) return false;
    // While a fixer works or its fix waits, no fix has landed, so a pass in between was luck.
    if (claim.state === 'fixing' || claim.hasFix) return true;
    // So was a pass of one file while the rest of its task stayed red.
    if (claim.hasPassed === false && (isActive(claim.state) || isStopped(claim.state))) return true;
    return !claim.covers.some(({ check }) => check === red.check) && reds.some((other) => continues(claim, other));
  };
  const added = reds.filter((red) => !isCovered(claim, red) && isSameDebt(red));
  if (added.length === 0) return claim;
  // A check is red twice where a person has asked for its flaky tests, and taking in one must not drop the other.
  const isCurrent = (cover: Scope['covers'][number]) =>
    reds.some((red) => isCovered({ ...claim, covers: [cover] }, red));
  const others = claim.covers.filter((cover) => isCurrent(cover) || !added.some((red) => red.check === cover.check));
  const covers = added.map(({ check, fingerprint, episode }) => ({ check, fingerprint, episode }));
  return { ...claim, covers: [...others, ...covers].slice(-MAX_CHECKS) };
}

function withWidenedClaims(debt: Debt): Debt {
  const reds = redChecksOf(debt);
  const task = debt.task && widened(debt.task, reds);
  const blocks = debt.blocks.map((block) => widened(block, reds));
  const same = task === debt.task && blocks.every((block, index) => block === debt.blocks[index]);
  return same ? debt : { ...debt, task, blocks };
}

/**
 * Brings the status in line with everything else. It follows every decision, so no decision has to think of the
 * others. Returns the same object where nothing is to change.
 */
export function refreshDebt(stale: Debt, moment: Moment): Debt {
  const { project, now } = moment;
  const debt = withWidenedClaims(withoutEndedRequest(stale, moment));
  const { status, claim } = statusOf(debt, moment);
  if (status === debt.status) return debt;

  const [confirming] = claim ? [] : unclaimedChecks(debt, moment);
  const confirmed = confirming ? noted({ ...debt, confirmed: true }, now, `Confirmed by ${confirming.check}`) : debt;
  const change = { from: debt.status, to: status, at: now };
  const id = shortHash(JSON.stringify([project.name, debt.path, debt.since, change]));
  return {
    ...noted(confirmed, now, status ? `Became ${status}` : 'Passed before it was confirmed'),
    status,
    since: now,
    outbox: [...debt.outbox, { id, ...change }].slice(-MAX_UNPUBLISHED),
  };
}

export const isOpen = (debt: Debt): boolean => debt.status !== 'resolved' && redChecksOf(debt).length > 0;

/** No work waits on the file, and for `pruneAfter` its status has not changed and its debt has not been reported. */
export function isStale(debt: Debt, moment: Moment): boolean {
  const { project, now } = moment;
  const { pruneAfter } = project.timing;
  if (debt.status === 'queued' || isHeld(debt, project) || debt.outbox.length > 0) return false;
  if (flakesOf(debt).some((flake) => isRemembered(flake, moment))) return false;
  return now >= debt.since + pruneAfter && debt.checks.every((state) => hasGoneQuiet(state, now, pruneAfter));
}
