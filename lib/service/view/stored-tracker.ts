// Copies of a project for other programs: the tracker, and an export of the ledger. The API does not read them.
import type { Capacity } from '../../core/capacity/capacity.ts';
import type { Debt } from '../../core/debt/debt.ts';
import type { Moment } from '../../core/decision.ts';
import type { Newest } from '../../core/evidence/records.ts';
import { overviewOf } from '../../core/view/overview.ts';
import { Selection } from '../../core/view/selection.ts';
import { iso } from '../../util/text.ts';
import type { ProjectBacklog } from '../backlog.ts';
import type { Service, WithTrackers } from '../context.ts';
import { pagesOf, valuesOf } from '../ledger.ts';
import { momentAmongProjects } from '../total-budget.ts';

/** Some ten thousand ordinary files. The export of more reads them again, as it can be larger than a function's memory. */
export const EXPORT_BYTES_KEPT = 16_000_000;

/** The items of a JSON array, without its brackets. */
const itemsOf = (values: unknown[]): string => JSON.stringify(values).slice(1, -1);

/** Takes in a project's files as a sweep reads them, a page at a time, and stores the copies once the sweep is done. */
export class StoredTracker {
  readonly #service: Service & WithTrackers;
  readonly #moment: Moment;
  readonly #selection: Selection;
  /** Undefined once they have outgrown `EXPORT_BYTES_KEPT`. */
  #pages: Buffer[] | undefined = [];
  #bytes = 0;

  constructor(service: Service & WithTrackers, newest: Map<string, Newest>, moment: Moment) {
    this.#service = service;
    this.#moment = moment;
    this.#selection = new Selection({}, newest, moment);
  }

  add(debts: Debt[]): void {
    this.#selection.addDebts(debts);
    if (!this.#pages) return;
    const page = Buffer.from(itemsOf(debts));
    this.#bytes += page.length;
    if (this.#bytes <= EXPORT_BYTES_KEPT) this.#pages.push(page);
    else this.#pages = undefined;
  }

  /** They show the rows as the sweep read them. Whatever it wrote after that calls for another sweep. */
  async save(backlog: ProjectBacklog, capacity: Capacity | undefined): Promise<void> {
    const { project } = this.#moment;
    const [moment, { value: stats }] = await Promise.all([
      momentAmongProjects(this.#service, project),
      this.#service.ledger.stats.get(project.name),
    ]);
    const overview = overviewOf({ ...backlog, capacity, stats }, this.#selection, moment);
    await this.#service.trackers.save(overview, this.#export(backlog, capacity));
  }

  async *#export({ tasks }: ProjectBacklog, capacity: Capacity | undefined): AsyncGenerator<string> {
    const { project, now } = this.#moment;
    const head = JSON.stringify({ v: 2, project: project.name, exportedAt: iso(now), capacity });
    yield `${head.slice(0, -1)},"debts":[`;
    let separator = '';
    for await (const items of this.#debts()) {
      if (!items) continue;
      yield separator + items;
      separator = ',';
    }
    yield `],"tasks":[${itemsOf([...tasks.values()])}]}`;
  }

  async *#debts(): AsyncGenerator<string> {
    const rows = this.#service.ledger.debts(this.#moment.project.name);
    if (this.#pages) for (const page of this.#pages) yield page.toString();
    else for await (const page of pagesOf(rows)) yield itemsOf(valuesOf(page));
  }
}
