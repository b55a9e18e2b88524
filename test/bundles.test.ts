import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, sandbox } from './support/sandbox.ts';

/** For each library that is slow to load, words that only its code has. */
const HEAVY = { 'tree-sitter': 'ts_parser_', zod: '$ZodType', picomatch: 'POSIX_REGEX_SOURCE', aws: '@smithy/' };

const codeIn = (folder) =>
  fs.readdirSync(folder).flatMap((name) => (/\.m?js$/.test(name) ? path.join(folder, name) : []));

function librariesIn(files) {
  const texts = files.map((file) => fs.readFileSync(file, 'utf8'));
  return Object.keys(HEAVY).filter((name) => texts.some((text) => text.includes(HEAVY[name])));
}

test('report loads no heavy library', async () => {
  expect(librariesIn(codeIn(path.join(ROOT, 'dist')))).toEqual(Object.keys(HEAVY));

  const box = sandbox();
  const repo = box.repo({
    'a.test.js': '',
    'junit.xml': '<testsuite><testcase file="a.test.js"><failure/></testcase></testsuite>',
  });
  const coverage = path.join(box.dir, 'coverage');
  const { stdout } = await box.cli(['report', 'junit.xml', '--dry-run'], {
    cwd: repo.dir,
    env: { NODE_V8_COVERAGE: coverage },
  });
  expect(stdout).toMatch(/^1 failure/);
  const { result } = JSON.parse(fs.readFileSync(path.join(coverage, fs.readdirSync(coverage)[0]), 'utf8'));
  const loaded = result.flatMap(({ url }) => (url.startsWith('file:') ? new URL(url) : []));
  expect(loaded.length).toBeGreaterThan(1);
  expect(librariesIn(loaded)).toEqual([]);
});

test('no Lambda holds the parser of the guard', () => {
  const libraries = librariesIn(codeIn(path.join(ROOT, 'dist/lambda')));
  expect(libraries).toContain('aws');
  expect(libraries).not.toContain('tree-sitter');
});
