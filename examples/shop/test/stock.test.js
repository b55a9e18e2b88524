import assert from 'node:assert/strict';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { test } from 'node:test';

// Flaky on purpose: it depends on what the run before it left behind, so it fails every other time.
test('reads the stock from a warm cache', () => {
  const cache = `${tmpdir()}/stock.cache`;
  const warm = existsSync(cache);
  if (warm) rmSync(cache);
  else writeFileSync(cache, '');
  assert.ok(warm, 'the cache was cold');
});
