import { createHash } from 'node:crypto';
import { KINDS } from '../protocol/failure.ts';
import { count } from '../util/text.ts';
import { stateOf, unlistedFiles } from './facts.ts';
import { command, type Html, html, time } from './html.ts';
import { figuresMarkup } from './page-figures.ts';
import { rowMarkup } from './page-row.ts';
import { ROWS_AT_FIRST, SCRIPT } from './page-script.ts';
import { STYLE } from './page-style.ts';
import type { Section, TrackerView } from './view.ts';
import { STATUS_LABELS } from './words.ts';

const hashOf = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

const POLICY = [
  "default-src 'none'",
  `script-src ${hashOf(SCRIPT)}`,
  `style-src ${hashOf(STYLE)}`,
  'img-src data:',
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

const LOGO = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="#4f46e5"/>' +
    '<path d="M9 9v14M16 15v8M23 21v2" stroke="#fff" stroke-width="4" stroke-linecap="round"/></svg>',
)}`;

/** Offers only choices that some row has, and nothing where there is no choice. */
function select(name: string, all: string, choices: [value: string, label: string][], found: string[]): Html | false {
  const values = new Set(found);
  const options = choices.filter(([value]) => values.has(value));
  return (
    options.length > 1 &&
    html`<select name="${name}" aria-label="Filter by ${name}">
      <option value="">${all}</option>${options.map(([value, label]) => html`<option value="${value}">${label}</option>`)}
    </select>`
  );
}

function filters({ sections, projects }: TrackerView): Html {
  const rows = sections.flatMap((section) => section.rows);
  const same = (value: string): [string, string] => [value, value];
  const names = projects.map(({ project }) => project);
  return html`<form role="search">
    <input name="text" type="search" placeholder="Filter by file, test or message" aria-label="Filter by text" aria-keyshortcuts="/" autocomplete="off" spellcheck="false">
    ${select(
      'status',
      'Any status',
      Object.entries(STATUS_LABELS),
      rows.map(({ status }) => status),
    )}
    ${select(
      'kind',
      'Any kind',
      KINDS.map(same),
      rows.flatMap(({ kinds }) => kinds),
    )}
    ${select('project', 'Any project', names.map(same), names)}
    <output></output>
  </form>`;
}

function sectionMarkup(section: Section, showProject: boolean): Html {
  const { id, title, total, rows } = section;
  const urgent = id === 'attention';
  return html`<section id="${id}" aria-labelledby="${id}-title">
    <h2 id="${id}-title">${title} <span class="count">${count(total)}</span></h2>
    <ul>${rows.map((row, index) => rowMarkup(row, { urgent, showProject, hidden: index >= ROWS_AT_FIRST }))}</ul>
    <button type="button" class="more" hidden>Show more</button>
    ${unlistedFiles(section) && html`<p class="cut">${unlistedFiles(section)} <code>master-debt status</code> lists them.</p>`}
  </section>`;
}

export function pageOf(view: TrackerView): string {
  const several = view.projects.length > 1;
  const states = view.projects.map(
    (each) =>
      html`<span class="state${(each.paused || !each.enabled) && ' halted'}">${several && `${each.project}: `}${stateOf(each)}</span>`,
  );
  const notices = view.notices.map(
    (notice) =>
      html`<div class="notice ${notice.level}"><p>${notice.text}</p>${notice.command && command(notice.command)}</div>`,
  );
  const files = view.sections.length
    ? html`${filters(view)}${view.sections.map((section) => sectionMarkup(section, several))}`
    : html`<p class="empty">A file appears here as soon as the default branch reports a failure in it.</p>`;
  return html`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${POLICY}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta name="referrer" content="no-referrer">
      <meta name="robots" content="noindex">
      <title>${view.title} · master-debt</title>
      <link rel="icon" href="${LOGO}">
      <style>${{ markup: STYLE }}</style>
    </head>
    <body>
      <header>
        <p class="brand"><img src="${LOGO}" alt="" width="24" height="24">master-debt <span>/</span> <b>${view.title}</b></p>
        <p class="states">${states}<span>Built ${time(view.builtAt)}</span></p>
      </header>
      <main>
        <h1>${view.headline}</h1>
        <div id="stale" class="notice warning" role="alert" data-at="${view.staleAt}" hidden>
          <p>This page was built ${time(view.builtAt)} and may be out of date. Reload it, and if it stays old, check the service.</p>
          ${command('master-debt doctor')}
        </div>
        ${notices}${figuresMarkup(view)}${files}
      </main>
      <script>${{ markup: SCRIPT }}</script>
    </body>
    </html>`.markup;
}
