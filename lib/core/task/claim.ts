import { FIX_BRANCH_PREFIX } from '../../protocol/fix-branch.ts';
import { clip, dollars, firstLine, shortHash } from '../../util/text.ts';
import { usd } from '../capacity/capacity.ts';
import { MAX_CHECKS } from '../debt/check-states.ts';
import {
  type Claim,
  type DebtFile,
  inPhase,
  type Moment,
  needsAPerson,
  noted,
  retireFix,
  stopped,
} from '../debt/file.ts';
import { applies, type Debt, debtsOf, durableDebts, isCovered, isLanding, statusOf } from '../debt/status.ts';
import { hasGoneQuiet } from '../evidence/evidence.ts';

const MAX_UNPUBLISHED = 20;
const MAX_BLOCKS = 4;

export const coversOf = (debts: Debt[]): Claim['covers'] =>
  debts.map(({ check, fingerprint, episode }) => ({ check, fingerprint, episode }));

export function branchOf(file: DebtFile, claim: Claim): string {
  const known = claim.fix?.branch ?? file.strayBranch;
  if (known) return known;
  const name = file.file.replace(/^.*\//, '').replace(/[^A-Za-z0-9]+/g, '-');
  return `${FIX_BRANCH_PREFIX}${`${name.slice(0, 40)}-${claim.id.slice(0, 8)}`.replace(/^-+/, '').replace(/--/g, '-')}`;
}

/** Takes the claim off the file. Its pull request is only closed by a later pass, since that cannot be undone. */
export const withoutClaim = (file: DebtFile, reason: string, { project, now }: Moment): DebtFile => ({
  ...retireFix(file, reason, now + project.timing.reconcileEvery),
  claim: undefined,
});

function claimed(file: DebtFile, debt: Debt, moment: Moment): DebtFile {
  const { now } = moment;
  const [first] = debt.failures;
  const claim: Claim = {
    id: shortHash(JSON.stringify([moment.project.name, file.file, now, file.history.at(-1)])),
    createdAt: now,
    owner: debt.owner,
    covers: coversOf(debtsOf(file)),
    phase: 'waiting',
    phaseAt: now,
    approved: false,
    failedStarts: 0,
    signature: clip([first?.name ?? file.file, firstLine(first?.message ?? '')].filter(Boolean).join(': '), 200),
    workedMs: 0,
    costUsd: 0,
    rounds: [],
  };
  const old = file.claim;
  const stop =
    old && needsAPerson(old.phase)
      ? [{ covers: old.covers.slice(0, 10), phase: old.phase, reason: old.reason ?? '' }]
      : [];
  const block = file.blocks.find((earlier) => isCovered(earlier, debt));
  const next = {
    ...withoutClaim(file, 'The debt that this fix was for has gone or changed.', moment),
    claim: block ? stopped(claim, block.phase, now, block.reason) : claim,
    blocks: [...file.blocks.filter((earlier) => earlier !== block), ...stop].slice(-MAX_BLOCKS),
    // A merge takes a person or the repository's rules, so a fresh budget after one cannot run away.
    spentUsd: old?.phase === 'merged' ? 0 : file.spentUsd,
  };
  return noted(next, now, `Confirmed by ${debt.check}`);
}

/** Lets a claim take in what is the same debt: a check that shows it too, or anything at all before the work starts. */
function widened(file: DebtFile, claim: Claim, moment: Moment): Claim {
  const inForce = applies(file, claim, moment);
  const unstarted = !claim.fix && (claim.phase === 'waiting' || claim.phase === 'offered');
  const belongs = (debt: Debt) => {
    if (inForce && unstarted) return true;
    if (!claim.covers.some(({ fingerprint }) => fingerprint === debt.fingerprint)) return false;
    // Debt that goes and comes back under a running fixer is still that fixer's.
    return file.job !== undefined || (inForce && !claim.covers.some(({ check }) => check === debt.check));
  };
  const added = debtsOf(file).filter((debt) => !isCovered(claim, debt) && belongs(debt));
  if (added.length === 0) return claim;
  const others = claim.covers.filter(({ check }) => !added.some((debt) => debt.check === check));
  return { ...claim, covers: [...others, ...coversOf(added)].slice(-MAX_CHECKS) };
}

/** The confirmed debt, if any, that the file's claim neither covers nor holds back. */
function unclaimedDebt(file: DebtFile, moment: Moment): Debt | undefined {
  const { claim, job, muted } = file;
  if (job || muted || moment.project.mode === 'watch') return undefined;
  const { project, now } = moment;
  const durable = durableDebts(file, project).filter(
    (debt) => !hasGoneQuiet(debt.reportedAt, now, project.timing.pruneAfter),
  );
  if (!claim || !applies(file, claim, moment)) return durable[0];
  return isLanding(claim) ? undefined : durable.find((debt) => !isCovered(claim, debt));
}

/** The steps that follow from the evidence, the settings and the time alone. */
function progressed(file: DebtFile, claim: Claim, moment: Moment): Claim {
  const { project, now } = moment;
  const { perJobUsd, perFileUsd } = project.budget;
  const inForce = applies(file, claim, moment) && !file.muted;

  if (claim.phase === 'offered' && !(inForce && project.mode === 'ask' && project.enabled)) {
    return inPhase(claim, 'waiting', now);
  }
  if (!inForce || project.mode === 'watch') return claim;

  const confirmedAgain = durableDebts(file, project).some((debt) => isCovered(claim, debt));
  if (claim.phase === 'retired') {
    return stopped(
      { ...claim, fix: undefined },
      'handed-back',
      now,
      'Its fix was closed when the check passed, but a late job of that run still failed.',
    );
  }
  if (claim.phase === 'nothing-to-fix' && confirmedAgain) {
    const reason = 'Not reproducible: the fixer found the check passing, yet CI has confirmed the failure again.';
    return stopped(claim, 'handed-back', now, reason);
  }
  if (claim.phase === 'merged' && confirmedAgain) {
    return stopped(claim, 'handed-back', now, 'The fix was merged, but later commits still fail the same way.');
  }
  // A limit of 0 stops the whole project, which is no reason to hand each of its files back.
  if (claim.phase === 'waiting' && perFileUsd > 0 && perJobUsd > 0 && usd(file.spentUsd + perJobUsd) > perFileUsd) {
    const spent = `${dollars(file.spentUsd)} of ${dollars(perFileUsd)} is spent, and a job reserves ${dollars(perJobUsd)}`;
    return stopped(claim, 'handed-back', now, `The file's budget (perFileUsd) is used up: ${spent}.`);
  }
  return claim;
}

function withClaim(file: DebtFile, step: (file: DebtFile, claim: Claim, moment: Moment) => Claim, moment: Moment) {
  const claim = file.claim && step(file, file.claim, moment);
  return claim === file.claim ? file : { ...file, claim };
}

/**
 * Brings claim and status in line with everything else. It follows every decision, so no decision has to think of the
 * others. Returns the same object where nothing is to change.
 */
export function refresh(stale: DebtFile, moment: Moment): DebtFile {
  let file = withClaim(stale, widened, moment);
  const debt = unclaimedDebt(file, moment);
  if (debt) file = claimed(file, debt, moment);
  file = withClaim(file, progressed, moment);

  const { now } = moment;
  const status = statusOf(file, moment);
  if (status === file.status) return file;
  const change = { from: file.status, to: status, at: now };
  const id = shortHash(JSON.stringify([moment.project.name, file.file, file.since, change]));
  return {
    ...noted(file, now, status ? `Became ${status}` : 'Passed before it was confirmed'),
    status,
    since: now,
    unpublished: [...file.unpublished, { id, ...change }].slice(-MAX_UNPUBLISHED),
  };
}
