import fs from 'node:fs';
import path from 'node:path';
import MarkdownIt from 'markdown-it';
import { ROOT } from '../support/sandbox.ts';

export const read = (file) => fs.readFileSync(path.join(ROOT, file), 'utf8');

const markdownIn = (folder) =>
  fs
    .readdirSync(path.join(ROOT, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => path.posix.join(folder, name));

export const PAGES = [...markdownIn('.'), ...markdownIn('docs')];

/** A page's blocks, each followed by what is inside it. */
export const tokensOf = (page) =>
  new MarkdownIt({ html: true }).parse(read(page), {}).flatMap((token) => [token, ...(token.children ?? [])]);
