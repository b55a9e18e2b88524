import type { Overview } from '../protocol/answers.ts';
import { span } from '../util/text.ts';
import { commandLine, line } from './words.ts';

export interface Notice {
  level: 'error' | 'warning';
  text: string;
  command?: string;
}

export interface Summary {
  slots: Overview['slots'];
  spend: { todayUsd: number; reservedUsd: number; perDayUsd: number };
  days: Overview['days'];
  landed: {
    count: number;
    held: number;
    /** All spend over the fixes that landed, so attempts that failed are in it. */
    costPerFixUsd?: number;
    medianMs?: number;
  };
}

export const sum = <T>(list: T[], pick: (item: T) => number): number =>
  list.reduce((total, item) => total + pick(item), 0);

/** Three missed passes are no accident. Below a minute, clocks differ by more than that. */
export const staleAfterMs = ({ reconcileEveryMs }: Overview): number => Math.max(3 * reconcileEveryMs, 60_000);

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
  return {
    slots: { used: sum(overviews, ({ slots }) => slots.used), limit: sum(overviews, ({ slots }) => slots.limit) },
    spend: {
      todayUsd: sum(overviews, ({ budget }) => budget.spentTodayUsd),
      reservedUsd: sum(overviews, ({ budget }) => budget.reservedTodayUsd),
      perDayUsd: sum(overviews, ({ budget }) => budget.perDayUsd),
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

/** What holds up a whole project. */
export function noticesOf(overview: Overview): Notice[] {
  const { project, builtAt, reconciledAt = builtAt } = overview;
  const sincePassMs = Date.parse(builtAt) - Date.parse(reconciledAt);
  const doctor = commandLine(project, 'doctor');
  const notices: Notice[] = [];
  if (overview.trouble) notices.push({ level: 'error', text: line(overview.trouble, 1000), command: doctor });
  if (sincePassMs > staleAfterMs(overview))
    notices.push({ level: 'error', text: `No upkeep pass has run for ${span(sincePassMs)}.`, command: doctor });
  if (!overview.enabled)
    notices.push({ level: 'warning', text: 'Nothing is accepted or started until the settings have "enabled": true.' });
  else if (!overview.reportedAt)
    notices.push({ level: 'warning', text: 'The default branch has not reported yet.', command: doctor });
  if (overview.paused)
    notices.push({
      level: 'warning',
      text: 'Paused: debt is tracked, and no new fixer starts.',
      command: commandLine(project, 'resume'),
    });
  return notices;
}
