import { Damaged } from '../format.ts';

/** As written: most are never looked at, so their entities are resolved only on demand. */
export type Attributes = Record<string, string | undefined>;

export interface Tokens {
  /** `source` is the tag as written, in case it is only text that nobody escaped. */
  open(name: string, attributes: Attributes, empty: boolean, source: string): void;
  close(name: string, source: string): void;
  text(text: string, escaped: boolean): void;
  /** Asked before each tag. A sticky pattern for what may be passed over from there. */
  skippable(): RegExp | undefined;
}

/** An attribute up to its opening quote. */
interface Opener {
  text: string;
  name: string;
  quote: string;
}

const NAME = /[A-Za-z_][\w:.-]*/y;
const ATTRIBUTE = /\s*([\w:.-]+)\s*=\s*(["'])/y;
const SECTIONS = [
  ['<![CDATA[', ']]>'],
  ['<!--', '-->'],
] as const;
const MAX_TAG_LENGTH = 64 * 2 ** 20;

/**
 * Cuts XML into tags and text. The streaming libraries look at every character in JavaScript, which is most of the
 * time that a large report takes, and the strict ones refuse the control characters that test tools write.
 */
export class XmlScanner {
  stopped = false;
  readonly #tokens: Tokens;
  readonly #openers: Opener[] = [];
  #unread = '';
  /** A long tag is tried again only once there is twice as much of it, so that time stays linear. */
  #needed = 0;
  /** What ends the CDATA section or comment that is open. */
  #closer: string | undefined;

  constructor(tokens: Tokens) {
    this.#tokens = tokens;
  }

  write(piece: string): void {
    this.#unread += piece;
    if (this.#unread.length >= this.#needed) this.#scan();
  }

  /** Makes the current tag the last. */
  stop(): void {
    this.stopped = true;
  }

  /** Returns the text that it has not used. */
  end(): string {
    this.#scan();
    return this.#unread;
  }

  #scan(): void {
    const xml = this.#unread;
    let at = 0;
    for (let next = 0; at < xml.length && !this.stopped; at = next) {
      next = this.#closer
        ? this.#section(xml, at, this.#closer)
        : xml[at] === '<'
          ? this.#tag(xml, at)
          : this.#text(xml, at);
      if (next === at) break;
    }
    this.#unread = xml.slice(at);
    this.#needed = 2 * this.#unread.length;
    if (this.#unread.length > MAX_TAG_LENGTH) throw new Damaged('has a tag of over 64 MB');
  }

  // Each of these returns where it stopped, which is where it started if it needs more.

  #text(xml: string, at: number): number {
    const tag = xml.indexOf('<', at + 1);
    const end = tag < 0 ? xml.length : tag;
    this.#tokens.text(xml.slice(at, end), true);
    return end;
  }

  #section(xml: string, at: number, closer: string): number {
    const found = xml.indexOf(closer, at);
    const end = found < 0 ? Math.max(at, xml.length - closer.length) : found;
    if (closer === ']]>') this.#tokens.text(xml.slice(at, end), false);
    if (found < 0) return end;
    this.#closer = undefined;
    return end + closer.length;
  }

  #tag(xml: string, at: number): number {
    const mark = xml[at + 1];
    if (mark === '!' || mark === '?') return this.#declaration(xml, at);
    const skippable = mark === '/' ? undefined : this.#tokens.skippable();
    if (skippable) skippable.lastIndex = at;
    if (skippable?.test(xml)) return skippable.lastIndex;
    const start = at + (mark === '/' ? 2 : 1);
    NAME.lastIndex = start;
    if (!NAME.test(xml)) return start >= xml.length ? at : this.#text(xml, at);
    const name = xml.slice(start, NAME.lastIndex);
    const attributes: Attributes = {};
    let next = NAME.lastIndex;
    for (let count = 0; xml[next] !== '>'; count++) {
      const opener = this.#attributeAt(xml, next, count);
      if (!opener) break;
      const end = xml.indexOf(opener.quote, next + opener.text.length);
      if (end < 0) return at;
      attributes[opener.name] = xml.slice(next + opener.text.length, end);
      next = end + 1;
    }
    const end = xml.indexOf('>', next) + 1;
    if (!end) return at;
    if (mark === '/') this.#tokens.close(name, xml.slice(at, end));
    else this.#tokens.open(name, attributes, xml[end - 2] === '/', xml.slice(at, end));
    return end;
  }

  /** Tags repeat, so an attribute most likely starts as the last one in its place did. */
  #attributeAt(xml: string, at: number, place: number): Opener | undefined {
    const last = this.#openers[place];
    if (last && xml.startsWith(last.text, at)) return last;
    ATTRIBUTE.lastIndex = at;
    const [text, name, quote] = ATTRIBUTE.exec(xml) ?? [];
    if (!text || !name || !quote) return undefined;
    this.#openers[place] = { text, name, quote };
    return this.#openers[place];
  }

  /** Entities that a document declares are skipped with the rest, and so never expanded. */
  #declaration(xml: string, at: number): number {
    const section = SECTIONS.find(([opener]) => xml.startsWith(opener, at));
    if (!section) return xml.indexOf('>', at) + 1 || at;
    this.#closer = section[1];
    return at + section[0].length;
  }
}
