import { expect, test } from 'vitest';
import { fingerprintOf, formatOneHashOf, keyOf } from '../../lib/core/evidence/identity.ts';

const key = (message, more = {}) => keyOf({ kind: 'test', file: 'a.test.ts', name: 'adds', message, ...more });

test.each([
  ['refused on 127.0.0.1:40311 after 950ms', '\u001b[31mrefused on 127.0.0.1:8 after 1.2s\u001b[0m'],
  ['drift of -0.5 in 1m2.5s', 'drift of 1,200 in 3s'],
  ['no order 123e4567-e89b-12d3-a456-426614174000', 'no order ffffffff-aaaa-bbbb-cccc-000000000000'],
  ['commit a3f9c1 and deadbeef', 'commit 123456 and 0a1b2c3d4e5f'],
  ['<Cart object at 0x7f3a9c> Cart@1b6d3', '<Cart object at 0x10fe22> Cart@abcdef12'],
  ['user7 has k3x9q0zp', 'user1234 has 9ab2cd3xyz'],
  ['expired Fri Jan 01 2027', 'expired Mon Feb 15 2027'],
  ["open '/tmp/shop-Xk2aPq/data.json'", "open 'C:\\Users\\ci\\AppData\\Local\\Temp\\shop-b\\data.json'"],
  ['no /tmp/tmpabcdefgh.txt', 'no /var/folders/x1/T/tmpZ_9.txt'],
  ['in /home/runner/work/shop/shop/src/a.ts:3:1', 'in file:///builds/acme/shop/src/a.ts:40:12'],
  ['in /home/ci/src/a.ts', 'in D:\\a\\shop\\src\\a.ts'],
  ['wrong\n    at one', '\n wrong \r\n    at another'],
  [`${'1 '.repeat(400)}end`, `${'123 '.repeat(400)}end`],
  [`no 'x' on type '"low" | "mid" | Cart<T>[]'.`, `no 'x' on type 'Cart<T>[] | "mid" | "low"'.`],
  [`no 'x' on '"a" | ... 9 more ... | "z"'.`, `no 'x' on '"q" | ... 9 more ... | "b"'.`],
  ["Cannot find name 'rat'.", "Cannot find name 'rat'. Did you mean 'rate'?"],
  ["'rat' was not declared", "'rat' was not declared; did you mean 'rate'?"],
  ["assert 'db2d9370-869...-e53ded7c7b01' == 1", "assert '612281f6-0a1...-9bcec259ad49' == 1"],
  ["name 'rat' is not defined", "name 'rat' is not defined. Did you mean: 'rate'?"],
  ["assert {'a', 'b'} == 1", "assert {'b', 'a'} == 1"],
  ['no a.spec.js:9:1 › pays ───── Error: no', 'no a.spec.js:10:1 › pays ──── Error: no'],
  ['Running main() from main.cc\n[ RUN      ] A.B\n/ci/a.cpp:12: Failure\nno rate', 'no rate'],
])('identity: %j is %j', (a, b) => expect(key(a)).toBe(key(b)));

test.each([
  ['TypeError: no cart', 'RangeError: no cart'],
  ['GET /api/users/list failed', 'GET /api/orders/list failed'],
  ["open '/tmp/a1/prices.json'", "open '/tmp/a1/stock.json'"],
  ["Cannot find module './a/index.js'", "Cannot find module './b/index.js'"],
  ['in /home/ci/src/a.ts', 'in /home/ci/src/b.ts'],
  ['the facade failed', 'the decade failed'],
  ['/ci/a.cpp:12\nno rate', '/ci/a.cpp:12\nno tax'],
  [`type '"a" | "b"'`, `type '"a" | "c"'`],
])('identity: %j is not %j', (a, b) => expect(key(a)).not.toBe(key(b)));

test('identity: to a linter, digits in a name matter and counts do not', () => {
  const lint = (message) => key(message, { kind: 'lint' });
  expect(lint("'total1' is unused")).not.toBe(lint("'total2' is unused"));
  expect(lint('is defined on line 3')).toBe(lint('is defined on line 41'));
});

test("identity: a test's parameters matter, but not their addresses, and never its line", () => {
  expect(key('no', { name: 'adds[1]' })).not.toBe(key('no', { name: 'adds[2]' }));
  expect(key('no', { name: '[1] Cart@1b6d3586', line: 1 })).toBe(key('no', { name: '[1] Cart@4554617c', line: 2 }));
});

test('identity: a fingerprint ignores order and copies', () => {
  expect(fingerprintOf(['a', 'b', 'a'])).toBe(fingerprintOf(['b', 'a']));
  expect(fingerprintOf(['a'])).not.toBe(fingerprintOf(['a', 'b']));
});

test.each([
  ['eq #<Cart:0x00007fd20be02ce0>', 'eq #<Cart:0x00007f33c18b2cb0>', true],
  ['due[2027-01-04T10:45:32.881462]', 'due[2027-01-05T08:01:00.570522]', true],
  ['Fit/8-byte object <40-C4 00-00>', 'Fit/8-byte object <56-2E 00-00>', true],
  ['"before each" hook for "reads"', '"before each" hook for "connects"', true],
  ['due[2024-01-01T00:00:00]', 'due[2024-02-01T00:00:00]', false],
  ['Due(at: 1/4/2027 9:45:32 AM)', 'Due(at: 1/15/2027 10:01:07 PM)', true],
  ['reads 0xff', 'reads 0xfe', false],
  ['GET /users/1.json', 'GET /orders/1.json', false],
])('identity: the tests %j and %j are one: %s', (a, b, same) =>
  expect(key('no', { name: a }) === key('no', { name: b })).toBe(same),
);

// These hashes are in users' ledgers and baselines, so they must never change.
test.each([
  ['adds', '/ci/a.cpp:12\nno rate', 'e7feca2a7e3155d3'],
  [
    'due[2027-01-04T10:45:32.8] A@1b6d35',
    'user7 at 0x7f3a9c took 1.2s in /tmp/a1/b.json on Fri Jan 01, id 123e4567-e89b-12d3-a456-426614174000',
    'a8b8f6fdc4f089a8',
  ],
  ['adds', "no 'b' | 'a'. Did you mean 'c'?", '8a5d2d15000b4c50'],
  ['cart › same', 'Error: same', '893b877cf9eae85b'],
])('identity: format 1 has %j as %j under %s', (name, message, hash) =>
  expect(formatOneHashOf({ kind: 'test', file: 'a.test.ts', name, message })).toBe(hash),
);
