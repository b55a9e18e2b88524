import type { Status } from '../../protocol/answers.ts';
import type { Project } from '../../protocol/settings.ts';
import { type CheckState, countVotes, type Recount } from '../evidence/evidence.ts';
import type { Claim, DebtFile, Moment } from './file.ts';

/** One check's open debt in a file. */
export type Debt = NonNullable<CheckState['debt']> & Pick<CheckState, 'check' | 'reportedAt'>;

export const debtsOf = (file: DebtFile): Debt[] =>
  file.listings.flatMap(({ check, reportedAt, debt }) => (debt ? [{ ...debt, check, reportedAt }] : []));

/** After these two ends, the debt has to be confirmed all over again. */
export function recountOf(file: DebtFile | undefined): Recount | undefined {
  const claim = file?.claim;
  if (claim?.phase === 'nothing-to-fix') return { after: claim.phaseAt };
  if (claim?.phase === 'merged') return { after: claim.phaseAt, commitTime: claim.fix?.mergeTime };
  return undefined;
}

export const seenOf = (file: DebtFile, debt: Debt): number => countVotes(debt.votes, recountOf(file));

export const mostSeen = (file: DebtFile): number => Math.max(0, ...debtsOf(file).map((debt) => seenOf(file, debt)));

export const durableDebts = (file: DebtFile, project: Project): Debt[] =>
  debtsOf(file).filter((debt) => seenOf(file, debt) >= project.confirmCount);

/** The check has been red ever since the claim was made, though perhaps in another way. */
export const continues = (claim: Pick<Claim, 'covers'>, debt: Debt): boolean =>
  claim.covers.some(({ check, episode }) => check === debt.check && episode === debt.episode);

export const isCovered = (claim: Pick<Claim, 'covers'>, debt: Debt): boolean =>
  continues(claim, debt) &&
  claim.covers.some(({ check, fingerprint }) => check === debt.check && fingerprint === debt.fingerprint);

/** A fix is waiting to land, or for its next round. */
export const isLanding = (claim: Claim): boolean =>
  claim.fix !== undefined && ['ready', 'waiting', 'fixing'].includes(claim.phase);

/** Whether the claim is about the debt that the file has now. */
export function applies(file: DebtFile, claim: Claim, { project, now }: Moment): boolean {
  if (isLanding(claim)) return debtsOf(file).some((debt) => continues(claim, debt));
  if (claim.phase === 'dismissed' && now >= claim.phaseAt + project.timing.reofferAfter) return false;
  const unstarted = claim.phase === 'waiting' || claim.phase === 'offered';
  return (unstarted ? durableDebts(file, project) : debtsOf(file)).some((debt) => isCovered(claim, debt));
}

const STATUS_OF_PHASE: Record<Claim['phase'], Status> = {
  waiting: 'queued',
  offered: 'awaiting-approval',
  dismissed: 'dismissed',
  fixing: 'fixing',
  ready: 'ready',
  merged: 'ready',
  'nothing-to-fix': 'resolved',
  retired: 'resolved',
  stalled: 'stalled',
  'gave-up': 'gave-up',
  'handed-back': 'handed-back',
};

export function statusOf(file: DebtFile, moment: Moment): Status | null {
  const { claim } = file;
  if (!file.listings.some((listing) => listing.debt)) return claim ? 'resolved' : file.muted ? 'muted' : null;
  if (file.job) return 'fixing';
  if (file.muted) return 'muted';
  if (!claim || !applies(file, claim, moment)) return 'watching';
  return claim.phase === 'waiting' && moment.project.mode === 'watch' ? 'watching' : STATUS_OF_PHASE[claim.phase];
}
