import fc from 'fast-check';
import { expect, test } from 'vitest';
import { classify, classifyPage, hashOf } from '../../../lib/core/evidence/whose-fault.ts';
import { MAX_BODY_BYTES } from '../../../lib/protocol/failure.ts';
import { reportSchema } from '../../../lib/protocol/requests.ts';
import { pagesOf } from '../../../lib/report/ci/pages.ts';
import { tally } from '../../../lib/util/lists.ts';

const copies = (count, file, name, message = '') =>
  Array.from({ length: count }, () => ({ kind: 'lint', file, name, message }));
const paged = (failures) => pagesOf({ failures, passed: [], skipped: [] });

test("a file's failures stay in one page where they fit", () => {
  const pages = paged([...copies(100, 'a', 'x'), ...copies(90, 'b', 'x'), ...copies(50, 'a', 'y')]);
  expect(pages.map(({ failures }) => `${failures.length} ${[...new Set(failures.map(({ file }) => file))]}`)).toEqual([
    '150 a',
    '90 b',
  ]);
});

test('an empty report is one request', () => expect(paged([])).toEqual([{ failures: [], passed: [], skipped: [] }]));

test('no request is too large, and nothing is lost', () => {
  const passed = Array.from({ length: 3000 }, (_, n) => `${'é'.repeat(200)}${n}`);
  const lists = {
    failures: copies(199, 'a', 'x', '€'.repeat(2000)),
    passed,
    skipped: passed.map((name) => ({ name })),
  };
  const pages = pagesOf(lists);
  for (const page of pages) {
    expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(MAX_BODY_BYTES - 2000);
    reportSchema.parse({ v: 1, ...page });
  }
  for (const list of Object.keys(lists)) expect(pages.flatMap((page) => page[list])).toEqual(lists[list]);
});

test('whose fault: pages that are classified alone excuse just what the whole report would', () => {
  const group = fc.tuple(fc.nat(450), fc.constantFrom('a', 'b'), fc.constantFrom('x', 'y'));
  const report = fc.array(group, { maxLength: 4 }).map((groups) => groups.flatMap((args) => copies(...args)));
  const alike = fc.property(report, report, (known, failures) => {
    const counts = tally(known.map(hashOf));
    const excused = paged(failures).flatMap((page) => classifyPage(page, counts).preExisting);
    expect(excused.length).toBe(classify(failures, counts).preExisting.length);
  });
  fc.assert(alike, { seed: 1, numRuns: 25 });
});
