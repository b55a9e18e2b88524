import { keyOf } from '../../core/evidence/identity.ts';
import { type Failure, MAX_BODY_BYTES, MAX_FAILURES_PER_REQUEST } from '../../protocol/failure.ts';
import type { Report } from '../../protocol/requests.ts';
import { InputError } from '../../util/errors.ts';
import { groupBy } from '../../util/lists.ts';

type Lists = Pick<Report, 'failures' | 'passed' | 'skipped'>;
/** These go on the first page. */
type Extras = Pick<Report, 'passedOnRetry' | 'outline' | 'renames'>;
export type Page = Lists & Extras & Pick<Report, 'page'>;

const MAX_PAGES = 1000;

/** The rest of the body is a few labels. */
const ROOM = MAX_BODY_BYTES - 16 * 1024;

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value)) + 1;

/** Cuts a report into requests that the service takes. A file's failures stay together where they fit in one. */
export function pagesOf({ failures, passed, skipped }: Lists, extras: Extras = {}): Page[] {
  const pages: (Lists & { repeats?: number })[] = [];
  let room = 0;
  const turn = () => {
    const page: (typeof pages)[number] = { failures: [], passed: [], skipped: [] };
    pages.push(page);
    room = ROOM;
    return page;
  };
  let page = turn();
  room -= bytesOf(extras);
  const reserve = (bytes: number, count = 0) => {
    if (bytes > room || page.failures.length + count > MAX_FAILURES_PER_REQUEST) page = turn();
    room -= bytes;
  };
  const place = (group: Failure[]): boolean => {
    const bytes = group.length > MAX_FAILURES_PER_REQUEST ? Infinity : bytesOf(group);
    if (bytes > ROOM) return false;
    reserve(bytes, group.length);
    page.failures.push(...group);
    return true;
  };

  for (const inFile of groupBy(failures, ({ file }) => file).values()) {
    if (place(inFile)) continue;
    for (const copies of groupBy(inFile, keyOf).values()) {
      if (place(copies)) continue;
      for (const [earlier, copy] of copies.entries()) {
        place([copy]);
        // Each page is classified alone, so it must be told how many copies of this failure came on earlier pages.
        if (earlier && page.failures.length === 1) page.repeats = earlier;
      }
    }
  }
  for (const test of skipped) {
    reserve(bytesOf(test));
    page.skipped.push(test);
  }
  for (const file of passed) {
    reserve(bytesOf(file));
    page.passed.push(file);
  }

  const total = pages.length;
  if (total > MAX_PAGES)
    throw new InputError(`${failures.length} failures need ${total} requests; the most is ${MAX_PAGES}`);
  return pages.map(({ repeats, ...lists }, index) => ({
    ...lists,
    ...(index ? {} : extras),
    page: total > 1 ? { index: index + 1, total, repeats } : undefined,
  }));
}
