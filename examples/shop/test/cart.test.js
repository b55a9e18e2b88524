import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/cart.js';

test('adds up a cart', () => {
  assert.equal(total([{ price: 3, quantity: 2 }]), 6);
});
