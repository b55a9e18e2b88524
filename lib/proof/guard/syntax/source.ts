import { clip } from '../../../util/text.ts';
import { countUpTo } from '../bag.ts';
import { type Lexicon, lex, type Span } from './lexer.ts';

const TOKEN = /"+|\d[\w.]*(?:(?<=e)-\d+)?|[\p{L}\p{N}_$]+|[^\s,;]/gu;
/** No rule needs more of a line than this, and a minified file is a single line. */
export const GLANCE = 400;

export const isLiteral = (token: string) => /^["\d]|^(?:true|false|null|nil|none|undefined)$/i.test(token);
export const isWord = (token: string) => /^["\p{L}\p{N}_$]/u.test(token);
export const unquoted = (literal: string) => literal.replace(/^[a-zA-Z]{0,2}#{0,9}["'`]{1,3}|["'`]{1,3}#{0,9}$/g, '');

/** A lexed file, and the questions that rules ask of it. */
export class Source {
  readonly text: string;
  readonly code: string;
  readonly comments: Span[];
  readonly closers: Map<number, number>;
  readonly #lineStarts = [0];

  constructor(text: string, lexicon: Lexicon) {
    this.text = text;
    ({ code: this.code, comments: this.comments, closers: this.closers } = lex(text, lexicon));
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.#lineStarts.push(at + 1);
  }

  get whole(): Span {
    return { start: 0, end: this.text.length };
  }

  lineOf(at: number): number {
    return countUpTo(this.#lineStarts, at);
  }

  lineAround(at: number): Span {
    const line = this.lineOf(at);
    const end = (this.#lineStarts[line] ?? this.text.length + 1) - 1;
    return { start: Math.max(this.#lineStarts[line - 1] ?? 0, at - GLANCE), end: Math.min(end, at + GLANCE) };
  }

  codeOf({ start, end }: Span): string {
    return this.code.slice(start, end);
  }

  /** The text on one short line, for a message. */
  quote({ start, end }: Span): string {
    return clip(
      this.text
        .slice(start, Math.min(end, start + GLANCE))
        .replace(/\s+/g, ' ')
        .trim(),
      100,
    );
  }

  /** What the bracket at `open` holds. */
  inside(open: number): Span {
    return { start: open + 1, end: this.closers.get(open) ?? open + 1 };
  }

  trim(span: Span): Span {
    const code = this.codeOf(span);
    const start = span.end - code.trimStart().length;
    return { start, end: start + code.trim().length };
  }

  /** The code with all that is in brackets blanked, at the same length. */
  outline({ start, end }: Span): string {
    let outline = '';
    let from = start;
    for (let at = start; at < end; at++) {
      const close = this.closers.get(at);
      if (close === undefined || close >= end) continue;
      outline += this.code.slice(from, at + 1) + ' '.repeat(close - at - 1);
      from = at = close;
    }
    return outline + this.code.slice(from, end);
  }

  /** The non-empty parts between the separators that are outside all brackets. */
  split(span: Span, separator = /,/g): Span[] {
    const parts: Span[] = [];
    let start = span.start;
    for (const { index, 0: found } of this.outline(span).matchAll(separator)) {
      parts.push({ start, end: span.start + index });
      start = span.start + index + found.length;
    }
    return [...parts, { start, end: span.end }].map((part) => this.trim(part)).filter((part) => part.end > part.start);
  }

  /** Tokens that a formatter leaves alone: no commas or semicolons, and each string as `"` and its content. */
  tokens(span: Span): string[] {
    let end = span.start;
    return (this.codeOf(span).match(TOKEN) ?? []).map((token) => {
      if (token[0] !== '"') return token;
      const start = this.code.indexOf('"', end);
      end = start + token.length;
      return `"${unquoted(this.text.slice(start, end)).replace(/\\(?=["'])/g, '')}`;
    });
  }

  words(span: Span): Set<string> {
    return new Set(this.tokens(span).filter(isWord));
  }
}
