import type { FlakyTest, Overview } from '../../protocol/answers.ts';
import { checkOfPath, isCheckPath } from '../../protocol/failure.ts';
import { flakyPlaceOf } from '../../protocol/order.ts';
import type { Debt } from '../debt/debt.ts';
import { redChecksOf } from '../debt/scope.ts';
import type { Moment } from '../decision.ts';
import type { Newest } from '../evidence/records.ts';
import type { Task } from '../task/task.ts';
import { flakyTestsOf } from './flaky-tests.ts';
import { Foremost } from './foremost.ts';
import { fileListingOf, type Listing, pullListingOf, Tally } from './tally.ts';

/** Which part of a project to show. By default, what is most urgent. */
export interface Wanted {
  /** Starts at this place in the order. */
  from?: string;
  /** Only what holds each of these words. */
  text?: string;
  /** How much of the ledger to keep in memory. */
  keepBytes?: number;
}

/** More than an answer can show, as a row holds more than its view. */
export const KEEP_BYTES = 10_000_000;
const SHARE_FOR_FLAKY_TESTS = 0.1;
const SHARE_FOR_RED_CHECKS = 0.02;

function searchedIn(listing: Listing): unknown[] {
  const { file, status } = listing;
  if ('pull' in listing) return [file, status];
  const failures = redChecksOf(listing.debt).flatMap((red) => red.failures);
  return [file, status, listing.debt.owners, failures.map(({ name, message }) => [name, message])];
}

/** Takes in all of a project, a page at a time. It counts everything, and keeps the first of what is wanted. */
export class Selection {
  readonly tally: Tally;
  readonly listings: Foremost<Listing>;
  readonly flaky: Foremost<FlakyTest>;
  readonly redChecks: Foremost<Overview['redChecks'][number]>;
  /** By check. */
  readonly newest: Map<string, Newest>;
  flakyCount = 0;
  readonly #from: string;
  readonly #words: string[];

  constructor({ from = '', text = '', keepBytes = KEEP_BYTES }: Wanted, newest: Map<string, Newest>, moment: Moment) {
    this.tally = new Tally(moment);
    this.listings = new Foremost(keepBytes, ({ place }) => place);
    this.flaky = new Foremost(keepBytes * SHARE_FOR_FLAKY_TESTS, flakyPlaceOf);
    this.redChecks = new Foremost(keepBytes * SHARE_FOR_RED_CHECKS, ({ check }) => check);
    this.#from = from;
    this.#words = text.toLowerCase().match(/\S+/g) ?? [];
    this.newest = newest;
  }

  addDebts(debts: Debt[]): void {
    const listings = debts.flatMap((debt) => fileListingOf(debt) ?? []);
    this.#add(listings);
    this.redChecks.add(
      listings
        .filter((each) => isCheckPath(each.file) && 'debt' in each && redChecksOf(each.debt).length > 0)
        .map(({ file, status, seen }) => ({ check: checkOfPath(file), status, seen })),
    );
    const flaky = debts.flatMap((debt) => flakyTestsOf(debt, this.newest));
    this.flakyCount += flaky.length;
    this.flaky.add(this.#found(flaky, ({ file, name, message }) => ['flaky', file, name, message]));
  }

  addTasks(tasks: Task[]): void {
    this.#add(tasks.flatMap((task) => pullListingOf(task) ?? []));
  }

  #add(listings: Listing[]): void {
    this.tally.add(listings);
    this.listings.add(this.#found(listings, searchedIn).filter(({ place }) => place >= this.#from));
  }

  #found<T>(items: T[], textsOf: (item: T) => unknown[]): T[] {
    if (this.#words.length === 0) return items;
    return items.filter((item) => {
      const text = textsOf(item).join().toLowerCase();
      return this.#words.every((word) => text.includes(word));
    });
  }
}
