import { all, one } from './dom.ts';
import type { RowTest } from './search.ts';

const ROWS_PER_CLICK = 200;

const filesIn = (rows: HTMLElement[]): number => rows.reduce((sum, row) => sum + Number(row.dataset.size), 0);

/** One list of rows. It shows only the first that match, so that thousands are never laid out at once. */
export class Section {
  readonly #element: HTMLElement;
  readonly #rows: HTMLElement[];
  readonly #count: HTMLElement;
  readonly #total: string;
  readonly #more: HTMLElement;
  #matches: HTMLElement[] = [];
  #limit: number;

  constructor(element: HTMLElement, onRowsShown: () => void) {
    this.#element = element;
    this.#rows = all('.row', element);
    this.#count = one('.count', element);
    this.#total = this.#count.textContent;
    this.#more = one('.more', element);
    this.#limit = Number(element.dataset.limit);
    this.#more.addEventListener('click', () => {
      const next = this.#matches[this.#limit];
      this.#limit += ROWS_PER_CLICK;
      this.#showMatches();
      onRowsShown();
      next?.querySelector('summary')?.focus();
    });
  }

  /** Returns how many files match. */
  filter(tests: RowTest[]): number {
    this.#matches = this.#rows.filter((row) => tests.every((test) => test(row)));
    const found = filesIn(this.#matches);
    this.#element.hidden = tests.length > 0 && found === 0;
    this.#count.textContent = tests.length ? `${found.toLocaleString('en')} of ${this.#total}` : this.#total;
    this.#showMatches();
    return found;
  }

  #showMatches(): void {
    const shown = new Set(this.#matches.slice(0, this.#limit));
    for (const row of this.#rows) if (row.hidden === shown.has(row)) row.hidden = !row.hidden;
    const left = this.#matches.length - shown.size;
    this.#more.hidden = left === 0;
    this.#more.textContent = `Show more (${left.toLocaleString('en')} left)`;
  }
}
