import { expect, test } from 'vitest';
import { fingerprintOf, keyOf } from '../../lib/core/evidence/identity.ts';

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
])('identity: %j is %j', (a, b) => expect(key(a)).toBe(key(b)));

test.each([
  ['TypeError: no cart', 'RangeError: no cart'],
  ['GET /api/users/list failed', 'GET /api/orders/list failed'],
  ["open '/tmp/a1/prices.json'", "open '/tmp/a1/stock.json'"],
  ["Cannot find module './a/index.js'", "Cannot find module './b/index.js'"],
  ['in /home/ci/src/a.ts', 'in /home/ci/src/b.ts'],
  ['the facade failed', 'the decade failed'],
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
