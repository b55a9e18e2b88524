import { expect, it } from 'vitest';
import { maskedMessage } from '../../lib/core/evidence/identity.ts';
import { goMessage } from '../../lib/report/formats/go-output.ts';

const identity = (error, line = 9) =>
  maskedMessage(
    goMessage(
      `=== RUN   TestCart\n    cart_test.go:5: connecting\n    cart_test.go:${line}: ${error}\n--- FAIL: TestCart`,
    ),
  );

it('tells two errors apart behind the same log line, wherever they stand', () => {
  expect(identity('no such table')).not.toBe(identity('wrong total'));
  expect(identity('wrong total', 14)).toBe(identity('wrong total'));
});
