import { fenceFor } from '../util/markdown.ts';
import { count, plural, utc } from '../util/text.ts';
import { culpritText, factsOf, present, roundFacts, rowFacts, unlistedFailures, unlistedFiles } from './facts.ts';
import { FLAKY_NOTE, FLAKY_TITLE, rateOf } from './flaky.ts';
import type { Link, Row } from './rows.ts';
import type { TrackerView } from './view.ts';
import { line, notOnThisPage } from './words.ts';

/** Markup, and what GitHub links unasked. An underscore inside a word is neither. */
const MARKUP = /[\\`*[\]<>|~&$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/)|(?<=www)\./giu;

/** Never starts a line, so list and heading marks need no escape. A backslash does not stop an e-mail link. */
const text = (value: string): string => value.replace(MARKUP, '\\$&').replace(/(?<=[\w.+-])@/g, '\u2060@');

/** Unlike text for a pull request, a file name or a command must stay exact. */
function code(value: string): string {
  const fence = fenceFor(value, 1);
  return fence.length > 1 ? `${fence} ${value} ${fence}` : `\`${value}\``;
}

const link = ({ label, url }: Link): string =>
  url ? `[${text(label)}](<${url.replace(/[<>\\]/g, encodeURIComponent)}>)` : text(label);

function failureLine({ kind, name, message, line: number }: Row['failures'][number]): string {
  const gist = line(message ?? '', 200);
  return `${kind}: ${text(present([name, number && `line ${number}`, !name?.startsWith(gist.slice(0, -1)) && gist]))}`;
}

function rowLines(row: Row, showProject: boolean): string[] {
  const heading = present([
    code(row.title) + (row.files.length > 1 ? ` and ${plural(row.files.length - 1, 'more file')}` : ''),
    `**${row.label}** since ${utc(row.since)}`,
    text(rowFacts(row, showProject)),
    ...row.links.map(link),
  ]);
  const items = [
    row.reason && `Why: ${text(row.reason)}`,
    row.files.length > 1 && `Files: ${row.files.map(code).join(', ')}`,
    row.culprit && `Culprit: ${text(culpritText(row.culprit))}`,
    ...(row.proof?.steps ?? []).map(({ step, result }) => `Proof: ${text(present([step, result]))}`),
    ...(row.proof?.doubts ?? []).map(({ message }) => `Doubt: ${text(message)}`),
    ...row.actions.map(({ command, effect }) => `Run ${code(command)}: ${text(effect)}`),
    ...row.failures.map(failureLine),
    unlistedFailures(row),
    ...row.rounds.map(
      (round) => `Round ${round.number}: ${text(present([round.label, round.failure, roundFacts(round)]))}`,
    ),
  ];
  return [`- ${heading}`, ...items.filter(Boolean).map((item) => `  - ${item}`)];
}

function flakyBlocks({ flaky: { total, tests }, projects }: TrackerView): string[] {
  const lines = tests.map(
    (test) =>
      `- ${present([code(test.file), text(test.name), projects.length > 1 && text(test.project), rateOf(test)])}`,
  );
  return total
    ? [`## ${FLAKY_TITLE} (${count(total)})`, FLAKY_NOTE, lines.join('\n'), notOnThisPage(total - tests.length)]
    : [];
}

function pagingLine({ paging }: TrackerView): string {
  const next = paging?.next ? [{ label: 'Next page', url: paging.next }] : [];
  return present([...next, ...(paging?.projects ?? [])].map(link));
}

export function markdownOf(view: TrackerView): string {
  const blocks = [
    `# Debt in ${text(view.title)}`,
    `**${view.headline}.** Built ${utc(view.builtAt)}, and stale after ${utc(view.staleAt)}.`,
    ...view.notices.map(
      (notice) => `> **Note:** ${text(notice.text)}${notice.command ? ` Run ${code(notice.command)}.` : ''}`,
    ),
    factsOf(view)
      .map(([label, value]) => `- ${label}: ${text(value)}`)
      .join('\n'),
    ...view.sections.flatMap((section) => [
      `## ${section.title} (${count(section.total)})`,
      section.rows.flatMap((row) => rowLines(row, view.projects.length > 1)).join('\n'),
      unlistedFiles(section),
    ]),
    ...flakyBlocks(view),
    pagingLine(view),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
