import { all } from './dom.ts';

export type RowTest = (row: HTMLElement) => boolean;

/** What a row is about. Its times, history and commands would match words that have nothing to do with it. */
const SEARCHED = '.path, .badge, .why, .about, .link, .failures li, .culprit p, .doubts li';
const TIMESTAMP = /\d{4}-\d\d-\d\d \d\d:\d\d UTC/g;

/** Without case or accents, so that "café" is found however it was typed or stored. */
const folded = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();

const texts = new Map<HTMLElement, string>();

function textOf(row: HTMLElement): string {
  const text =
    texts.get(row) ??
    folded(
      all(SEARCHED, row)
        .map((part) => part.textContent)
        .join(' ')
        .replace(TIMESTAMP, ''),
    );
  texts.set(row, text);
  return text;
}

/** The text box wants every one of its words. A menu wants its value in the row's data attribute of that name. */
export function testFor(field: string, value: string): RowTest {
  if (field !== 'text') return (row) => row.dataset[field]?.split(' ').includes(value) ?? false;
  const words = folded(value).split(/\s+/);
  return (row) => words.every((word) => textOf(row).includes(word));
}
