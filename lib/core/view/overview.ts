import type { FileView, Overview, TriageAnswer } from '../../protocol/answers.ts';
import type { Failure } from '../../protocol/failure.ts';
import { iso } from '../../util/text.ts';
import { type Capacity, DAY_MS, dayOf, heldOf, moneyOn, UNUSED_CAPACITY } from '../capacity/capacity.ts';
import type { DebtFile, Moment } from '../debt/file.ts';
import { debtsOf, mostSeen, seenOf } from '../debt/status.ts';
import { actionsOpen } from '../task/actions.ts';
import { branchOf } from '../task/claim.ts';
import { commonCauses } from '../task/queue.ts';
import { reasonOf, type Surroundings, UNREADABLE_BOOKS } from './reason.ts';
import { DAYS_SHOWN, isOpen, type Stats } from './stats.ts';

/** The file's failures over all its checks. One that several checks list is one failure. */
export function failuresOf(file: DebtFile): { failures: Failure[]; count: number } {
  const failures: Failure[] = [];
  const listed = new Set<string>();
  const sets = new Set<string>();
  let count = 0;
  for (const debt of debtsOf(file)) {
    if (sets.has(debt.fingerprint)) continue;
    sets.add(debt.fingerprint);
    const fresh = debt.failures.filter(({ hash }) => !listed.has(hash));
    count += debt.count - (debt.failures.length - fresh.length);
    for (const { hash, kind, name, message, line } of fresh) {
      listed.add(hash);
      failures.push({ kind, file: file.file, name, message, line });
    }
  }
  return { failures, count };
}

type Glance = NonNullable<TriageAnswer['files']>[number];

export function glanceOf(file: DebtFile): Glance {
  const opened = debtsOf(file).map((debt) => debt.openedAt);
  return {
    file: file.file,
    status: file.status ?? 'resolved',
    seen: mostSeen(file),
    firstSeen: iso(opened.length > 0 ? Math.min(...opened) : (file.claim?.createdAt ?? file.since)),
    pullRequest: file.status === 'watching' ? undefined : file.claim?.fix?.pullRequest,
  };
}

export function viewOf(file: DebtFile, around: Surroundings): FileView {
  const debts = debtsOf(file);
  const { failures, count } = failuresOf(file);
  // A watched file may still carry the claim of its earlier debt, which says nothing about this one.
  const claim = file.status === 'watching' ? undefined : file.claim;
  return {
    ...glanceOf(file),
    failures,
    failureCount: count,
    checks: debts.map((debt) => ({
      check: debt.check,
      seen: seenOf(file, debt),
      runs: debt.votes.map((vote) => vote.run),
      reportedAt: iso(debt.reportedAt),
    })),
    reason: reasonOf(file, around),
    actions: actionsOpen(file),
    owner: claim ? claim.owner : debts.find((debt) => debt.owner)?.owner,
    since: iso(file.since),
    claim: claim?.id,
    branch: claim && (claim.fix ? !claim.fix.retired : file.job) ? branchOf(file, claim) : undefined,
    runUrl: file.job?.url,
    spentUsd: file.spentUsd,
    rounds: claim?.rounds ?? [],
    history: file.history.map(({ at, what, by }) => ({ at: iso(at), what, by })),
  };
}

export interface Records {
  files: DebtFile[];
  books: Capacity | undefined;
  stats: Stats | undefined;
  reportedAt: number | undefined;
}

export function overviewOf({ files, books, stats, reportedAt }: Records, moment: Moment): Overview {
  const { project, now } = moment;
  const around = { ...moment, books, common: commonCauses(files) };
  const known = books ?? UNUSED_CAPACITY;
  const { spent, reserved } = moneyOn(known, dayOf(now));
  const openByDay = { ...stats?.openByDay, [dayOf(now)]: files.filter(isOpen).length };
  return {
    project: project.name,
    builtAt: iso(now),
    reconciledAt: stats && iso(stats.reconciledAt),
    reconcileEveryMs: project.timing.reconcileEvery,
    reportedAt: reportedAt === undefined ? undefined : iso(reportedAt),
    enabled: project.enabled,
    mode: project.mode,
    paused: known.paused,
    trouble: books ? undefined : UNREADABLE_BOOKS,
    confirmCount: project.confirmCount,
    slots: { used: heldOf(known, 'slot').length, limit: project.maxInFlight },
    budget: { spentTodayUsd: spent, reservedTodayUsd: reserved, ...project.budget },
    days: Array.from({ length: DAYS_SHOWN }, (_, index) => dayOf(now - (DAYS_SHOWN - 1 - index) * DAY_MS)).map(
      (day) => ({
        day,
        openFiles: openByDay[day],
        spentUsd: known.spentByDay[day] ?? 0,
      }),
    ),
    landed: (stats?.landed ?? []).map(({ file, at, costUsd, tookMs, held }) => ({
      file,
      at: iso(at),
      costUsd,
      tookMs,
      held,
    })),
    files: files
      .filter((file) => file.status !== null)
      .sort((a, b) => Number(a.file > b.file) - Number(a.file < b.file))
      .map((file) => viewOf(file, around)),
  };
}
