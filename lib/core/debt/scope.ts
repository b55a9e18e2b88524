// Which of a file's open debt each claim is about, and what is left for a new one.
import type { Project } from '../../protocol/settings.ts';
import type { Moment } from '../decision.ts';
import { type CheckState, countVotes, hasGoneQuiet, type Recount } from '../evidence/evidence.ts';
import { type Claim, isStopped, type Scope } from './claim.ts';
import type { Debt } from './debt.ts';

/** Keeps a row with all its claims within a ledger item. Beyond it, a block holds by its fingerprint alone. */
export const FAILURES_IN_A_SCOPE = 500;

/** One check's open debt in a file. */
export type RedCheck = NonNullable<CheckState['debt']> &
  Pick<CheckState, 'check' | 'reportedAt' | 'intervalMs' | 'silent'>;

export const redChecksOf = (debt: Debt): RedCheck[] =>
  [...debt.checks, ...(debt.requested ?? [])].flatMap(({ check, reportedAt, intervalMs, silent, debt: open }) =>
    // The spread comes last because V8 is several times slower at adding to a copy, and this runs for every file.
    open ? [{ check, reportedAt, intervalMs, silent, ...open }] : [],
  );

/** After a merge, or a fixer that found nothing to fix, the debt has to be confirmed all over again. */
export function recountOf(debt: Debt | undefined): Recount | undefined {
  const ended = debt?.blocks.findLast(({ state }) => state === 'merged' || state === 'nothing-to-fix');
  return ended && { after: ended.stateAt, commitTime: ended.mergeTime };
}

export const seenOf = (debt: Debt, red: RedCheck): number => countVotes(red.votes, recountOf(debt));

export const mostSeen = (debt: Debt): number => Math.max(0, ...redChecksOf(debt).map((red) => seenOf(debt, red)));

export const confirmedChecks = (debt: Debt, project: Project): RedCheck[] =>
  redChecksOf(debt).filter((red) => !red.silent && seenOf(debt, red) >= project.confirmCount);

/** The check has been red ever since the claim was made, though perhaps in another way. */
export const continues = ({ covers }: Scope, red: RedCheck): boolean =>
  covers.some(({ check, episode }) => check === red.check && episode === red.episode);

export const isCovered = (scope: Scope, red: RedCheck): boolean =>
  continues(scope, red) &&
  scope.covers.some(({ check, fingerprint }) => check === red.check && fingerprint === red.fingerprint);

/** The hashes of the failures that stopped tasks were for. Nobody pays for them again until they have passed. */
export function sparedIn(debt: Debt): Set<string> {
  const reds = redChecksOf(debt);
  const standing = debt.blocks.filter((block) => isStopped(block.state) && reds.some((red) => continues(block, red)));
  return new Set(standing.flatMap((block) => block.failures));
}

/** The block that keeps a check's debt from a new task: it is the same debt, or what is left of it. */
function blockOn(debt: Debt, red: RedCheck): Claim | undefined {
  const exact = debt.blocks.findLast((block) => isCovered(block, red));
  if (exact || debt.blocks.length === 0 || red.count > red.failures.length) return exact;
  const spared = sparedIn(debt);
  if (!red.failures.every(({ hash }) => spared.has(hash))) return undefined;
  return debt.blocks.findLast(
    (block) => isStopped(block.state) && red.failures.some(({ hash }) => block.failures.includes(hash)),
  );
}

export const unblockedChecks = (debt: Debt): RedCheck[] => redChecksOf(debt).filter((red) => !blockOn(debt, red));

/** What a new claim on the file would be for. */
export function scopeOf(debt: Debt): Scope {
  const reds = unblockedChecks(debt);
  const spared = sparedIn(debt);
  const hashes = new Set(reds.flatMap((red) => red.failures.map(({ hash }) => hash)));
  return {
    covers: reds.map(({ check, fingerprint, episode }) => ({ check, fingerprint, episode })),
    failures: [...hashes].filter((hash) => !spared.has(hash)).slice(0, FAILURES_IN_A_SCOPE),
  };
}

/** Whether a claim is about the debt that the file has now. */
export function applies(debt: Debt, claim: Claim, project: Project): boolean {
  const reds = redChecksOf(debt);
  if (debt.blocks.includes(claim)) return reds.some((red) => blockOn(debt, red) === claim);
  if (claim.hasFix) return reds.some((red) => continues(claim, red));
  return (claim.requested ? reds : confirmedChecks(debt, project)).some((red) => isCovered(claim, red));
}

/** Whether the file's active task keeps any other from having it. */
export const isHeld = (debt: Debt, project: Project): boolean =>
  debt.task !== undefined && (debt.task.state === 'fixing' || applies(debt, debt.task, project));

/** The confirmed debt, if any, that a new task should be made for. */
export function unclaimedChecks(debt: Debt, { project, now }: Moment): RedCheck[] {
  if (debt.muted || project.mode === 'watch' || isHeld(debt, project)) return [];
  return confirmedChecks(debt, project).filter(
    (red) => !hasGoneQuiet(red, now, project.timing.pruneAfter) && !blockOn(debt, red),
  );
}
