import { dollars, plural, span } from '../util/text.ts';
import type { Row } from './rows.ts';
import type { Section, TrackerView } from './view.ts';
import { line, MODE_LABELS } from './words.ts';

export const present = (parts: (string | number | false | undefined)[]): string => parts.filter(Boolean).join(' · ');

export const stateOf = ({ mode, enabled, paused }: TrackerView['projects'][number]): string =>
  present([MODE_LABELS[mode], !enabled ? 'not enabled' : paused ? 'paused' : 'running']);

/** The figures at the top, for the formats that have only words. */
export function factsOf({ projects, slots, spend, landed }: TrackerView): [label: string, value: string][] {
  const several = projects.length > 1;
  const reserved = spend.reservedUsd ? `, and ${dollars(spend.reservedUsd)} reserved` : '';
  const fixes = present([
    `${landed.count} landed`,
    landed.count && `${landed.held} held`,
    landed.costPerFixUsd !== undefined && `${dollars(landed.costPerFixUsd)} each`,
    landed.medianMs !== undefined && `${span(landed.medianMs)} to fix`,
  ]);
  return [
    ['Mode', projects.map((each) => (several ? `${each.project}: ` : '') + stateOf(each)).join('; ')],
    ['Slots', `${slots.used} of ${slots.limit} in use`],
    ['Spent today', `${dollars(spend.todayUsd)} of ${dollars(spend.perDayUsd)}${reserved}`],
    ['Fixes in 30 days', fixes],
  ];
}

const checkNames = (row: Row): string => row.checks.map(({ check }) => check).join(', ');

export const rowFacts = (row: Row, showProject: boolean): string =>
  present([
    showProject && row.project,
    row.failureCount && plural(row.failureCount, 'failing check'),
    // A merged fix waits for these very names, so one that CI no longer uses must show.
    row.status === 'ready' && row.checks.length && `reported by ${line(checkNames(row), 60)}`,
    row.spentUsd && dollars(row.spentUsd),
    row.owner && `owner ${row.owner}`,
  ]);

export const roundFacts = (round: Row['rounds'][number]): string =>
  present([
    round.engine,
    round.costUsd !== undefined && dollars(round.costUsd),
    [round.headBefore, round.headAfter].flatMap((head) => head?.slice(0, 7) ?? []).join(' → '),
    round.rule && `stopped by the rule “${round.rule}”`,
  ]);

export const unlistedFailures = ({ failureCount, failures }: Row): string =>
  failureCount > failures.length ? `and ${plural(failureCount - failures.length, 'more failure')}` : '';

export const unlistedFiles = ({ total, rows }: Section): string =>
  total > rows.length ? `There is no room here for ${plural(total - rows.length, 'more file')}.` : '';
