import type { Overview } from '../protocol/answers.ts';
import { sum } from '../util/lists.ts';

export interface Summary {
  slots: Overview['slots'];
  spend: {
    todayUsd: number;
    reservedUsd: number;
    perDayUsd: number;
    /** `perDayUsd` is the limit of the whole service, so projects that are not shown may have used the rest. */
    shared: boolean;
  };
  days: Overview['days'];
  landed: {
    count: number;
    held: number;
    /** All spend over the fixes that landed, so attempts that failed are in it. */
    costPerFixUsd?: number;
    medianMs?: number;
  };
}

function median(numbers: number[]): number | undefined {
  const sorted = numbers.toSorted((a, b) => a - b);
  const middle = sorted.slice(Math.floor((sorted.length - 1) / 2), Math.floor(sorted.length / 2) + 1);
  return middle.length ? sum(middle, Number) / middle.length : undefined;
}

function daysOf(overviews: Overview[]): Overview['days'] {
  const totals = new Map<string, Overview['days'][number]>();
  for (const { day, openFiles, spentUsd } of overviews.flatMap(({ days }) => days)) {
    const total = totals.get(day) ?? { day, spentUsd: 0 };
    total.spentUsd += spentUsd;
    if (openFiles !== undefined) total.openFiles = (total.openFiles ?? 0) + openFiles;
    totals.set(day, total);
  }
  return [...totals.values()].sort((a, b) => a.day.localeCompare(b.day)).slice(-30);
}

export function summaryOf(overviews: Overview[]): Summary {
  const days = daysOf(overviews);
  const landed = overviews.flatMap((overview) => overview.landed);
  const ownLimitUsd = sum(overviews, ({ budget }) => budget.perDayUsd);
  const totalLimitUsd = overviews[0]?.budget.totalPerDayUsd ?? Number.POSITIVE_INFINITY;
  return {
    slots: { used: sum(overviews, ({ slots }) => slots.used), limit: sum(overviews, ({ slots }) => slots.limit) },
    spend: {
      todayUsd: sum(overviews, ({ budget }) => budget.spentTodayUsd),
      reservedUsd: sum(overviews, ({ budget }) => budget.reservedTodayUsd),
      perDayUsd: Math.min(ownLimitUsd, totalLimitUsd),
      shared: totalLimitUsd <= ownLimitUsd,
    },
    days,
    landed: {
      count: landed.length,
      held: landed.filter(({ held }) => held).length,
      costPerFixUsd: landed.length ? sum(days, ({ spentUsd }) => spentUsd) / landed.length : undefined,
      medianMs: median(landed.map(({ tookMs }) => tookMs)),
    },
  };
}
