import type { FileView, Group, Omitted } from '../../protocol/answers.ts';
import { isCheckPath } from '../../protocol/failure.ts';
import { isCurrent, placeOf } from '../../protocol/order.ts';
import { iso } from '../../util/text.ts';
import type { Debt } from '../debt/debt.ts';
import { mostSeen } from '../debt/scope.ts';
import { isOpen, statusOf } from '../debt/status.ts';
import type { Moment } from '../decision.ts';
import { pullStatusOf } from '../task/pull-status.ts';
import type { Task } from '../task/task.ts';

/** A file or a person's branch, with just enough worked out to sort and count it. */
export type Listing = Pick<FileView, 'file' | 'status' | 'seen' | 'since'> & { place: string } & (
    | { debt: Debt }
    | { pull: Task }
  );

export function fileListingOf(debt: Debt): Listing | undefined {
  if (!debt.status) return undefined;
  const facts = { file: debt.path, status: debt.status, seen: mostSeen(debt), since: iso(debt.since) };
  return { place: placeOf(facts), debt, ...facts };
}

export function pullListingOf(pull: Task): Listing | undefined {
  const status = pullStatusOf(pull);
  if (!status) return undefined;
  const facts = { file: pull.branch, status, seen: 0, since: iso(pull.state.at) };
  return { place: placeOf(facts), pull, ...facts };
}

/** Counts files and branches, so that the totals stay true where few of them are listed. */
export class Tally {
  #files = 0;
  #pulls = 0;
  #openFiles = 0;
  readonly #fixesToMerge = new Set<string>();
  readonly #groups = new Map<string, Group>();
  readonly #moment: Moment;

  constructor(moment: Moment) {
    this.#moment = moment;
  }

  add(listings: Listing[]): void {
    for (const listing of listings) {
      const { file, status } = listing;
      if ('pull' in listing) {
        this.#pulls++;
        this.#addToGroup(listing, { subject: 'pull', status });
        continue;
      }
      const claim = status === 'ready' ? statusOf(listing.debt, this.#moment).claim : undefined;
      const merged = claim?.state === 'merged' || undefined;
      this.#files++;
      this.#openFiles += Number(isOpen(listing.debt));
      if (claim && !merged) this.#fixesToMerge.add(claim.task);
      this.#addToGroup(listing, { subject: isCheckPath(file) ? 'check' : 'file', status, merged });
    }
  }

  /** What has been counted here and not there. */
  minus(shown: Tally): Omit<Omitted, 'flaky'> {
    return {
      files: this.#files - shown.#files,
      pulls: this.#pulls - shown.#pulls,
      openFiles: this.#openFiles - shown.#openFiles,
      fixesToMerge: this.#fixesToMerge.size - shown.#fixesToMerge.size,
      groups: [...this.#groups]
        .map(([key, group]) => ({ ...group, count: group.count - (shown.#groups.get(key)?.count ?? 0) }))
        .filter(({ count }) => count > 0),
    };
  }

  #addToGroup(listing: Listing, kind: Omit<Group, 'count'>): void {
    if (!isCurrent(listing, this.#moment.now)) return;
    const key = `${kind.subject} ${kind.status} ${kind.merged}`;
    const group = this.#groups.get(key) ?? { ...kind, count: 0 };
    group.count++;
    this.#groups.set(key, group);
  }
}
