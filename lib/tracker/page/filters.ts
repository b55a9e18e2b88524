import { KINDS } from '../../protocol/failure.ts';
import type { TrackerView } from '../view.ts';
import { STATUS_LABELS } from '../words.ts';
import { type Html, html } from './html.ts';

type Choice = [value: string, label: string];

const named = (values: readonly string[]): Choice[] => [...new Set(values)].map((value) => [value, value]);

/** Choices that no row has are hidden, as is a menu with nothing to choose. A shared address can bring them back. */
function menu(name: string, choices: Choice[], inUse: string[]): Html {
  const used = new Set(inUse);
  const options = choices.map(
    ([value, label]) => html`<option value="${value}"${!used.has(value) && ' hidden'}>${label}</option>`,
  );
  return html`<select name="${name}" aria-label="Filter by ${name}"${used.size < 2 && ' hidden'}>
    <option value="">Any ${name}</option>${options}
  </select>`;
}

export function filtersMarkup({ sections, projects, flaky }: TrackerView): Html {
  const rows = sections.flatMap((section) => section.rows);
  const statuses = [...rows.map(({ status }) => status), ...(flaky.total ? ['flaky'] : [])];
  const kinds = rows.flatMap((row) => row.kinds);
  const owners = rows.flatMap((row) => row.owners).sort();
  const names = projects.map(({ project }) => project).sort();
  return html`<form role="search">
    <input name="text" type="search" placeholder="Filter by file, test, message or branch" aria-label="Filter by text" aria-keyshortcuts="/" autocomplete="off" spellcheck="false" dir="auto">
    ${menu('status', Object.entries({ ...STATUS_LABELS, flaky: 'Flaky' }), statuses)}
    ${menu('kind', named(KINDS), kinds)}
    ${menu('owner', named(owners), owners)}
    ${menu('project', named(names), names)}
    <output></output>
  </form>`;
}
