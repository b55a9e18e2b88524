import { factsOf, present, roundFacts, rowFacts, unlistedFailures } from '../../tracker/facts.ts';
import type { Row } from '../../tracker/rows.ts';
import type { SectionId, TrackerView } from '../../tracker/view.ts';
import { printable } from '../../tracker/words.ts';
import { count, plural, span, utc } from '../../util/text.ts';
import { indented, paint } from '../terminal.ts';

const COLOURS = {
  attention: 'red',
  fixing: 'blue',
  queued: 'magenta',
  ready: 'green',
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

function rowText(row: Row, showProject: boolean, commands: string[]): string {
  const facts = present([row.label, rowFacts(row, showProject), span(Date.now() - Date.parse(row.since))]);
  const links = row.links.map(({ label, url }) => printable(url ?? label));
  const details = [row.reason, ...links, ...commands.map(commandText)].filter(Boolean);
  return [`${paint('bold', row.file)}  ${paint('dim', facts)}`, ...details.map((text) => `  ${text}`)].join('\n');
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
      ...rows.map((row) => indented(rowText(row, several, id === 'attention' ? row.commands.slice(0, 1) : []), 2)),
    ]),
  );
}

function part(title: string, items: string[]): string[] {
  const lines = items.filter(Boolean).map((item) => indented(item, 2));
  return lines.length ? [paint('bold', title), ...lines] : [];
}

const above = (heading: string, text?: string): string => (text ? `${heading}\n${indented(text, 2)}` : heading);

export const fileText = (row: Row): string =>
  paragraphs(
    [rowText(row, false, row.commands)],
    part('Failures', [
      ...row.failures.map(({ kind, name, line, message }) =>
        above(present([kind, name, line && `line ${line}`]), message === name ? undefined : message),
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
        above(present([`${round.number}. ${round.outcome}`, round.failure, roundFacts(round)]), round.detail),
      ),
    ),
    part(
      'History',
      row.history.map(({ at, what, by }) => `${paint('dim', utc(at))}  ${present([what, by && `by ${by}`])}`),
    ),
  );
