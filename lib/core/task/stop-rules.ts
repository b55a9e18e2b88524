import type { Round, StopRule } from '../../protocol/answers.ts';

export const FLAKY_ROUNDS_IN_A_ROW = 3;
const CATCH_UPS_IN_A_ROW = 3;

export const conflictSignature = (base: string): string => `merge conflict with ${base}`;

/** Agents quote and space a name differently from one round to the next. */
const normalised = (signature: string): string => signature.replace(/['"`‘’“”\s]/g, '');

/** A round is conclusive if it shows what was wrong. One that finds the checks passing does not, even if it merges. */
const lastConclusiveIn = (rounds: Round[]): number =>
  rounds.findLastIndex(({ outcome, caughtUp, rule }) => rule || (outcome !== 'flaky' && !caughtUp));

const sinceConclusive = (rounds: Round[]): Round[] => rounds.slice(lastConclusiveIn(rounds) + 1);

/** On a busy default branch there is always more to merge, so that cannot be the answer for ever. */
export const mayCatchUp = (rounds: Round[]): boolean =>
  sinceConclusive(rounds).filter(({ caughtUp }) => caughtUp).length < CATCH_UPS_IN_A_ROW;

/** The rounds since somebody else last pushed. What fails after their push may be their doing, and is no repeat. */
export function sinceLastPush(rounds: Round[], round: Round): Round[] {
  const first = [...rounds, round].findLastIndex(({ headBefore }, index) => {
    const left = rounds[index - 1]?.headAfter;
    return headBefore && left && headBefore !== left;
  });
  return rounds.slice(Math.max(0, first));
}

/** The rule, if any, by which `round` made no progress after the earlier `rounds`. */
export function stopRule(rounds: Round[], round: Round): StopRule | undefined {
  const { outcome, headBefore, headAfter } = round;
  if (outcome === 'handback') return undefined;
  if (outcome === 'unchanged' || (outcome !== 'flaky' && headBefore && headBefore === headAfter)) return 'unchanged';

  if (round.caughtUp) return mayCatchUp(rounds) ? undefined : 'flaky';

  const last = rounds[lastConclusiveIn(rounds)];
  const repaired = last?.outcome === 'fixed' || last?.outcome === 'merged';
  if (repaired && normalised(last.failure) === normalised(round.failure)) return 'repeated';

  const flakyInARow = sinceConclusive(rounds).filter((earlier) => earlier.outcome === 'flaky').length + 1;
  return outcome === 'flaky' && flakyInARow >= FLAKY_ROUNDS_IN_A_ROW ? 'flaky' : undefined;
}

export function handBackText({ rule, failure, detail }: Round): string {
  switch (rule) {
    case 'unchanged':
      return `Stop rule "unchanged": the round made no new commit for "${failure}".`;
    case 'repeated':
      return `Stop rule "repeated": "${failure}" came back after a round had dealt with it.`;
    case 'flaky':
      return `Stop rule "flaky": ${FLAKY_ROUNDS_IN_A_ROW} rounds in a row found nothing wrong, and it is still dropped.`;
    case undefined:
      return `The fixer handed the work back: ${detail || 'it gave no reason.'}`;
  }
}

export const roundLines = (rounds: Round[]): string[] =>
  rounds.map(({ outcome, failure }, index) => `Round ${index + 1}: ${outcome} (${failure})`);
