import { groupBy } from '../../../util/lists.ts';
import { clip } from '../../../util/text.ts';
import type { Language } from '../languages/language.ts';
import { countUpTo, memoized } from '../util.ts';
import { countBefore, type Node, type Span } from './node.ts';

const TOKEN = /"+|\d[\w.]*(?:(?<=e)-\d+)?|[\p{L}\p{N}_$]+|[^\s,;]/gu;
/** No rule needs more of a line than this, and a minified file is a single line. */
export const MAX_LINE = 400;

export const isLiteral = (token: string) => /^["\d]|^(?:true|false|null|nil|none|undefined)$/i.test(token);
export const isWord = (token: string) => /^["\p{L}\p{N}_$]/u.test(token);
export const unquoted = (literal: string) => literal.replace(/^[a-zA-Z]{0,2}#{0,9}("""|'''|["'`])(.*)\1#{0,9}$/s, '$2');

/** A stretch of a parsed file, such as a node, a test or an assertion. */
export interface Piece extends Span {
  file: string;
  source: Source;
  text: string;
  /** The text with each comment turned into spaces and each string into a run of `"`, so no pattern takes prose for code. */
  code: string;
}

export type Snippet = Pick<Piece, 'text' | 'code'>;

/** Tokens that a formatter leaves alone: no commas or semicolons, and each string as `"` and its content. */
export function tokensOf({ text, code }: Snippet): string[] {
  if (!code.includes('"')) return code.match(TOKEN) ?? [];
  return Array.from(code.matchAll(TOKEN), ({ 0: token, index }) =>
    token[0] === '"' ? `"${unquoted(text.slice(index, index + token.length)).replace(/\\(?=["'])/g, '')}` : token,
  );
}

export const contentOf = memoized((snippet: Snippet) => tokensOf(snippet).join(' '));
export const wordsOf = memoized((snippet: Snippet) => new Set(tokensOf(snippet).filter(isWord)));

/** The text on one short line, for a message. */
export const quoteOf = ({ text }: Snippet) => clip(text.slice(0, MAX_LINE).replace(/\s+/g, ' ').trim(), 100);

/** The code of `outer` that leads up to `inner`, on one line, such as `if (ready)` or `def test_total():`. */
export function leadOf({ source, start, end }: Piece, inner?: Span): string {
  const lead = source.code.slice(start, inner?.start ?? end);
  const ends = lead.length > 2 * MAX_LINE ? `${lead.slice(0, MAX_LINE)} ${lead.slice(-MAX_LINE)}` : lead;
  return ends.replace(/\s+/g, ' ').trim();
}

const roleOrType = ({ role, type }: Node) => (role && role !== 'wrapper' ? role : type);
const nodesByRole = memoized(({ nodes }: Source) => groupBy(nodes, roleOrType));

/** A parsed file, and the questions that rules ask of it. */
export class Source implements Snippet {
  readonly file: string;
  readonly language: Language;
  readonly text: string;
  readonly code: string;
  /** Every node, the root first. The parser fills this in. */
  readonly nodes: Node[] = [];
  readonly #lineStarts: number[];

  constructor(file: string, language: Language, text: string, code: string) {
    this.file = file;
    this.language = language;
    this.text = text;
    this.code = code;
    this.#lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  }

  piece(start: number, end: number): Piece {
    const { file, text, code } = this;
    return { file, source: this, start, end, text: text.slice(start, end), code: code.slice(start, end) };
  }

  /** A wrapper, and a node that has no role, go by their type. */
  withRole(...roles: string[]): Node[] {
    return roles.flatMap((role) => nodesByRole(this).get(role) ?? []);
  }

  /** The innermost node at a position. */
  nodeAt(at: number, within = this.nodes[0]): Node | undefined {
    const child = within?.children[countBefore(within.children, at + 1) - 1];
    return child && at < child.end ? this.nodeAt(at, child) : within;
  }

  lineOf(at: number): number {
    return countUpTo(this.#lineStarts, at);
  }

  lineAround(at: number): Piece {
    const line = this.lineOf(at);
    const end = (this.#lineStarts[line] ?? this.text.length + 1) - 1;
    return this.piece(Math.max(this.#lineStarts[line - 1] ?? 0, at - MAX_LINE), Math.min(end, at + MAX_LINE));
  }
}
