import type { Overview } from '../../protocol/answers.ts';
import { checkOfPath, isCheckPath } from '../../protocol/failure.ts';
import { iso } from '../../util/text.ts';
import {
  type Capacity,
  DAY_MS,
  dayOf,
  moneyOn,
  reserved,
  UNREADABLE_CAPACITY,
  UNUSED_CAPACITY,
} from '../capacity/capacity.ts';
import { outageText } from '../capacity/outage.ts';
import type { Backlog } from '../capacity/queue.ts';
import type { Moment } from '../decision.ts';
import type { Newest } from '../evidence/records.ts';
import { fileViewOf } from './file-view.ts';
import { flakyTestsOf } from './flaky-tests.ts';
import { surroundingsOf } from './reason.ts';
import { DAYS_SHOWN, type Stats, withPass } from './stats.ts';
import { pullViewOf } from './task-view.ts';

export interface Records extends Backlog {
  capacity: Capacity | undefined;
  stats: Stats | undefined;
  reportedAt: number | undefined;
  /** By check. */
  newest: Map<string, Newest>;
}

export function overviewOf(records: Records, moment: Moment): Overview {
  const { debts, tasks, capacity, stats, reportedAt } = records;
  const { project, now } = moment;
  const around = surroundingsOf(records, capacity, moment);
  const known = capacity ?? UNUSED_CAPACITY;
  const { spentUsd, reservedUsd } = moneyOn(known, dayOf(now));
  const { openByDay, landed } = withPass(stats, records, moment);
  const days = Array.from({ length: DAYS_SHOWN }, (_, index) => dayOf(now - (DAYS_SHOWN - 1 - index) * DAY_MS));
  const files = [...debts.values()]
    .filter((debt) => debt.status !== null)
    .sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path))
    .map((debt) => fileViewOf(debt, around));
  return {
    project: project.name,
    builtAt: iso(now),
    reconciledAt: stats && iso(stats.reconciledAt),
    reconcileEveryMs: project.timing.reconcileEvery,
    reportedAt: reportedAt === undefined ? undefined : iso(reportedAt),
    enabled: project.enabled,
    mode: project.mode,
    paused: known.paused,
    trouble: capacity ? outageText(capacity.failing) : UNREADABLE_CAPACITY,
    confirmCount: project.confirmCount,
    slots: { used: reserved(known, 'slot').length, limit: project.maxInFlight },
    budget: {
      spentTodayUsd: spentUsd,
      reservedTodayUsd: reservedUsd,
      ...project.budget,
      totalPerDayUsd: project.totalPerDayUsd,
    },
    days: days.map((day) => ({ day, openFiles: openByDay[day], spentUsd: known.spentByDay[day] ?? 0 })),
    landed: landed.map(({ file, at, costUsd, tookMs, held }) => ({ file, at: iso(at), costUsd, tookMs, held })),
    files,
    flaky: flakyTestsOf([...debts.values()], records.newest),
    redChecks: files
      .filter(({ file, checks }) => isCheckPath(file) && checks.length > 0)
      .map(({ file, status, seen }) => ({ check: checkOfPath(file), status, seen })),
    pulls: [...tasks.values()].flatMap((task) => pullViewOf(task, around) ?? []),
  };
}
