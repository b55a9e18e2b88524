import { countUpTo } from '../bag.ts';
import { MAX_NESTING, matchAt, type Span, Unreadable } from './lexer.ts';
import { GLANCE, type Source } from './source.ts';

/** What ends a statement: a `;`, also a line's end, or a line's end with blocks made by indenting. */
export type Layout = 'semicolons' | 'lines' | 'indentation';

/** `else` and `catch` are statements of their own. Annotations and decorators belong to what they precede. */
export interface Statement extends Span {
  block: Block;
  index: number;
  /** The last block directly in it: the body of a function, branch or loop. */
  body?: Block;
}

export interface Block extends Span {
  /** The statement that it is part of; none for the file. */
  owner?: Statement;
  statements: Statement[];
  /** Kept by `Outline.head`, which every statement in the block asks for. */
  head?: string;
}

const NEXT_CODE = /\S/g;
const CARRIES_ON = /[.?:{,=&|+]/;
const CARRIES_ON_AFTER_BLOCK = /[.?:{,=&|+;(]/;
const UNFINISHED = /(?:[.,=&|?(]|=>|[^+]\+|\belse)$/;
const BARE_HEAD = /^(?:else )?(?:if|for|while) ?\(/;
const HEAD_WITH_SEMICOLONS = /(?:else )?(?:if|for|switch) (?!\()/y;

type Add = (block: Block, start: number) => Statement;

function readBraces(source: Source, block: Block, layout: Layout, add: Add): void {
  const { code, closers } = source;
  const nextCode = (at: number) => Math.min(matchAt(NEXT_CODE, code, at)?.index ?? code.length, block.end);

  const readBrackets = (owner: Statement, open: number, close: number): Block | undefined => {
    if (code[open] === '{') {
      const inner = { start: open + 1, end: close, owner, statements: [] };
      readBraces(source, inner, layout, add);
      return inner;
    }
    for (let at = open + 1; at < close; at++) {
      const end = closers.get(at);
      if (end !== undefined) readBrackets(owner, at, end);
      at = end ?? at;
    }
    return undefined;
  };

  const endsAtLine = ({ start, end }: Statement, next: number) =>
    layout === 'lines' &&
    !CARRIES_ON.test(code[next] ?? '') &&
    !UNFINISHED.test(code.slice(Math.max(start, end - 5), end)) &&
    !(BARE_HEAD.test(code.slice(start, start + 12)) && closers.get(code.indexOf('(', start)) === end - 1);

  for (let at = nextCode(block.start); at < block.end; ) {
    const statement = add(block, at);
    const hasClauses = layout === 'lines' && matchAt(HEAD_WITH_SEMICOLONS, code, at);
    for (let ended = false; !ended && at < block.end; ) {
      const [mark, close] = [code[at], closers.get(at)];
      if (close !== undefined) statement.body = readBrackets(statement, at, close) ?? statement.body;
      statement.end = (close ?? at) + 1;
      at = /\s/.test(code[statement.end] ?? '') ? nextCode(statement.end) : statement.end;
      if (mark === ';') ended = !hasClauses;
      else if (mark === '{') ended = !CARRIES_ON_AFTER_BLOCK.test(code[at] ?? '');
      else ended = at > statement.end && code.slice(statement.end, at).includes('\n') && endsAtLine(statement, at);
    }
  }
}

function readIndentation(source: Source, file: Block, add: Add): void {
  const open = [{ indent: 0, block: file }];
  let last: Statement | undefined;
  let decorated = false;
  for (const line of source.split(file, /(?<!\\)\n/g)) {
    const indent = line.start - source.lineAround(line.start).start;
    while (indent < (open.at(-1)?.indent ?? 0)) open.pop();
    if (last && indent > (open.at(-1)?.indent ?? 0) && source.code[last.end - 1] === ':') {
      last.body = { start: last.end, end: line.end, owner: last, statements: [] };
      if (open.push({ indent, block: last.body }) > MAX_NESTING)
        throw new Unreadable(`it nests more than ${MAX_NESTING} deep`);
    }
    if (!last || !decorated) last = add(open.at(-1)?.block ?? file, line.start);
    decorated = source.code[line.start] === '@';
    last.end = line.end;
    for (const { block } of open) if (block.owner) block.end = block.owner.end = line.end;
  }
}

/** A file as statements in blocks. It is no parser: it never fails on a syntax error or on syntax that is new. */
export class Outline {
  readonly source: Source;
  readonly #starts: number[];
  readonly statements: Statement[] = [];

  constructor(source: Source, layout: Layout) {
    this.source = source;
    const file: Block = { ...source.whole, statements: [] };
    const add: Add = (block, start) => {
      const statement = { start, end: start, block, index: block.statements.length, body: undefined };
      block.statements.push(statement);
      this.statements.push(statement);
      return statement;
    };
    if (layout === 'indentation') readIndentation(source, file, add);
    else readBraces(source, file, layout, add);
    this.#starts = this.statements.map(({ start }) => start);
  }

  lastStatementBy(at: number): Statement | undefined {
    return this.statements[countUpTo(this.#starts, at) - 1];
  }

  /** The innermost statement at a position. */
  statementAt(at: number): Statement | undefined {
    let statement = this.lastStatementBy(at);
    while (statement && statement.end <= at) statement = statement.block.owner;
    return statement;
  }

  /** The code of a statement up to a position in it, without the middle if it is long. */
  lead({ start }: Statement, upTo: number): string {
    const { code } = this.source;
    const lead =
      upTo - start > 2 * GLANCE
        ? `${code.slice(start, start + GLANCE)} ${code.slice(upTo - GLANCE, upTo)}`
        : code.slice(start, upTo);
    return lead.replace(/\s+/g, ' ').trim();
  }

  /** The first part of a statement's code. */
  opening(statement: Statement): string {
    return this.lead(statement, Math.min(statement.end, statement.start + GLANCE));
  }

  /** What introduces a block, such as `if (ready)` or `def test_total()`. */
  head(block: Block): string {
    block.head ??= block.owner ? this.lead(block.owner, block.start - 1) : '';
    return block.head;
  }
}

export function* blocksAround(statement: Statement | undefined): Generator<Block> {
  for (let block = statement?.block; block; block = block.owner?.block) yield block;
}
