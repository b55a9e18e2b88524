import { utc } from '../../util/text.ts';
import type { Action } from '../actions.ts';

/** Markup that may go into a page as it is. Anything else is escaped on its way in. */
export interface Html {
  readonly markup: string;
}

type Content = Html | string | number | false | undefined | Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

function markupOf(content: Content): string {
  if (Array.isArray(content)) return content.map(markupOf).join('');
  if (typeof content === 'object') return content.markup;
  if (content === false || content === undefined) return '';
  return String(content).replace(/[&<>"]/g, (character) => ENTITIES[character] ?? character);
}

const withoutIndents = new WeakMap<TemplateStringsArray, string[]>();

/** Attribute values must stand in double quotes. A line break and the indent after it are dropped. */
export function html(template: TemplateStringsArray, ...contents: Content[]): Html {
  const parts = withoutIndents.get(template) ?? template.map((part) => part.replace(/\n */g, ''));
  withoutIndents.set(template, parts);
  return { markup: parts.reduce((markup, part, index) => markup + markupOf(contents[index - 1]) + part) };
}

/** The page's script rewrites this as "5 min ago". */
export const time = (instant: string): Html => html`<time datetime="${instant}">${utc(instant)}</time>`;

export const command = (line: string): Html =>
  html`<div class="command"><code>${line}</code><button type="button">Copy</button></div>`;

export const actionMarkup = (action: Action): Html =>
  html`<div class="action">${command(action.command)}<small>${action.effect}</small></div>`;

export function path(file: string): Html {
  const cut = file.lastIndexOf('/') + 1;
  return html`<span class="path" title="${file}">${file.slice(0, cut)}<b dir="auto">${file.slice(cut)}</b></span>`;
}
