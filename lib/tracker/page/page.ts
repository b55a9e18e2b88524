import { unlistedFiles } from '../facts.ts';
import type { Notice } from '../notices.ts';
import type { Section, TrackerView } from '../view.ts';
import { documentOf, scriptTag } from './document.ts';
import { figuresMarkup } from './figures.ts';
import { filtersMarkup } from './filters.ts';
import { flakyMarkup } from './flaky.ts';
import { command, type Html, html, time } from './html.ts';
import { pagingMarkup } from './paging.ts';
import { projectsMarkup, stateMarkup } from './projects.ts';
import { rowMarkup } from './row.ts';
import { sectionFrame } from './section.ts';

function sectionMarkup(section: Section, { projects, paging }: TrackerView): Html {
  const showProject = projects.length > 1;
  const urgent = section.id === 'attention';
  const unlisted = unlistedFiles(section);
  return sectionFrame(
    {
      ...section,
      note: unlisted !== '' && html`${unlisted}${!paging && html` <code>master-debt status</code> lists them.`}`,
    },
    section.rows.map((row) => (hidden) => rowMarkup(row, { urgent, showProject, hidden })),
  );
}

const noticeMarkup = (notice: Notice): Html =>
  html`<div class="notice ${notice.level}"><p>${notice.text}</p>${notice.command && command(notice.command)}</div>`;

export function pageOf(view: TrackerView): string {
  const files =
    view.sections.length + view.flaky.total
      ? html`${filtersMarkup(view)}${view.sections.map((section) => sectionMarkup(section, view))}${flakyMarkup(view)}`
      : html`<p class="empty">A file appears here as soon as the default branch reports a failure in it.</p>`;
  const content = html`<main>
    <h1>${view.headline}</h1>
    <div id="stale" class="notice warning" role="alert" data-at="${view.staleAt}" hidden>
      <p>This page was built ${time(view.builtAt)} and may be out of date. Reload it, and if it stays old, check the service.</p>
      ${command('master-debt doctor')}
    </div>
    ${view.notices.map(noticeMarkup)}${figuresMarkup(view)}${projectsMarkup(view)}${view.paging && pagingMarkup(view.paging)}${files}
  </main>${scriptTag}`;
  return documentOf(view.title, content, stateMarkup(view));
}
