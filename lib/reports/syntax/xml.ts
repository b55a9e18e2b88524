import { decodeXML } from 'entities/decode';
import { Parser } from 'htmlparser2';
import { Damaged, type Format } from '../format.ts';

/** As written: most are never looked at, so `attribute` resolves entities only on demand. */
export type Attributes = Record<string, string | undefined>;

export interface XmlReader {
  /** Returns true to be given the element's text when it closes, in place of its children. */
  open(name: string, attributes: Attributes): boolean;
  close(name: string, text: string): void;
  end?(): void;
}

/** It is recognised by the name of its root element. */
export type XmlFormat = Format<string, XmlReader>;

const MAX_DEPTH = 200;
const MAX_TEXT_LENGTH = 256 * 1024;

export function attribute(attributes: Attributes, name: string): string | undefined {
  const value = attributes[name];
  return value ? decodeXML(value) : undefined;
}

/**
 * Tools write control characters and stray markup that XML forbids, so the parser is a forgiving one. It expands no
 * entity that a document declares. The one thing insisted on is that the document ends.
 */
export async function readXml(pieces: AsyncIterable<string>, readerFor: (root: string) => XmlReader): Promise<void> {
  let reader: XmlReader | undefined;
  let depth = 0;
  let textDepth = 0;
  let text = '';
  let escaped = '';
  const settle = (decode: (raw: string) => string) => {
    text += decode(escaped);
    escaped = '';
  };
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        if (++depth > MAX_DEPTH + 100 * textDepth) throw new Damaged(`is nested over ${MAX_DEPTH} levels deep`);
        reader ??= readerFor(name);
        if (!textDepth && reader.open(name, attributes)) textDepth = depth;
      },
      ontext(piece) {
        if (textDepth && text.length + escaped.length < MAX_TEXT_LENGTH) escaped += piece;
      },
      oncdatastart: () => settle(decodeXML),
      oncdataend: () => settle(String),
      onclosetag(name) {
        if (depth-- === textDepth) {
          settle(decodeXML);
          reader?.close(name, text);
          textDepth = 0;
          text = '';
        } else if (!textDepth) reader?.close(name, '');
      },
    },
    { xmlMode: true, decodeEntities: false },
  );
  for await (const piece of pieces) parser.write(piece);
  if (depth || !reader) throw new Damaged('is cut off: its XML does not end');
  reader.end?.();
}
