/** Rows past this many in a section wait for "Show more", so that thousands of files are never laid out at once. */
export const ROWS_AT_FIRST = 25;

/** Runs in the browser. The page reads well without it: it adds filters, relative times and the staleness warning. */
export const SCRIPT = String.raw`
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const relative = new Intl.RelativeTimeFormat('en', { style: 'narrow' });
const UNITS = [['day', 864e5, 2], ['hour', 36e5, 1.5], ['minute', 6e4, 1]];

const stale = document.getElementById('stale');
const dated = all('header, #stale, .row');

function showTimes() {
  stale.hidden = Date.now() < Date.parse(stale.dataset.at);
  for (const time of dated.flatMap((part) => (part.hidden ? [] : all('time', part)))) {
    const age = Date.now() - Date.parse(time.dateTime);
    const [unit, size] = UNITS.find(([, size, least]) => age >= size * least) ?? [];
    time.title ||= time.textContent;
    time.textContent = unit ? relative.format(-Math.round(age / size), unit) : 'just now';
  }
}

const form = document.querySelector('form');
const fields = all('[name]:is(input, select)');
const sections = all('section').map((element) => ({
  element,
  rows: all('.row', element),
  count: element.querySelector('.count'),
  total: element.querySelector('.count').textContent,
  more: element.querySelector('.more'),
  limit: ${ROWS_AT_FIRST},
}));

const texts = new Map();
function textOf(row) {
  if (!texts.has(row)) {
    const parts = all('.path, .why, .facts, .failures li', row);
    texts.set(row, parts.map((part) => part.textContent).join(' ').toLowerCase());
  }
  return texts.get(row);
}

function filter() {
  const chosen = fields.filter(({ value }) => value).map(({ name, value }) => [name, value]);
  const tests = chosen.flatMap(([name, value]) =>
    name === 'text'
      ? value.toLowerCase().split(/\s+/).map((word) => (row) => textOf(row).includes(word))
      : (row) => row.dataset[name].split(' ').includes(value),
  );
  let found = 0;
  for (const section of sections) {
    section.matches = section.rows.filter((row) => tests.every((test) => test(row)));
    const { element, rows, matches, count, total, more, limit } = section;
    const shown = new Set(matches.slice(0, limit));
    for (const row of rows) if (row.hidden === shown.has(row)) row.hidden = !row.hidden;
    element.hidden = tests.length > 0 && matches.length === 0;
    count.textContent = tests.length ? matches.length.toLocaleString('en') + ' of ' + total : total;
    more.hidden = matches.length <= limit;
    more.textContent = 'Show more (' + (matches.length - limit).toLocaleString('en') + ' left)';
    found += matches.length;
  }
  const verdict = found === 1 ? '1 file matches' : (found ? found.toLocaleString('en') : 'No') + ' files match';
  form.querySelector('output').value = tests.length ? verdict : '';
  showTimes();
  return chosen;
}

function filterAsInAddress() {
  const saved = new URLSearchParams(location.hash.slice(1));
  for (const field of fields) {
    field.value = saved.get(field.name) ?? '';
    if (field.selectedIndex < 0) field.value = '';
  }
  filter();
}

if (form) {
  form.addEventListener('submit', (event) => event.preventDefault());
  form.addEventListener('input', () => history.replaceState(null, '', '#' + new URLSearchParams(filter())));
  addEventListener('hashchange', filterAsInAddress);
  addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target === fields[0]) return;
    event.preventDefault();
    fields[0].focus();
  });
  for (const section of sections) {
    section.more.addEventListener('click', () => {
      const next = section.matches[section.limit];
      section.limit += 200;
      filter();
      next.querySelector('summary').focus();
    });
  }
  filterAsInAddress();
}

addEventListener('click', async ({ target }) => {
  if (!target.matches('.command button')) return;
  const code = target.previousElementSibling;
  try {
    await navigator.clipboard.writeText(code.textContent);
    target.textContent = 'Copied';
  } catch {
    getSelection().selectAllChildren(code);
    target.textContent = 'Selected';
  }
  setTimeout(() => (target.textContent = 'Copy'), 1500);
});

showTimes();
setInterval(showTimes, 30_000);
`;
