import { decodeXML } from 'entities/decode';
import { Damaged, type Format } from '../format.ts';
import type { Text } from './text.ts';
import { type Attributes, XmlScanner } from './xml-scanner.ts';

export type { Attributes };

export interface XmlReader {
  /** Returns true to be given the element's text when it closes, in place of its children. */
  open(name: string, attributes: Attributes): boolean;
  close(name: string, text: string): void;
  /** A sticky pattern for elements that it would learn nothing from, if they came next. */
  skippable?(): RegExp | undefined;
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

/** Reads one document, and leaves what follows it. It forgives stray markup, but insists that the document ends. */
export async function readXml(source: Text, readerFor: (root: string) => XmlReader): Promise<void> {
  const opened: string[] = [];
  let reader: XmlReader | undefined;
  let collecting = false;
  // An entity may be cut in two between pieces, so escaped text waits here until it is whole.
  let [plain, escaped] = ['', ''];

  const text = (piece: string, isEscaped: boolean) => {
    if (!collecting || plain.length + escaped.length > MAX_TEXT_LENGTH) return;
    if (isEscaped) escaped += piece;
    else [plain, escaped] = [plain + decodeXML(escaped) + piece, ''];
  };
  const closeInnermost = () => {
    reader?.close(opened.pop() ?? '', collecting ? plain + decodeXML(escaped) : '');
    collecting = false;
    plain = escaped = '';
    if (!opened.length) scanner.stop();
  };
  const scanner: XmlScanner = new XmlScanner({
    text,
    skippable: () => (collecting ? undefined : reader?.skippable?.()),
    open(name, attributes, empty, source) {
      if (collecting) return text(source, true);
      if (opened.push(name) > MAX_DEPTH) throw new Damaged(`is nested over ${MAX_DEPTH} levels deep`);
      reader ??= readerFor(name);
      collecting = reader.open(name, attributes);
      if (empty) closeInnermost();
    },
    close(name, source) {
      const depth = opened.lastIndexOf(name);
      if (depth < 0) return text(source, true);
      while (opened.length > depth) closeInnermost();
    },
  });
  while (!scanner.stopped) {
    const piece = await source.next();
    if (piece === undefined) break;
    scanner.write(piece);
  }
  source.putBack(scanner.end());
  if (!scanner.stopped) throw new Damaged('is cut off: its XML does not end');
  reader?.end?.();
}
