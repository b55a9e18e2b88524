import { groupBy } from '../../../util/lists.ts';
import { clip } from '../../../util/text.ts';
import { countUpTo, memoized } from '../util.ts';
import type { Node, Role, Span } from './node.ts';

const TOKEN = /"+|\d[\w.]*(?:(?<=e)-\d+)?|[\p{L}\p{N}_$]+|[^\s,;]/gu;
/** No rule needs more of a line than this, and a minified file is a single line. */
export const MAX_LINE = 400;

export const isLiteral = (token: string) => /^["\d]|^(?:true|false|null|nil|none|undefined)$/i.test(token);
export const isWord = (token: string) => /^["\p{L}\p{N}_$]/u.test(token);
export const unquoted = (literal: string) => literal.replace(/^[a-zA-Z]{0,2}#{0,9}("""|'''|["'`])(.*)\1#{0,9}$/s, '$2');

/** `code` is `text` with each comment turned into spaces and each string into a run of `"`, so no pattern takes prose for code. */
export interface Snippet {
  text: string;
  code: string;
}

/** Tokens that a formatter leaves alone: no commas or semicolons, and each string as `"` and its content. */
export function tokensOf({ text, code }: Snippet): string[] {
  if (!code.includes('"')) return code.match(TOKEN) ?? [];
  return Array.from(code.matchAll(TOKEN), ({ 0: token, index }) =>
    token[0] === '"' ? `"${unquoted(text.slice(index, index + token.length)).replace(/\\(?=["'])/g, '')}` : token,
  );
}

function masked(text: string, nodes: Node[]): string {
  const [original, code] = [Buffer.from(text, 'utf16le'), Buffer.from(text, 'utf16le')];
  for (const { type, role, start, end } of nodes) {
    if (role === 'string') code.fill('"', start * 2, end * 2, 'utf16le');
    if (role === 'comment') code.write(text.slice(start, end).replace(/[^\n]/g, ' '), start * 2, 'utf16le');
    if (type === 'template_substitution') original.copy(code, start * 2, start * 2, end * 2);
  }
  return code.toString('utf16le');
}

/** A parsed file, and the questions that rules ask of it. */
export class Source implements Snippet {
  readonly text: string;
  readonly code: string;
  readonly nodes: Node[];
  readonly whole: Span;
  readonly #lineStarts = [0];
  readonly #byRole: Map<Role | undefined, Node[]>;

  constructor(text: string, nodes: Node[]) {
    this.text = text;
    this.code = masked(text, nodes);
    this.nodes = nodes;
    this.#byRole = groupBy(nodes, ({ role }) => role);
    this.whole = { start: 0, end: text.length };
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.#lineStarts.push(at + 1);
  }

  withRole(role: Role | undefined): Node[] {
    return this.#byRole.get(role) ?? [];
  }

  /** The innermost node at a position. */
  nodeAt(at: number): Node | undefined {
    for (let [node] = this.nodes; node; ) {
      const child: Node | undefined = node.children[countUpTo(node.children, at, ({ start }) => start) - 1];
      if (!child || child.end <= at) return node;
      node = child;
    }
    return undefined;
  }

  lineOf(at: number): number {
    return countUpTo(this.#lineStarts, at);
  }

  lineAround(at: number): Span {
    const line = this.lineOf(at);
    const end = (this.#lineStarts[line] ?? this.text.length + 1) - 1;
    return { start: Math.max(this.#lineStarts[line - 1] ?? 0, at - MAX_LINE), end: Math.min(end, at + MAX_LINE) };
  }

  codeOf(span: Span | undefined): string {
    return span ? this.code.slice(span.start, span.end) : '';
  }

  textOf(span: Span | undefined): string {
    return span ? this.text.slice(span.start, span.end) : '';
  }

  /** The code of `outer` that leads up to `inner`, on one line, such as `if (ready)` or `def test_total():`. */
  lead(outer: Span, inner: Span = { start: outer.end, end: outer.end }): string {
    const lead = this.code.slice(outer.start, inner.start);
    const ends = lead.length > 2 * MAX_LINE ? `${lead.slice(0, MAX_LINE)} ${lead.slice(-MAX_LINE)}` : lead;
    return ends.replace(/\s+/g, ' ').trim();
  }

  /** The text on one short line, for a message. */
  quote(span: Span): string {
    return clip(this.textOf(span).slice(0, MAX_LINE).replace(/\s+/g, ' ').trim(), 100);
  }

  tokens(span: Span): string[] {
    return tokensOf({ text: this.textOf(span), code: this.codeOf(span) });
  }

  words(span: Span): Set<string> {
    return new Set(this.tokens(span).filter(isWord));
  }
}

/** A stretch of a file, such as a test or an assertion. */
export interface Piece extends Span {
  file: string;
  source: Source;
}

export const contentOf = memoized((piece: Piece) => piece.source.tokens(piece).join(' '));
export const wordsOf = memoized((piece: Piece) => piece.source.words(piece));
