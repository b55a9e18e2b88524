// A run can come in thousands of requests. Its receipts tell whether all are in, without reading any of them.
import type { Report } from '../../protocol/requests.ts';
import { groupBy, sum } from '../../util/lists.ts';

/** Which of a run's requests one is. */
interface Place {
  attempt: number;
  shard: number;
  shards: number;
  page: number;
  pages: number;
}

export interface Size {
  requests: number;
  failures: number;
  /** Failures, passed files and skipped tests. */
  items: number;
  bytes: number;
}

export type Receipt = Place & Omit<Size, 'requests'>;

/** For one check of one run, over all its shards and attempts. */
const RUN_LIMITS = { requests: 5000, items: 500_000, bytes: 500_000_000 };

export const placeOf = ({ attempt, shard, page }: Report): Place => ({
  attempt,
  shard: shard?.index ?? 1,
  shards: shard?.total ?? 1,
  page: page?.index ?? 1,
  pages: page?.total ?? 1,
});

export function sizeOf(receipts: Receipt[]): Size {
  const total = (field: keyof Receipt) => sum(receipts, (receipt) => receipt[field]);
  return { requests: receipts.length, failures: total('failures'), items: total('items'), bytes: total('bytes') };
}

/** Why a run can take no further request, if it cannot. */
export function whyFull({ requests, items, bytes }: Size): string | undefined {
  const limit =
    (requests >= RUN_LIMITS.requests && `${RUN_LIMITS.requests} requests`) ||
    (items >= RUN_LIMITS.items && `${RUN_LIMITS.items} failures, passed files and skipped tests`) ||
    (bytes >= RUN_LIMITS.bytes && `${RUN_LIMITS.bytes / 1e6} MB`);
  return limit ? `This run has reached the limit of ${limit} for one check. Report it as several checks.` : undefined;
}

const reportOf = ({ attempt, shard, shards, pages }: Place): string => [attempt, shard, shards, pages].join();

/** One receipt for each report that has all its pages. */
const wholeReports = (receipts: Receipt[]): Receipt[] =>
  [...groupBy(receipts, reportOf).values()].flatMap((pages) =>
    new Set(pages.map(({ page }) => page)).size === pages[0]?.pages ? pages[0] : [],
  );

/** CI can re-run some shards alone, so each may be from any attempt. */
const hasEveryShard = (whole: Receipt[], shards: number): boolean =>
  new Set(whole.filter((report) => report.shards === shards).map(({ shard }) => shard)).size === shards;

export const hasAllParts = (receipts: Receipt[]): boolean =>
  [...groupBy(wholeReports(receipts), ({ shards }) => shards)].some(([shards, whole]) => hasEveryShard(whole, shards));

/**
 * Whether a request can have changed what its run says. The last shard does. So can the first, by showing that a run
 * which looked complete is not.
 */
export function callsForJudging(own: Place, before: Receipt[], after: Receipt[]): boolean {
  const whole = wholeReports(after);
  if (!whole.some((report) => reportOf(report) === reportOf(own))) return false;
  const isSibling = ({ attempt, shards }: Receipt) => attempt === own.attempt && shards === own.shards;
  return hasEveryShard(whole, own.shards) || !wholeReports(before).some(isSibling);
}
