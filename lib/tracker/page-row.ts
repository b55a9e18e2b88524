import { plural } from '../util/text.ts';
import { present, roundFacts, rowFacts, unlistedFailures } from './facts.ts';
import { command, type Html, html, time } from './html.ts';
import type { Link, Row } from './rows.ts';
import { commandLine } from './words.ts';

function path(file: string): Html {
  const cut = file.lastIndexOf('/') + 1;
  return html`<span class="path" title="${file}">${file.slice(0, cut)}<b>${file.slice(cut)}</b></span>`;
}

const link = ({ label, url }: Link): Html =>
  url ? html`<a href="${url}" rel="noreferrer">${label}</a>` : html`<span>${label}</span>`;

const part = (title: string, items: Html[]): Html | false =>
  items.length > 0 && html`<h3>${title}</h3><ol>${items}</ol>`;

const failures = (row: Row): Html[] =>
  row.failures.map(
    ({ kind, name, message, line }) => html`<li>
      <span class="kind">${kind}</span> <b>${name}</b> ${!!line && html`<small>line ${line}</small>`}
      ${message !== name && message && html`<pre>${message}</pre>`}
    </li>`,
  );

const evidence = ({ checks, confirmCount }: Row): Html[] =>
  checks.map(
    ({ check, seen, runs, reportedAt }) => html`<li>
      <b>${check}</b>: ${seen} of ${plural(confirmCount, 'run')}, last ${time(reportedAt)}
      <p><small>${present(runs)}</small></p>
    </li>`,
  );

const rounds = (row: Row): Html[] =>
  row.rounds.map(
    (round) => html`<li>
      <b>Round ${round.number}: ${round.outcome}</b> <small>${roundFacts(round)}</small>
      <p>${round.failure}</p>${round.detail && html`<pre>${round.detail}</pre>`}
    </li>`,
  );

const history = (row: Row): Html[] =>
  row.history.map(
    ({ at, what, by }) => html`<li>${what} <small>${by && html`by <b>${by}</b>, `}${time(at)}</small></li>`,
  );

const body = (row: Row, commands: string[]): Html => html`<div class="body">
  <div>
    <div class="failures">${part('Failures', failures(row))}</div>
    ${unlistedFailures(row) && html`<p><small>${unlistedFailures(row)}</small></p>`}
    ${part('Rounds', rounds(row))}
  </div>
  <div>
    ${part('Evidence', evidence(row))}
    <div class="history">${part('History', history(row))}</div>
    <p class="origin"><small>First reported ${time(row.firstSeen)}${row.branch && html` · branch ${row.branch}`}</small></p>
  </div>
  <div class="commands">
    ${commands.length > 0 && html`<h3>Commands</h3>${commands.map(command)}`}
    ${row.abridged && html`<h3>Messages, evidence and history</h3>${command(commandLine(row.project, 'status', row.file))}`}
  </div>
</div>`;

export interface RowLayout {
  /** Its first command shows while it is closed. */
  urgent: boolean;
  showProject: boolean;
  hidden: boolean;
}

export function rowMarkup(row: Row, { urgent, showProject, hidden }: RowLayout): Html {
  const upFront = urgent ? row.commands.slice(0, 1) : [];
  const facts = rowFacts(row, showProject);
  const next = [...upFront.map(command), ...row.links.map(link)];
  return html`<li class="row" data-status="${row.status}" data-kind="${row.kinds.join(' ')}" data-project="${row.project}"${hidden && ' hidden'}>
    <details>
      <summary>
        ${path(row.file)} <span class="badge">${row.label}</span> <span class="why">${row.reason}</span> <span class="facts">${facts && `${facts} · `}${time(row.since)}</span>
      </summary>
      ${body(row, row.commands.slice(upFront.length))}
    </details>
    ${next.length > 0 && html`<div class="next">${next}</div>`}
  </li>`;
}
