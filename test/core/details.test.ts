import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changedAmong, detailsOf, learn } from '../../lib/core/evidence/details.ts';
import { keyOf } from '../../lib/core/evidence/identity.ts';

const failure = (message) => ({ kind: 'test', file: 'a.test.ts', name: 'adds', message });

/** Those of a branch's messages that are not excused, after the default branch's `reports` of one key. */
function changed(reports, branch) {
  const failures = [branch].flat().map(failure);
  const all = reports.map((messages) => [messages].flat().map(failure));
  expect(new Set([...failures, ...all.flat()].map(keyOf)).size).toBe(1);
  const known = all.reduce((earlier, report) => learn(earlier, detailsOf(report)), new Map());
  return [...changedAmong(failures, [known])].map(({ message }) => message);
}

test.each([
  ['expected 404 to be 200', 'expected 500 to be 200'],
  ["expected '5s' to be '10s'", "expected '50s' to be '10s'"],
  ["expected '#ff0000' to be 'red'", "expected '#0000ff' to be 'red'"],
  ['expected 100000 to be 1', 'expected 250000 to be 1'],
  ['expected: "plum"\n  got: "pear"', 'expected: "plum"\n  got: nil'],
  ['not valid\n  no total', 'not valid\n  no total\n  no currency'],
  ['no context\n\tat a.B.c(B.java:1)\nCaused by: no bean', 'no context\n\tat a.B.c(B.java:1)\nCaused by: no table'],
  ['a.cpp:1\nFailed\nno rate', 'a.cpp:1\nFailed\nno rate\na.cpp:2\nFailed\nno tax'],
])('details: %j does not excuse %j', (known, other) => expect(changed([known], other)).toEqual([other]));

test.each([
  ['refused on 127.0.0.1:40311 after 950ms', 'refused on 127.0.0.1:51002 after 1.2s'],
  ["busy: ('127.0.0.1', 40311), pid 12", "busy: ('127.0.0.1', 8), pid 977"],
  ['due 2027-01-04T10:45:32.881Z or 1798882046000', 'due 2027-02-05T08:01:07.570Z or 1798882099123'],
  ["'x' is declared on line 3 column 5, in a.ts:1:2", "'x' is declared on line 41 column 1, in a.ts:9:2"],
  ['no\n    at f (a.js:1:1)\n  1 | old()', 'no\n    at g (b.js:7:1)\n  9 | edited()'],
  ["no\n  Extra items in the left set:\n  'a'\n  'b'", "no\n  Extra items in the left set:\n  'b'\n  'a'"],
  ['assert 1 == 2\ndef test_a():\n    old()', 'assert 1 == 2\ndef test_a():\n    edited()'],
  [`no\n${'row\n'.repeat(20)}ro…`, `no\n${'row\n'.repeat(18)}r…`],
])('details: %j excuses %j', (known, other) => expect(changed([known], other)).toEqual([]));

test('details: what has varied on the default branch is free, and the rest is not', () => {
  const message = (job, tries, by) => `job ${job} was tried ${tries} times\nby ${by} today`;
  const reports = [message(17, 3, 'brave otter'), message(52, 3, 'calm fox')];
  expect(changed(reports, message(980, 3, 'sly old crow'))).toEqual([]);
  expect(changed(reports, message(980, 9, 'calm fox'))).toHaveLength(1);
});

test('details: copies of one key are not taken for variation, and each excuses one', () => {
  const copies = ['101 is too long', '120 is too long'];
  expect(changed([copies, copies.toReversed()], ['99 is too long', ...copies, copies[0]])).toEqual([
    '99 is too long',
    copies[0],
  ]);
});

test('details: whatever the default branch has reported is excused', () => {
  const message = fc
    .array(fc.constantFrom('a', 'b', '1', '22', '*', '#', '\n', '…'), { maxLength: 12 })
    .map((words) => `no\n${words.join(' ')}`);
  const whole = message.filter((text) => !text.endsWith('…'));
  const excused = fc.property(fc.array(whole, { minLength: 1, maxLength: 5 }), (reports) => {
    for (const report of reports) expect(changed(reports, report)).toEqual([]);
  });
  fc.assert(excused, { seed: 1, numRuns: 200 });
});
