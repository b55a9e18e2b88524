import { count } from '../../util/text.ts';
import { type Html, html } from './html.ts';

/** Rows past this many in a section wait for "Show more". */
const ROWS_AT_FIRST = 25;

interface Heading {
  id: string;
  title: string;
  total: number;
  /** Stands under the list. */
  note?: Html | false;
}

export const sectionFrame = ({ id, title, total, note }: Heading, rows: ((hidden: boolean) => Html)[]): Html =>
  html`<section id="${id}" aria-labelledby="${id}-title" data-limit="${ROWS_AT_FIRST}">
    <h2 id="${id}-title">${title} <span class="count">${count(total)}</span></h2>
    <ul>${rows.map((row, index) => row(index >= ROWS_AT_FIRST))}</ul>
    <button type="button" class="more" hidden>Show more</button>
    ${note && html`<p class="note">${note}</p>`}
  </section>`;
