import type { Action } from '../../tracker/actions.ts';
import { culpritText, factsOf, present, roundFacts, rowFacts, unlistedFailures } from '../../tracker/facts.ts';
import { FLAKY_NOTE, FLAKY_TITLE, rateOf } from '../../tracker/flaky.ts';
import { firstActions, type Row } from '../../tracker/rows.ts';
import type { SectionId } from '../../tracker/sections.ts';
import type { TrackerView } from '../../tracker/view.ts';
import { printable } from '../../tracker/words.ts';
import { count, plural, someOf, span, utc } from '../../util/text.ts';
import { indented, paint } from '../terminal.ts';

const COLOURS = {
  attention: 'red',
  fixing: 'blue',
  queued: 'magenta',
  ready: 'green',
  pulls: 'magenta',
  merged: 'green',
  watching: 'gray',
  aside: 'gray',
  resolved: 'green',
} as const satisfies Record<SectionId, string>;

const paragraphs = (...groups: string[][]): string =>
  groups
    .map((lines) => lines.filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n');

const commandText = (command: string): string => paint('cyan', `$ ${command}`);

const actionLines = ({ command, effect }: Action): string[] => [paint('dim', `# ${effect}`), commandText(command)];

function rowText(row: Row, showProject: boolean, actions: Action[]): string {
  const facts = present([row.label, rowFacts(row, showProject), span(Date.now() - Date.parse(row.since))]);
  const links = row.links.map(({ label, url }) => printable(url ?? label));
  const deciding = row.toDecide ? row.proof : undefined;
  const details = [
    row.files.length > 1 && `With ${someOf(row.files.slice(1), 3)}`,
    row.reason,
    row.culprit && `Culprit: ${culpritText(row.culprit)}`,
    ...(deciding?.doubts ?? []).map(({ message }) => `Doubt: ${message}`),
    ...links,
    ...actions.flatMap(actionLines),
  ].filter(Boolean);
  return [`${paint('bold', row.title)}  ${paint('dim', facts)}`, ...details.map((text) => `  ${text}`)].join('\n');
}

function flakyLines({ flaky: { total, tests }, projects }: TrackerView): string[] {
  if (!total) return [];
  return [
    paint('yellow', `${FLAKY_TITLE} (${count(total)})`),
    ...tests.map(
      (test) =>
        `  ${paint('bold', test.file)}  ${present([test.name, projects.length > 1 && test.project, rateOf(test)])}`,
    ),
    total > tests.length ? `  and ${count(total - tests.length)} more, which --json lists` : '',
    paint('dim', `  ${FLAKY_NOTE} \`master-debt start FILE\` asks.`),
  ];
}

export function trackerText(view: TrackerView): string {
  const several = view.projects.length > 1;
  return paragraphs(
    [
      paint('bold', `${view.title}: ${view.headline}`),
      ...factsOf(view).map(([label, value]) => `${paint('dim', label.padEnd(18))}${value}`),
    ],
    view.notices.map(
      ({ level, text, command }) =>
        paint(level === 'error' ? 'red' : 'yellow', text) + (command ? `\n  ${commandText(command)}` : ''),
    ),
    ...view.sections.map(({ id, title, total, rows }) => [
      paint(COLOURS[id], `${title} (${count(total)})`),
      ...rows.map((row) => indented(rowText(row, several, id === 'attention' ? firstActions(row) : []), 2)),
    ]),
    flakyLines(view),
  );
}

function part(title: string, items: string[]): string[] {
  const lines = items.filter(Boolean).map((item) => indented(item, 2));
  return lines.length ? [paint('bold', title), ...lines] : [];
}

const above = (heading: string, text?: string): string => (text ? `${heading}\n${indented(text, 2)}` : heading);

export const fileText = (row: Row, showProject: boolean): string =>
  paragraphs(
    [rowText(row, showProject, [])],
    part('Files', row.files.length > 1 ? row.files : []),
    part('Proof', row.proof?.steps.map(({ step, result }) => `${step}: ${result}`) ?? []),
    part('Failures', [
      ...row.failures.map(({ kind, file, name, line, message }) =>
        above(
          present([kind, name, row.files.length > 1 && file, line && `line ${line}`]),
          message === name ? undefined : message,
        ),
      ),
      unlistedFailures(row),
    ]),
    part(
      'Evidence',
      row.checks.map(({ check, seen, runs, reportedAt }) =>
        present([`${check}: ${seen} of ${plural(row.confirmCount, 'run')}`, `last ${utc(reportedAt)}`, ...runs]),
      ),
    ),
    part(
      'Rounds',
      row.rounds.map((round) =>
        above(present([`${round.number}. ${round.label}`, round.failure, roundFacts(round)]), round.detail),
      ),
    ),
    part(
      'History',
      row.history.map(({ at, what, by }) => `${paint('dim', utc(at))}  ${present([what, by && `by ${by}`])}`),
    ),
    part('Commands', row.actions.flatMap(actionLines)),
  );
