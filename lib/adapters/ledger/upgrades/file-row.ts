// In format 1 a file's row held both its evidence and the work on it. These make a debt and a task of it.
import { type Claim, isActive, type StateKind, type Stop } from '../../../core/debt/claim.ts';
import type { Debt } from '../../../core/debt/debt.ts';
import { FAILURES_IN_A_SCOPE } from '../../../core/debt/scope.ts';
import { branchFor, CAUSES_KEPT } from '../../../core/task/grouping.ts';
import { copyOf } from '../../../core/task/members.ts';
import type { Job, State } from '../../../core/task/state.ts';
import { type Change, type Effect, newTask, type PastJob, type Task } from '../../../core/task/task.ts';
import type { Round } from '../../../protocol/answers.ts';
import { redactedRound, redactedSet } from './secrets.ts';

type OldFix = Omit<Change, 'accepted'> & {
  branch: string;
  owesPutBack?: boolean;
  owesComment?: { id: string; text: string };
  mergeTime?: number;
};

interface OldClaim {
  id: string;
  createdAt: number;
  covers: Claim['covers'];
  phase:
    | Exclude<StateKind, 'forming' | 'queued' | 'needs-decision' | 'abandoned' | 'withdrawn'>
    | 'waiting'
    | 'retired';
  phaseAt: number;
  reason?: string;
  approved: boolean;
  card?: string;
  failedStarts: number;
  notBefore?: number;
  workedMs: number;
  costUsd: number;
  rounds: Round[];
  fix?: OldFix;
}

export interface FileRow extends Pick<Debt, 'status' | 'since' | 'muted' | 'slowestUndoMs' | 'spentUsd' | 'history'> {
  file: string;
  listings: Debt['checks'];
  claim?: OldClaim;
  blocks: { covers: Claim['covers']; phase: Stop; reason: string }[];
  job?: Job;
  pastJobs: PastJob[];
  strayBranch?: string;
  retiring: { fix: OldFix; reason: string }[];
  unpublished: Debt['outbox'];
}

function stateOf({ claim, job, since }: FileRow): State {
  if (!claim) return { kind: 'withdrawn', at: since };
  const { phase: kind, phaseAt: at, reason = '', notBefore: retryAt } = claim;
  if (job) return { kind: 'fixing', at, job };
  switch (kind) {
    case 'waiting':
    case 'fixing':
      return { kind: 'queued', at, failedStart: retryAt === undefined ? undefined : { reason, retryAt } };
    case 'offered':
      return { kind, at, card: claim.card ?? claim.id };
    case 'merged':
      return { kind, at, commitTime: claim.fix?.mergeTime };
    case 'retired':
      return { kind: 'abandoned', at };
    case 'ready':
    case 'nothing-to-fix':
      return { kind, at };
    default:
      return { kind, at, reason };
  }
}

function outboxOf({ claim, retiring }: FileRow): Effect[] {
  const fix = claim?.fix;
  return [
    ...(fix?.owesComment ? [{ type: 'comment' as const, ...fix.owesComment }] : []),
    ...(fix?.owesPutBack && !fix.retired ? [{ type: 'put-back' as const, since: fix.since }] : []),
    ...retiring.map((entry) => ({ type: 'retire' as const, ...entry })),
  ];
}

/** Undefined where there is no work to keep. A claim that only waited is now just confirmed debt. */
export function taskOfFile(row: FileRow, key: string): Task | undefined {
  const { claim, pastJobs, strayBranch } = row;
  const hasBegun = claim && (claim.phase !== 'waiting' || claim.approved);
  if (!hasBegun && !strayBranch && pastJobs.length + row.retiring.length === 0) return undefined;

  const { fix, id: ticket = key, createdAt = row.since, costUsd = 0, workedMs = 0, failedStarts = 0 } = claim ?? {};
  const causes = [...new Set(row.listings.flatMap(({ debt }) => debt?.causes ?? []))].slice(0, CAUSES_KEPT);
  const branch = fix?.branch ?? strayBranch ?? branchFor(row.file, ticket);
  // `approved` was also set by a start in auto mode, which is nobody's approval.
  const approval = row.history.findLast(({ what, at }) => what === 'Approved' && at >= createdAt);
  const fingerprints = claim?.covers.slice(0, 3).map((cover) => cover.fingerprint) ?? [];
  return {
    ...newTask({ id: key, subject: { kind: 'debts', files: [key], causes }, state: stateOf(row), createdAt, branch }),
    ticket,
    approval: claim?.approved && approval ? { by: approval.by ?? 'an admin', requested: false } : undefined,
    goneAt: row.listings.some(({ debt }) => debt) ? undefined : row.since,
    mayHavePushed: strayBranch !== undefined,
    change: fix && { ...fix, accepted: [], closed: fix.closed || fix.retired },
    rounds: claim?.rounds.map(redactedRound) ?? [],
    spend: { costUsd, recentUsd: costUsd, workedMs, failedStarts },
    pastJobs,
    landed: claim?.phase === 'merged' ? { at: claim.phaseAt, file: row.file, fingerprints } : undefined,
    outbox: outboxOf(row),
  };
}

export function debtOfFile(row: FileRow, key: string): Debt {
  const { file, listings, status, since, muted, slowestUndoMs, spentUsd, history, unpublished } = row;
  const failuresUnder = (covers: Claim['covers']) =>
    listings.flatMap(({ debt }) =>
      debt && covers.some(({ fingerprint }) => fingerprint === debt.fingerprint)
        ? debt.failures.map(({ hash }) => hash)
        : [],
    );
  const scope = (covers: Claim['covers']) => ({
    covers,
    failures: [...new Set(failuresUnder(covers))].slice(0, FAILURES_IN_A_SCOPE),
  });

  // An earlier block's task is not kept, and `retry` lifts it on the file's row.
  const blocks: Claim[] = row.blocks.map(({ covers, phase: state, reason }, index) => ({
    task: `${key}.${index}`,
    ...scope(covers),
    ...{ revision: 0, state, stateAt: since, reason, hasFix: false, requested: false, costUsd: 0, retries: 0 },
  }));
  const task = taskOfFile(row, key);
  const claim = task && row.claim && { task: key, ...scope(row.claim.covers), ...copyOf(task) };
  const active = claim && isActive(claim.state) ? claim : undefined;
  return {
    path: file,
    checks: listings.map((state) => ({ ...state, debt: state.debt && redactedSet(state.debt) })),
    status,
    since,
    confirmed: row.claim !== undefined,
    muted,
    slowestUndoMs,
    spentUsd,
    renewsBudget: row.claim?.phase === 'merged',
    task: active,
    blocks: claim && !active ? [...blocks, claim] : blocks,
    history,
    outbox: unpublished,
  };
}
