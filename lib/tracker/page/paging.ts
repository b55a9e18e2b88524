import { count } from '../../util/text.ts';
import type { Paging } from '../paging.ts';
import { type Html, html } from './html.ts';

const projectsMarkup = ({ projects }: Paging): Html | false =>
  projects.length > 0 &&
  html`<details>
    <summary>Projects with more on their own page <span class="count">${count(projects.length)}</span></summary>
    <p>${projects.map(({ label, url }) => html`<a href="${url}">${label}</a> `)}</p>
  </details>`;

/** Works without the page's script. */
export const pagingMarkup = (paging: Paging): Html => html`<nav id="paging" aria-label="Pages">
  <form>
    <p>${paging.text ? 'This page lists what the search found.' : 'Not everything fits on one page.'}</p>
    ${Object.entries(paging.query).map(([name, value]) => html`<input type="hidden" name="${name}" value="${value}">`)}
    <input name="text" value="${paging.text}" placeholder="File, test, message, owner or status" aria-label="Search all pages" autocomplete="off" spellcheck="false" dir="auto">
    <button>Search all pages</button>
    ${paging.first && html`<a href="${paging.first}">First page</a>`}
    ${paging.next && html`<a rel="next" href="${paging.next}">Next page</a>`}
  </form>
  ${projectsMarkup(paging)}
</nav>`;
