// A run can come in thousands of requests. Its receipts tell whether all are in, without reading any of them.
import type { Report } from '../../protocol/requests.ts';
import { groupBy, sum } from '../../util/lists.ts';

/** Which of a run's requests one is. */
export interface Place {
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

/** The requests of each report: one shard's pages, in one attempt. */
export const byReport = <T extends Place>(requests: T[]): T[][] => [...groupBy(requests, reportOf).values()];

const countOf = (requests: Place[], field: 'shard' | 'page'): number =>
  new Set(requests.map((request) => request[field])).size;

/** The requests whose report has all its pages. */
const withEveryPage = <T extends Place>(requests: T[]): T[] =>
  byReport(requests)
    .filter((report) => countOf(report, 'page') === report[0]?.pages)
    .flat();

/** Of those, the requests whose run has all its shards. CI can re-run some alone, so each may be from any attempt. */
export const withAllParts = <T extends Place>(requests: T[]): T[] =>
  [...groupBy(withEveryPage(requests), ({ shards }) => shards)].flatMap(([shards, group]) =>
    countOf(group, 'shard') === shards ? group : [],
  );

/**
 * Whether a request can have changed what its run says. The last shard does. So can the first, by showing that a run
 * which looked complete is not.
 */
export function callsForJudging(own: Place, before: Receipt[], after: Receipt[]): boolean {
  const isOwn = (request: Place) => reportOf(request) === reportOf(own);
  const isSibling = ({ attempt, shards }: Place) => attempt === own.attempt && shards === own.shards;
  const isFirstShard = withEveryPage(after).some(isOwn) && !withEveryPage(before).some(isSibling);
  return isFirstShard || withAllParts(after).some(isOwn);
}
