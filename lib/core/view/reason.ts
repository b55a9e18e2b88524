import { dollars, iso, utc } from '../../util/text.ts';
import type { Capacity } from '../capacity/capacity.ts';
import type { Claim, DebtFile, Moment } from '../debt/file.ts';
import { debtsOf, durableDebts, isCovered, mostSeen } from '../debt/status.ts';
import { wasPutBack } from '../task/landing.ts';
import { type CommonCauses, needOf, waitOf } from '../task/queue.ts';

export const UNREADABLE_BOOKS =
  "The project's row in the ledger cannot be read, so nothing starts. `master-debt resume` rebuilds it from the files.";

export interface Surroundings extends Moment {
  /** Undefined where the row cannot be read. */
  books: Capacity | undefined;
  common: CommonCauses;
}

function whyQueued(file: DebtFile, claim: Claim, around: Surroundings): string {
  if (!around.books) return UNREADABLE_BOOKS;
  const need = needOf(file, around);
  if (!need)
    return `Start ${claim.failedStarts} of ${around.project.maxSpawnAttempts} failed, and another follows. ${claim.reason}`;
  const wait = waitOf(file, need, around.books, around.common, around) ?? 'It is next in line.';
  return need.followUp ? `Its fix was dropped and needs another round. ${wait}` : wait;
}

function whyReady(file: DebtFile, claim: Claim): string {
  if (claim.phase === 'merged') return 'The fix is merged. Waiting for the default branch to report.';
  if (!debtsOf(file).some((debt) => isCovered(claim, debt))) {
    return 'The fix is ready, and the file now fails differently. If the fix has landed, `retry` starts on the new failure.';
  }
  if (claim.fix && wasPutBack(claim.fix)) {
    return 'The fix was dropped through no fault of its own. It is put back once for each head and base.';
  }
  return 'The fix is waiting to be merged.';
}

function whyResolved({ phase }: Claim): string {
  if (phase === 'nothing-to-fix') return 'The fixer found the check already passing.';
  return phase === 'merged'
    ? 'The fix landed, and no check lists the file any more.'
    : 'No check lists the file any more.';
}

/** Why the file waits or stopped, in a sentence. */
export function reasonOf(file: DebtFile, around: Surroundings): string {
  const { status, claim, job } = file;
  const { project } = around;
  if (status === 'muted') return 'Muted: it is tracked, and nothing is offered or started for it.';
  if (status === 'watching' || !claim) {
    if (durableDebts(file, project).length === 0)
      return `Seen in ${mostSeen(file)} of the ${project.confirmCount} runs that confirm it.`;
    return project.mode === 'watch'
      ? 'Confirmed. The project is in watch mode, so nothing is offered or started.'
      : 'Not reported for too long to act on (pruneAfter). It is taken up if it is reported again.';
  }
  switch (status) {
    case 'queued':
      return whyQueued(file, claim, around);
    case 'awaiting-approval':
      return `Waiting for a person to approve a fixer, which reserves ${dollars(project.budget.perJobUsd)}.`;
    case 'dismissed':
      return `${claim.reason} It is offered again after ${utc(iso(claim.phaseAt + project.timing.reofferAfter))}.`;
    case 'fixing':
      return job?.worker ? `A fixer is at work, in round ${claim.rounds.length + 1}.` : 'A fixer is starting.';
    case 'ready':
      return whyReady(file, claim);
    case 'resolved':
      return whyResolved(claim);
    default:
      return claim.reason ?? '';
  }
}
