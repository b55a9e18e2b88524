import type { KnownBlock, PlainTextElement } from '@slack/web-api';
import { needsAPerson } from '../../core/debt/claim.ts';
import { roundLines } from '../../core/task/stop-rules.ts';
import type { TaskView } from '../../core/view/task-view.ts';
import type { Notice } from '../../service/ports.ts';
import { culpritText } from '../../tracker/facts.ts';
import { commandLine, line, STATUS_LABELS } from '../../tracker/words.ts';
import { sum } from '../../util/lists.ts';
import { clip, dollars, firstLine, plural, someOf } from '../../util/text.ts';
import { type Button, buttonValue } from './clicks.ts';

const SECTION_LENGTH = 3000;
const FAILURES_SHOWN = 8;
const FILES_SHOWN = 10;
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
  const owners = [...new Set(view?.files.flatMap((file) => file.owners ?? []))];
  const whose = owners.length > 0 ? `${project.name} · Owned by ${line(someOf(owners, 5), 500)}` : project.name;
  return { type: 'context', elements: [plain(whose), { type: 'mrkdwn', text, verbatim: true }] };
}

const andMore = (shown: string[], total: number): string[] =>
  total > shown.length ? [...shown, `and ${total - shown.length} more`] : shown;

const failureCountOf = ({ files }: TaskView): number => sum(files, (file) => file.failureCount);

function failureLines(view: TaskView): string[] {
  const { files } = view;
  const describe = ({ kind, name, message }: TaskView['files'][number]['failures'][number]) =>
    [line(name ?? kind, 120), line(firstLine(message ?? ''), files.length > 1 ? 80 : 200)].filter(Boolean).join(': ');
  if (files.length === 1) {
    const failures = files.flatMap((file) => file.failures).slice(0, FAILURES_SHOWN);
    return andMore(
      failures.map((failure) => `• ${describe(failure)}`),
      failureCountOf(view),
    );
  }
  const shown = files
    .slice(0, FILES_SHOWN)
    .map(({ file, failures: [first] }) => `• ${line(file, 80)}${first ? ` – ${describe(first)}` : ''}`);
  return andMore(shown, files.length);
}

const BUTTONS: Record<Button, { label: string; style?: 'primary' | 'danger' }> = {
  approve: { label: 'Approve', style: 'primary' },
  reject: { label: 'Reject', style: 'danger' },
  dismiss: { label: 'Dismiss' },
  accept: { label: 'Accept', style: 'primary' },
  retry: { label: 'Send back' },
};

const buttons = (notice: Notice, ...actions: Button[]): KnownBlock => ({
  type: 'actions',
  block_id: 'decision',
  elements: actions.map((action) => ({
    type: 'button',
    action_id: action,
    text: plain(BUTTONS[action].label),
    style: BUTTONS[action].style,
    value: buttonValue(notice),
  })),
});

function offerBlocks(notice: Notice, view: TaskView): KnownBlock[] {
  const { budget, engine } = notice.project;
  const evidence = (view.files[0]?.checks ?? [])
    .slice(0, 5)
    .map(
      ({ check, seen, runs }) =>
        `${line(check, 80)} failed this way in ${plural(seen, 'separate run')}: ${line(runs.slice(-5).join(', '), 300)}`,
    );
  const together = view.files.length > 1 ? ['These files seem to have one cause, and get one fix.'] : [];
  const most = Math.max(0, budget.perFileUsd - view.spentUsd);
  return [
    section(
      ...evidence,
      ...together,
      `A ${engine} job may spend ${dollars(budget.perJobUsd)}. With follow-up rounds, it can cost at most ${dollars(most)}.`,
    ),
    buttons(notice, 'approve', 'reject', 'dismiss'),
  ];
}

/** What a person can do about a task that has stopped, or that has a question. */
function adviceBlocks(notice: Notice, view: TaskView): KnownBlock[] {
  const command = (verb: string) => commandLine(notice.project.name, verb, notice.title);
  if (view.status === 'needs-decision') {
    const doubts = view.proof?.doubts.slice(0, 5).map(({ message }) => `• ${line(message, 400)}`) ?? [];
    const answer = `To send it back with an answer: ${command('retry')} --note "…"`;
    return [section(...doubts, answer), buttons(notice, 'accept', 'retry')];
  }
  if (!needsAPerson(view.status)) return [];
  const rounds = roundLines(view.rounds)
    .slice(-ROUNDS_SHOWN)
    .map((text) => line(text, 250));
  const advice =
    view.files.length > 0
      ? [`Fix it by hand, or let a fixer go on: ${command('retry')}`, `To hear no more of it: ${command('mute')}`]
      : [`Mend it by hand. To have it looked after again: ${command('land')}`];
  return [...(rounds.length > 0 ? [section(...rounds)] : []), section(...advice)];
}

function progressBlocks(notice: Notice, view: TaskView): KnownBlock[] {
  const facts = [
    view.approvedBy && `Approved by ${view.approvedBy}.`,
    view.spentUsd > 0 && `${dollars(view.spentUsd)} spent.`,
  ];
  const summary = [`${STATUS_LABELS[view.status]}.`, line(view.reason, 1500), ...facts].filter(Boolean).join(' ');
  const culprit = view.culprit ? [line(`Culprit: ${culpritText(view.culprit)}`, 600)] : [];
  return [section(summary, ...culprit), ...adviceBlocks(notice, view)];
}

function subjectOf({ title, view }: Notice): string {
  const others = (view?.files.length ?? 1) - 1;
  return line(title, 1100) + (others > 0 ? ` and ${plural(others, 'more file')}` : '');
}

export function cardOf(notice: Notice): SlackMessage {
  const { view } = notice;
  const failures = view ? failureCountOf(view) : 0;
  const count = failures > 0 ? ` (${plural(failures, 'failing check')})` : '';
  const title =
    view?.files.length === 0 ? `Land ${subjectOf(notice)}` : `Fix master-branch debt in ${subjectOf(notice)}${count}`;
  const blocks = [section(title)];
  if (!view) {
    blocks.push(section('Withdrawn. The debt that this card was for has gone or changed.'));
  } else {
    if (failures > 0) blocks.push(section(...failureLines(view)));
    blocks.push(...(view.status === 'awaiting-approval' ? offerBlocks(notice, view) : progressBlocks(notice, view)));
  }
  return { text: escaped(title), blocks: [...blocks, links(notice)] };
}

/** An edit notifies nobody, so a stop or a question gets a message of its own. */
export function alertOf(notice: Notice): SlackMessage {
  const { view } = notice;
  const verb = view && view.files.length > 1 ? 'need' : 'needs';
  const title = `${subjectOf(notice)} ${verb} ${view?.status === 'needs-decision' ? 'a decision' : 'a person'}`;
  return {
    text: escaped(title),
    blocks: [section(title), ...(view ? progressBlocks(notice, view) : []), links(notice)],
  };
}

export function troubleOf(project: string, text: string): SlackMessage {
  const title = `${project} has stopped starting fixers`;
  return { text: escaped(title), blocks: [section(title), section(line(text, 1500))] };
}
