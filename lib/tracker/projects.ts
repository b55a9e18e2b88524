import type { Overview } from '../protocol/answers.ts';
import { groupsIn, sizeOf, type Totals } from './totals.ts';

export interface ProjectSummary
  extends Pick<Overview, 'project' | 'mode' | 'enabled' | 'paused' | 'reportedAt' | 'reconciledAt'> {
  /** Why the project is not at work, in a few words. */
  halt?: string;
  /** Files, checks and pull requests, counted as the section of that name counts them. */
  needAPerson: number;
  fixesToMerge: number;
  openFiles: number;
  spentTodayUsd: number;
}

/** After three missed reconcile passes, and no sooner than a minute, since clocks differ. */
export const staleAfterMs = ({ reconcileEveryMs }: Overview): number => Math.max(3 * reconcileEveryMs, 60_000);

/** How long upkeep has not run, where that is too long. */
export function upkeepGapMs(overview: Overview): number | undefined {
  const { builtAt, reconciledAt = builtAt } = overview;
  const gap = Date.parse(builtAt) - Date.parse(reconciledAt);
  return gap > staleAfterMs(overview) ? gap : undefined;
}

function haltOf(overview: Overview): string | undefined {
  if (!overview.enabled) return 'not enabled';
  if (upkeepGapMs(overview)) return 'upkeep has stopped';
  if (overview.trouble) return 'cannot start fixers';
  if (overview.paused) return 'paused';
  return overview.reportedAt ? undefined : 'no report yet';
}

export function projectSummaryOf(overview: Overview, { groups, openFiles, fixesToMerge }: Totals): ProjectSummary {
  const { project, mode, enabled, paused, reportedAt, reconciledAt, budget } = overview;
  return {
    project,
    mode,
    enabled,
    paused,
    reportedAt,
    reconciledAt,
    halt: haltOf(overview),
    needAPerson: sizeOf(groupsIn('attention', groups)),
    fixesToMerge,
    openFiles,
    spentTodayUsd: budget.spentTodayUsd,
  };
}

export const neediestFirst = (a: ProjectSummary, b: ProjectSummary): number =>
  b.needAPerson - a.needAPerson || b.fixesToMerge - a.fixesToMerge || b.openFiles - a.openFiles;
