import type { Round, StopRule } from '../../protocol/answers.ts';

export const FLAKY_ROUNDS_IN_A_ROW = 3;

export const conflictSignature = (base: string): string => `merge conflict with ${base}`;

/** Agents quote and space a name differently from one round to the next. */
const essence = (signature: string): string => signature.replace(/['"`‘’“”\s]/g, '');

/** The rule, if any, by which `round` made no progress after the earlier `rounds`. */
export function stopRule(rounds: Round[], round: Round): StopRule | undefined {
  const { outcome, headBefore, headAfter } = round;
  if (outcome === 'handback') return undefined;
  if (outcome === 'unchanged' || (outcome !== 'flaky' && headBefore && headBefore === headAfter)) return 'unchanged';

  const lastSolid = rounds.findLastIndex((earlier) => earlier.outcome !== 'flaky');
  const solid = rounds[lastSolid];
  const repaired = solid?.outcome === 'fixed' || solid?.outcome === 'merged';
  if (repaired && essence(solid.failure) === essence(round.failure)) return 'repeated';

  const flakyInARow = rounds.length - lastSolid;
  return outcome === 'flaky' && flakyInARow >= FLAKY_ROUNDS_IN_A_ROW ? 'flaky' : undefined;
}

export function handBackText({ rule, failure, detail }: Round): string {
  switch (rule) {
    case 'unchanged':
      return `Stop rule "unchanged": the round made no new commit for "${failure}".`;
    case 'repeated':
      return `Stop rule "repeated": "${failure}" came back after a round had dealt with it.`;
    case 'flaky':
      return `Stop rule "flaky": ${FLAKY_ROUNDS_IN_A_ROW} rounds in a row found nothing wrong, and the fix is still dropped.`;
    case undefined:
      return `The fixer handed the work back: ${detail || 'it gave no reason.'}`;
  }
}

export const roundLines = (rounds: Round[]): string[] =>
  rounds.map(({ outcome, failure }, index) => `Round ${index + 1}: ${outcome} (${failure})`);
