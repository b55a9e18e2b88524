import { Damaged, type Format } from '../format.ts';
import { type Fields, fields } from './fields.ts';
import type { Text } from './text.ts';

export interface JsonReader {
  /** Takes one entry of the document's main list. `start` is as much of the document as came before. */
  entry?(entry: Fields, start: Fields): void;
  /** Takes what is left of the document without those entries. */
  end?(rest: Fields): void;
}

/** It is recognised by the document up to the first entry of its main list, whose paths are `entries`. */
export type JsonFormat = Format<unknown, JsonReader> & { entries: string[] };

const MAX_DEPTH = 1000;

/** Every place at which a document could end. */
const POSSIBLE_END = /[}\]](?![,}\]])|$/g;

/** Reads one document, and leaves what follows it. */
export async function readJson(
  text: Text,
  entries: string[],
  readerFor: (document: unknown) => JsonReader | undefined,
): Promise<void> {
  const { JSONParser, TokenType } = await import('@streamparser/json');
  const parser = new JSONParser({ paths: ['$', ...entries] });
  let reader: JsonReader | undefined;
  let foreign = false;
  let depth = 0;
  parser.onToken = ({ token }) => {
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) depth++;
    else if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth--;
    if (depth > MAX_DEPTH) throw new Damaged(`is nested over ${MAX_DEPTH} levels deep`);
  };
  parser.onValue = ({ value, parent, stack }) => {
    if (!stack.length && !foreign) (reader ?? readerFor(value))?.end?.(fields(value));
    if (!Array.isArray(parent)) return;
    const start = stack[1]?.value ?? parent;
    if (!foreign) reader ??= readerFor(start);
    foreign = !reader;
    reader?.entry?.(fields(value), fields(start));
    parent.length = 0;
  };
  parser.onError = (error) => {
    // The library's message may quote the report, secrets and all.
    throw error instanceof Damaged ? error : new Damaged('is not valid JSON', { cause: error });
  };
  for (let piece = await text.next(); piece !== undefined; piece = await text.next()) {
    let from = 0;
    for (const { 0: closer, index } of piece.matchAll(POSSIBLE_END)) {
      parser.write(piece.slice(from, index + closer.length));
      from = index + closer.length;
      if (parser.isEnded) return text.putBack(piece.slice(from));
    }
  }
  throw new Damaged('is cut off: its JSON does not end');
}
