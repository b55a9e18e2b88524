import type { StopRule } from '../protocol/answers.ts';
import type { Kind } from '../protocol/failure.ts';
import type { Culprit } from '../protocol/requests.ts';
import { groupBy, sum } from '../util/lists.ts';
import { dollars, plural, shortSha, someOf, span } from '../util/text.ts';
import type { ProjectSummary } from './projects.ts';
import type { Row } from './rows.ts';
import type { Section, TrackerView } from './view.ts';
import { line, MODE_LABELS, notOnThisPage } from './words.ts';

/** Joins the parts that are there. */
export const present = (parts: (string | number | false | undefined)[]): string => parts.filter(Boolean).join(' · ');

export const stateOf = ({ mode, halt }: ProjectSummary): string => present([MODE_LABELS[mode], halt]);

function statesOf(projects: ProjectSummary[]): string {
  const states = [...groupBy(projects, stateOf)];
  const names = (group: ProjectSummary[]) =>
    someOf(
      group.map(({ project }) => project),
      3,
    );
  return states.map(([state, group]) => (states.length > 1 ? `${names(group)}: ${state}` : state)).join('; ');
}

export const limitText = ({ perDayUsd, shared }: TrackerView['spend']): string =>
  `of ${dollars(perDayUsd)}${shared ? ' that all projects share' : ''}`;

/** The figures at the top, for the formats that have only words. */
export function factsOf({ projects, slots, spend, landed }: TrackerView): [label: string, value: string][] {
  const reserved = spend.reservedUsd ? `, and ${dollars(spend.reservedUsd)} reserved` : '';
  const fixes = present([
    `${landed.count} landed`,
    landed.count && `${landed.held} held`,
    landed.costPerFixUsd !== undefined && `${dollars(landed.costPerFixUsd)} each`,
    landed.medianMs !== undefined && `${span(landed.medianMs)} to fix`,
  ]);
  return [
    ['Mode', statesOf(projects)],
    ['Slots', `${slots.used} of ${slots.limit} in use`],
    ['Spent today', `${dollars(spend.todayUsd)} ${limitText(spend)}${reserved}`],
    ['Fixes in 30 days', fixes],
  ];
}

const checkNames = (row: Row): string => row.checks.map(({ check }) => check).join(', ');

const FAILURE_NOUNS: Record<Kind, string> = {
  test: 'failing test',
  lint: 'lint error',
  type: 'type error',
  build: 'build error',
};

function failuresText({ status, kinds: [kind, ...others], failureCount }: Row): string {
  const text = plural(failureCount, kind && others.length === 0 ? FAILURE_NOUNS[kind] : 'failure');
  return status === 'resolved' ? `had ${text}` : text;
}

const SUBJECT_NOTES: Partial<Record<Row['subject'], string>> = {
  check: 'a red check with no file to blame',
  pull: "a person's branch",
};

export const rowFacts = (row: Row, showProject: boolean): string =>
  present([
    showProject && row.project,
    SUBJECT_NOTES[row.subject] ?? (row.failureCount && failuresText(row)),
    // A merged fix is resolved by a report of these checks. If CI has renamed one, a reader must be able to see that.
    row.status === 'ready' && row.checks.length && `reported by ${line(checkNames(row), 60)}`,
    row.spentUsd && dollars(row.spentUsd),
    someOf(row.owners, 3),
    row.owner && `from ${row.owner}`,
  ]);

export function culpritText({ sha, since, subject, author }: Culprit): string {
  const commit = `${shortSha(sha)} “${subject}” by ${author}`;
  return since ? `After ${shortSha(since)}, and no later than ${commit}` : commit;
}

const STOP_REASONS: Record<StopRule, string> = {
  unchanged: 'stopped, as it made no new commit',
  repeated: 'stopped, as the same failure came back',
  flaky: 'stopped, as it kept finding nothing wrong',
};

export const roundFacts = (round: Row['rounds'][number]): string =>
  present([
    round.engine,
    round.costUsd !== undefined && dollars(round.costUsd),
    [round.headBefore, round.headAfter].flatMap((head) => (head === undefined ? [] : shortSha(head))).join(' → '),
    round.rule && STOP_REASONS[round.rule],
  ]);

export const unlistedFailures = ({ failureCount, failures }: Row): string =>
  failureCount > failures.length ? `and ${plural(failureCount - failures.length, 'more failure')}` : '';

export const unlistedFiles = ({ total, rows }: Section): string => notOnThisPage(total - sum(rows, ({ size }) => size));
