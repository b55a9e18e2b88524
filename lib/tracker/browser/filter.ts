import { all, one } from './dom.ts';
import { testFor } from './search.ts';
import { Section } from './section.ts';

type Field = HTMLInputElement | HTMLSelectElement;

function verdict(found: number): string {
  if (found === 0) return 'Nothing matches';
  return found === 1 ? '1 match' : `${found.toLocaleString('en')} matches`;
}

/** A shared address may ask for a choice that no row has by now. It must then show no rows, not all of them. */
function choose(field: Field, value: string): void {
  if (value && field instanceof HTMLSelectElement) {
    const option = [...field.options].find((each) => each.value === value) ?? field.appendChild(new Option(value));
    option.hidden = false;
    field.hidden = false;
  }
  field.value = value;
}

/** The filter is kept after the `#` of the address, so that it survives a reload and can be shared. */
export function enableFilters(form: HTMLFormElement, onRowsShown: () => void): void {
  const searchBox = one<HTMLInputElement>('input', form);
  const fields = all<Field>('input, select', form);
  const sections = all('section').map((element) => new Section(element, onRowsShown));
  const chosen = () => fields.filter(({ value }) => value);

  function filter(): void {
    const tests = chosen().map(({ name, value }) => testFor(name, value));
    const found = sections.reduce((sum, section) => sum + section.filter(tests), 0);
    one('output', form).textContent = tests.length ? verdict(found) : '';
    onRowsShown();
  }

  function filterAsInAddress(): void {
    const saved = new URLSearchParams(location.hash.slice(1));
    for (const field of fields) choose(field, saved.get(field.name) ?? '');
    filter();
  }

  form.addEventListener('submit', (event) => event.preventDefault());
  form.addEventListener('input', () => {
    filter();
    history.replaceState(null, '', `#${new URLSearchParams(chosen().map(({ name, value }) => [name, value]))}`);
  });
  addEventListener('hashchange', filterAsInAddress);
  addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    searchBox.focus();
  });
  filterAsInAddress();
}
