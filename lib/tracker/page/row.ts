import { plural } from '../../util/text.ts';
import { rowFacts } from '../facts.ts';
import { firstActions, type Link, type Row } from '../rows.ts';
import { detailsMarkup } from './details.ts';
import { actionMarkup, type Html, html, path, time } from './html.ts';

const link = ({ label, url }: Link): Html =>
  url ? html`<a class="link" href="${url}" rel="noreferrer">${label}</a>` : html`<span class="link">${label}</span>`;

export interface RowLayout {
  /** Its doubts and its first command show while it is closed. */
  urgent: boolean;
  showProject: boolean;
  hidden: boolean;
}

const doubts = ({ proof }: Row): Html | false =>
  proof !== undefined &&
  html`<ol class="doubts">${proof.doubts.map(({ message }) => html`<li dir="auto">${message}</li>`)}</ol>`;

export function rowMarkup(row: Row, { urgent, showProject, hidden }: RowLayout): Html {
  const upFront = urgent ? firstActions(row) : [];
  const facts = rowFacts(row, showProject);
  const next = [
    row.toDecide && doubts(row),
    ...upFront.map(actionMarkup),
    row.links.length > 0 && html`<p class="links">${row.links.map(link)}</p>`,
  ].filter(Boolean);
  const others = row.files.length > 1 && html` <small>and ${plural(row.files.length - 1, 'more file')}</small>`;
  const owners = row.owners.length > 0 && html` data-owner="${row.owners.join(' ')}"`;
  return html`<li class="row" data-status="${row.status}" data-kind="${row.kinds.join(' ')}" data-project="${row.project}" data-size="${row.size}"${owners}${hidden && ' hidden'}>
    <details>
      <summary>
        <span class="title">${path(row.title)}${others}</span> <span class="badge">${row.label}</span> <span class="why" dir="auto">${row.reason}</span> <span class="facts"><span class="about">${facts && `${facts} · `}</span>${time(row.since)}</span>
      </summary>
      ${detailsMarkup(row, row.actions.slice(upFront.length))}
    </details>
    ${next.length > 0 && html`<div class="next">${next}</div>`}
  </li>`;
}
