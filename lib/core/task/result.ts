import type { Round } from '../../protocol/answers.ts';
import type { JobResult, RoundOutcome } from '../../protocol/requests.ts';
import { clip } from '../../util/text.ts';
import {
  type Claim,
  type DebtFile,
  inPhase,
  type Job,
  type Moment,
  noted,
  type Refusal,
  retireStray,
  stopped,
} from '../debt/file.ts';
import { branchOf } from './claim.ts';
import { ended, failedStart, OVER, runs } from './job.ts';
import { handBackText, roundLines, stopRule } from './stop-rules.ts';

/** There is no limit on rounds, but a row has a size. The stop rules look back three at most. */
const ROUNDS_KEPT = 100;
const ROUNDS_WITH_DETAIL = 5;

type RoundResult = JobResult & { outcome: RoundOutcome };

const isRound = (result: JobResult): result is RoundResult =>
  result.outcome !== 'error' && result.outcome !== 'nothing-to-fix';

function roundOf(job: Job, earlier: Round[], result: RoundResult): Round {
  const { outcome, headBefore, headAfter, engine, costUsd, detail } = result;
  const failure = (!job.conflict && result.failure?.trim()) || job.signature;
  const round = { job: job.id, outcome, headBefore, headAfter, failure };
  return { ...round, rule: stopRule(earlier, round), engine, costUsd, detail: detail && clip(detail, 1500) };
}

function judged(file: DebtFile, before: Claim, round: Round, { pullRequest }: JobResult, now: number): Claim {
  const earlier = before.rounds.filter(({ job }) => job !== round.job);
  const rounds = [...earlier, round]
    .slice(-ROUNDS_KEPT)
    .map((kept, index, all) => (index < all.length - ROUNDS_WITH_DETAIL ? { ...kept, detail: undefined } : kept));
  const pushed = (round.outcome === 'fixed' || round.outcome === 'merged') && round.rule !== 'unchanged';
  const old = before.fix ?? (pushed ? { branch: branchOf(file, before), heads: [], dropIds: [] } : undefined);
  const fix = old && {
    ...old,
    pullRequest: pullRequest ?? before.fix?.pullRequest,
    heads: [...new Set([...old.heads, ...(pushed && round.headAfter ? [round.headAfter] : [])])].slice(-ROUNDS_KEPT),
    head: round.headAfter ?? (pushed ? undefined : before.fix?.head),
    // CI may fail a first push before its result gets here.
    since: earlier.length > 0 ? now : 0,
    drop: undefined,
    excused: [],
    owesPutBack: earlier.length > 0,
  };
  const claim = { ...before, rounds, fix, failedStarts: 0 };

  if (round.rule || round.outcome === 'handback') {
    const text = handBackText(round);
    return stopped(claim, 'handed-back', now, text, [text, '', ...roundLines(rounds).slice(-20)].join('\n'));
  }
  if (!fix) return stopped(claim, 'handed-back', now, 'The fixer found the failure flaky, and had nothing to push.');
  return inPhase(claim, 'ready', now);
}

/** A result that comes again replaces its round, and is judged again unless the claim has moved on. It is not paid again. */
function collectAgain(file: DebtFile, id: string, result: JobResult, now: number): DebtFile | Refusal {
  const past = file.pastJobs.find((job) => job.id === id);
  if (!past?.reported) return OVER;
  const { claim } = file;
  const index = claim?.rounds.findIndex(({ job }) => job === id) ?? -1;
  if (!claim || index < 0 || !isRound(result)) return file;

  const round = roundOf(past, claim.rounds.slice(0, index), result);
  if (JSON.stringify(round) === JSON.stringify(claim.rounds[index])) return file;
  const untouched = claim.phaseAt === past.endedAt && index === claim.rounds.length - 1 && !claim.fix?.drop;
  return {
    ...file,
    claim: untouched
      ? { ...judged(file, claim, round, result, now), phaseAt: past.endedAt }
      : { ...claim, rounds: claim.rounds.with(index, round) },
  };
}

export function collect(file: DebtFile, id: string, result: JobResult, moment: Moment): DebtFile | Refusal {
  const { now } = moment;
  if (!runs(file, id)) return collectAgain(file, id, result, now);
  if (result.outcome === 'error')
    return failedStart(file, result.detail || 'The runner reported an error.', moment, result);
  if (!file.job.worker) return { refused: 'This job has not been started.' };

  const next = (claim: Claim) =>
    isRound(result)
      ? judged(file, claim, roundOf(file.job, claim.rounds, result), result, now)
      : inPhase(claim, 'nothing-to-fix', now);
  const done = ended(file, now, next, result);
  // This fixer has accounted for the branch: either it is the fix, or what an earlier one left there is of no use.
  const isUseless = file.strayBranch !== undefined && !done.claim?.fix;
  const tidied = isUseless
    ? retireStray(done, 'A later fixer did not use this change.', now)
    : { ...done, strayBranch: undefined };
  return noted(tidied, now, `The fixer reported ${result.outcome}`, result.engine);
}
