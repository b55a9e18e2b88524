import { plural } from '../../util/text.ts';
import type { Action } from '../actions.ts';
import { culpritText, present, roundFacts, unlistedFailures } from '../facts.ts';
import type { Row } from '../rows.ts';
import { commandLine } from '../words.ts';
import { actionMarkup, command, type Html, html, path, time } from './html.ts';

const part = (name: string, title: string, items: Html[]): Html | false =>
  items.length > 0 && html`<div class="${name}"><h3>${title}</h3><ol>${items}</ol></div>`;

const files = (row: Row): Html[] => (row.files.length > 1 ? row.files.map((file) => html`<li>${path(file)}</li>`) : []);

const failures = (row: Row): Html[] =>
  row.failures.map(({ kind, file, name, message, line }) => {
    const place = present([row.files.length > 1 && file, line && `line ${line}`]);
    return html`<li>
      <span class="kind">${kind}</span> <b dir="auto">${name}</b> ${place && html`<small>${place}</small>`}
      ${message !== name && message && html`<pre dir="auto">${message}</pre>`}
    </li>`;
  });

const proof = (row: Row): Html[] =>
  (row.proof?.steps ?? []).map(({ step, result }) => html`<li><b>${step}</b> <span dir="auto">${result}</span></li>`);

const evidence = ({ checks, confirmCount }: Row): Html[] =>
  checks.map(
    ({ check, seen, runs, reportedAt }) => html`<li>
      <b dir="auto">${check}</b>: ${seen} of ${plural(confirmCount, 'run')}, last ${time(reportedAt)}
      <p><small>${present(runs)}</small></p>
    </li>`,
  );

const rounds = (row: Row): Html[] =>
  row.rounds.map(
    (round) => html`<li>
      <b>Round ${round.number}: ${round.label}</b> <small>${roundFacts(round)}</small>
      <p dir="auto">${round.failure}</p>${round.detail && html`<pre dir="auto">${round.detail}</pre>`}
    </li>`,
  );

const history = (row: Row): Html[] =>
  row.history.map(
    ({ at, what, by }) => html`<li>${what} <small>${by && html`by <b dir="auto">${by}</b>, `}${time(at)}</small></li>`,
  );

/** What a row opens to. */
export const detailsMarkup = (row: Row, actions: Action[]): Html => html`<div class="body">
  <div>
    ${row.culprit && html`<div class="culprit"><h3>Culprit</h3><p dir="auto">${culpritText(row.culprit)}</p></div>`}
    ${part('proof', 'Proof', proof(row))}
    ${part('failures', row.status === 'resolved' ? 'What failed' : 'Failures', failures(row))}
    ${unlistedFailures(row) && html`<p><small>${unlistedFailures(row)}</small></p>`}
    ${part('rounds', 'Rounds', rounds(row))}
  </div>
  <div>
    ${part('files', 'Files', files(row))}
    ${part('evidence', 'Evidence', evidence(row))}
    ${part('history', 'History', history(row))}
    <p class="origin"><small>${row.subject === 'pull' ? 'Opted in' : 'First reported'} ${time(row.firstSeen)}</small></p>
  </div>
  <div class="commands">
    ${actions.length > 0 && html`<h3>Commands</h3>${actions.map(actionMarkup)}`}
    ${row.abridged && row.subject !== 'pull' && html`<h3>Messages, evidence and history</h3>${command(commandLine(row.project, 'status', row.file))}`}
  </div>
</div>`;
