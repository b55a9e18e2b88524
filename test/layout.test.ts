import fs from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { ROOT } from './support/sandbox.ts';

/** Where two paths part: the two siblings that hold them. A folder's own files count as one more sibling. */
function siblingsOf(from, to) {
  const [a, b] = [from, to].map((file) => path.dirname(file).split('/'));
  // `lib` and `functions` only group the folders in them.
  const depth = Math.max(2, 1 + [...a, undefined].findIndex((step, index) => step !== b[index]));
  return [a, b].map((steps) => steps.slice(0, depth).join('/'));
}

test('no two folders import each other', () => {
  const imports = new Map();
  for (const file of globSync('{lib,functions}/**/*.ts', { cwd: ROOT })) {
    const text = fs.readFileSync(path.join(ROOT, file), 'utf8');
    for (const [, target] of text.matchAll(/(?:from |import\()'(\.[^']+\.ts)'/g)) {
      const [from, to] = siblingsOf(file, path.join(file, '..', target));
      // A folder's own files may be both its entry and what its subfolders share.
      if (!`${to}/`.startsWith(`${from}/`) && !`${from}/`.startsWith(`${to}/`)) imports.set(`${from} ${to}`, file);
    }
  }
  expect(imports.get('lib/service lib/core')).toBeDefined();
  expect([...imports].filter(([pair]) => imports.has(pair.split(' ').reverse().join(' ')))).toEqual([]);
});
