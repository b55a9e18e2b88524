import type { KnownBlock, PlainTextElement } from '@slack/web-api';
import { needsAPerson } from '../../core/debt/file.ts';
import { roundLines } from '../../core/task/stop-rules.ts';
import type { FileView } from '../../protocol/answers.ts';
import type { Notice } from '../../service/ports.ts';
import { commandLine, line, STATUS_LABELS } from '../../tracker/words.ts';
import { clip, dollars, firstLine, plural } from '../../util/text.ts';
import { BUTTONS, buttonValue } from './clicks.ts';

const SECTION_LENGTH = 3000;
const FAILURES_SHOWN = 8;
const ROUNDS_SHOWN = 10;

export interface SlackMessage {
  text: string;
  blocks: KnownBlock[];
}

/** These three characters are all that makes a mention or a link. */
const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** Report text only goes into plain_text, since mrkdwn has no escape for its own marks. */
const plain = (text: string): PlainTextElement => ({
  type: 'plain_text',
  text: clip(escaped(text), SECTION_LENGTH),
  emoji: false,
});
const section = (...lines: string[]): KnownBlock => ({ type: 'section', text: plain(lines.join('\n')) });

function links({ project, trackerUrl, view }: Notice): KnownBlock {
  const targets = { Tracker: trackerUrl, 'Pull request': view?.pullRequest, 'Fixer run': view?.runUrl };
  const text = Object.entries(targets)
    .flatMap(([label, url]) => (url?.startsWith('http') ? `<${escaped(url).replaceAll('|', '%7C')}|${label}>` : []))
    .join(' · ');
  return { type: 'context', elements: [plain(project.name), { type: 'mrkdwn', text, verbatim: true }] };
}

function failureLines({ failures, failureCount }: FileView): string[] {
  const shown = failures.slice(0, FAILURES_SHOWN).map(({ kind, name, message }) => {
    const what = [line(name ?? kind, 120), line(firstLine(message ?? ''), 200)].filter(Boolean).join(': ');
    return `• ${what}`;
  });
  return failureCount > shown.length ? [...shown, `and ${failureCount - shown.length} more`] : shown;
}

function offerBlocks(notice: Notice, view: FileView): KnownBlock[] {
  const { budget, engine } = notice.project;
  const evidence = view.checks
    .slice(0, 5)
    .map(
      ({ check, seen, runs }) =>
        `${line(check, 80)} failed this way in ${plural(seen, 'separate run')}: ${line(runs.slice(-5).join(', '), 300)}`,
    );
  const most = Math.max(0, budget.perFileUsd - view.spentUsd);
  const styles = { approve: 'primary', reject: 'danger', dismiss: undefined } as const;
  return [
    section(
      ...evidence,
      `A ${engine} job may spend ${dollars(budget.perJobUsd)}. With follow-up rounds, it can cost at most ${dollars(most)}.`,
    ),
    {
      type: 'actions',
      block_id: 'decision',
      elements: BUTTONS.map((action) => ({
        type: 'button',
        action_id: action,
        text: plain(action.replace(/^./, (initial) => initial.toUpperCase())),
        style: styles[action],
        value: buttonValue(notice),
      })),
    },
  ];
}

function progressBlocks({ project, file }: Notice, view: FileView): KnownBlock[] {
  const approval = view.history.findLast(({ what }) => what === 'Approved');
  const facts = [approval && `Approved by ${approval.by}.`, view.spentUsd > 0 && `${dollars(view.spentUsd)} spent.`];
  const blocks = [
    section([`${STATUS_LABELS[view.status]}.`, line(view.reason, 1500), ...facts].filter(Boolean).join(' ')),
  ];
  if (!needsAPerson(view.status)) return blocks;
  if (view.rounds.length > 0)
    blocks.push(
      section(
        ...roundLines(view.rounds)
          .slice(-ROUNDS_SHOWN)
          .map((text) => line(text, 250)),
      ),
    );
  return [
    ...blocks,
    section(
      `Fix it by hand, or let a fixer start afresh: ${commandLine(project.name, 'retry', file)}`,
      `To hear no more of it: ${commandLine(project.name, 'mute', file)}`,
    ),
  ];
}

export function cardOf(notice: Notice): SlackMessage {
  const { view } = notice;
  const count = view?.failureCount ? ` (${view.failureCount} failing checks)` : '';
  const title = `Fix master-branch debt in ${line(notice.file, 1100)}${count}`;
  const blocks = [section(title)];
  if (!view || view.status === 'watching') {
    blocks.push(section('Withdrawn. The debt that this card was for has gone or changed.'));
  } else {
    if (view.failureCount > 0) blocks.push(section(...failureLines(view)));
    blocks.push(...(view.status === 'awaiting-approval' ? offerBlocks(notice, view) : progressBlocks(notice, view)));
  }
  return { text: escaped(title), blocks: [...blocks, links(notice)] };
}

/** An edit notifies nobody, so a stop gets a message of its own. */
export function alertOf(notice: Notice): SlackMessage {
  const { view, file } = notice;
  const title = `${line(file, 1100)} needs a person`;
  return {
    text: escaped(title),
    blocks: [section(title), ...(view ? progressBlocks(notice, view) : []), links(notice)],
  };
}
