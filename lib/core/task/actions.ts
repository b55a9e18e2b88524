import { FILE_ACTIONS, type FileAction } from '../../protocol/requests.ts';
import { type DebtFile, inPhase, type Moment, needsAPerson, noted, type Refusal } from '../debt/file.ts';
import { debtsOf, isCovered, mostSeen } from '../debt/status.ts';
import { withoutClaim } from './claim.ts';

function isOpen(file: DebtFile, action: FileAction): boolean {
  const { status, claim, muted } = file;
  switch (action) {
    case 'approve':
    case 'reject':
    case 'dismiss':
      return status === 'awaiting-approval';
    case 'retry': {
      // Where we cannot see a merge, a fix whose file now fails differently would otherwise keep it for ever.
      const outlived = status === 'ready' && claim && !debtsOf(file).some((debt) => isCovered(claim, debt));
      return needsAPerson(status) || status === 'dismissed' || outlived === true;
    }
    case 'mute':
      return !muted && status !== null && status !== 'resolved';
    case 'unmute':
      return muted;
  }
}

export const actionsOpen = (file: DebtFile): FileAction[] => FILE_ACTIONS.filter((action) => isOpen(file, action));

export interface Decision {
  action: FileAction;
  by: string;
  /** A click names the claim whose card it was on, and counts only while that card is open. */
  card?: string;
}

const PAST_TENSE: Record<FileAction, string> = {
  approve: 'Approved',
  reject: 'Rejected',
  dismiss: 'Dismissed',
  retry: 'Retried',
  mute: 'Muted',
  unmute: 'Unmuted',
};

export function decide(stored: DebtFile, { action, by, card }: Decision, moment: Moment): DebtFile | Refusal {
  const { claim, status } = stored;
  if (card !== undefined && (card !== claim?.id || status !== 'awaiting-approval')) {
    return { refused: 'This card is no longer open.' };
  }
  if (!isOpen(stored, action)) {
    const seen = status === 'watching' ? `, seen in ${mostSeen(stored)} of ${moment.project.confirmCount} runs` : '';
    return { refused: `Cannot ${action} ${stored.file}: it is ${status ?? 'not tracked'}${seen}.` };
  }
  const { now } = moment;
  const file = noted(stored, now, PAST_TENSE[action], by);
  switch (action) {
    case 'approve':
      return { ...file, claim: claim && { ...inPhase(claim, 'waiting', now), approved: true } };
    case 'reject':
    case 'dismiss':
      return { ...file, claim: claim && inPhase(claim, 'dismissed', now, `${PAST_TENSE[action]} by ${by}.`) };
    case 'retry':
      return { ...withoutClaim(file, 'A person asked for a fresh attempt.', moment), spentUsd: 0, blocks: [] };
    case 'mute':
    case 'unmute':
      return { ...file, muted: action === 'mute' };
  }
}
