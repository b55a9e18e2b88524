// In format 1 the service stored messages as they were sent.
import type { FailureSet } from '../../../core/evidence/failure-set.ts';
import type { Round } from '../../../protocol/answers.ts';
import { redactFailure } from '../../../util/secrets.ts';

export const redactedSet = <T extends FailureSet>(set: T): T => ({ ...set, failures: set.failures.map(redactFailure) });

export const redactedEvidence = (evidence: { sets: Record<string, FailureSet> }) => ({
  ...evidence,
  sets: Object.fromEntries(Object.entries(evidence.sets).map(([id, set]) => [id, redactedSet(set)])),
});

export const redactedRound = (round: Round): Round =>
  round.failure ? { ...round, failure: redactFailure({ message: round.failure }).message } : round;
