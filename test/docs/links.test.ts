import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/sandbox.ts';
import { PAGES, tokensOf } from './pages.ts';

/** As GitHub names them. */
const anchorsOf = (page) =>
  tokensOf(page)
    .filter((_, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) => content.toLowerCase().replace(/[^\p{L}\p{N}_ -]/gu, ''))
    .map((words) => words.replaceAll(' ', '-'));

const linksOf = (page) =>
  tokensOf(page)
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter((address) => !URL.canParse(address))
    .map((address) => {
      const [file, anchor] = decodeURI(address).split('#');
      return { file: file ? path.posix.join(path.posix.dirname(page), file) : page, anchor };
    });

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) =>
      !fs.existsSync(path.join(ROOT, file)) || (anchor && file.endsWith('.md') && !anchorsOf(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test('the README leads to every page', () => {
  const linked = linksOf('README.md').map(({ file }) => file);
  expect(PAGES.filter((page) => page.startsWith('docs/') && !linked.includes(page))).toEqual([]);
});
