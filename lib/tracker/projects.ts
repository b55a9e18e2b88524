import type { Overview } from '../protocol/answers.ts';
import { entriesOf, isOpen } from './entries.ts';
import { sectionOf } from './sections.ts';

export interface ProjectSummary
  extends Pick<Overview, 'project' | 'mode' | 'enabled' | 'paused' | 'reportedAt' | 'reconciledAt'> {
  /** Why the project is not at work, in a few words. */
  halt?: string;
  /** Tasks that have stopped, or wait for a decision, an approval or a merge. */
  needAPerson: number;
  openFiles: number;
  spentTodayUsd: number;
}

/** Three missed passes are no accident. Below a minute, clocks differ by more than that. */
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
  return overview.paused ? 'paused' : undefined;
}

function summaryOf(overview: Overview): ProjectSummary {
  const { project, mode, enabled, paused, reportedAt, reconciledAt, files, budget } = overview;
  return {
    project,
    mode,
    enabled,
    paused,
    reportedAt,
    reconciledAt,
    halt: haltOf(overview),
    needAPerson: entriesOf(overview).filter((entry) => ['attention', 'ready'].includes(sectionOf(entry))).length,
    openFiles: files.filter(isOpen).length,
    spentTodayUsd: budget.spentTodayUsd,
  };
}

/** Those that most need a person come first. */
export const projectsOf = (overviews: Overview[]): ProjectSummary[] =>
  overviews.map(summaryOf).sort((a, b) => b.needAPerson - a.needAPerson || b.openFiles - a.openFiles);
