export interface Span {
  start: number;
  end: number;
}

/** The guard cannot tell what a file says, and so cannot let its change pass. */
export class Unreadable extends Error {
  override name = 'Unreadable';
}

export interface Lexicon {
  /** Patterns must match even when the closing mark is missing, or a run of opening marks would take quadratic time. */
  comment: RegExp;
  string: RegExp;
  nestedComments?: boolean;
  templates?: boolean;
}

export const MAX_NESTING = 200;
export const C_COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
export const QUOTED = /"(?:[^"\\\n]|\\[\s\S])*"?|'(?:[^'\\\n]|\\[\s\S])*'?/;
const TEMPLATE_TEXT = /(?:[^`\\$]|\\[\s\S]|\$(?!\{))*(`|\$\{)?/y;
const OPENER_OF: Record<string, string> = { ')': '(', ']': '[', '}': '{' };

export const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'));

/** Matches a sticky pattern, or finds a global one, from a position. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function endOfNestedComment(text: string, start: number): number {
  const marks = /\/\*|\*\//g;
  let depth = 0;
  for (let mark = matchAt(marks, text, start); mark; mark = marks.exec(text)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return text.length;
}

/**
 * `code` is the text at the same length, with each comment turned into spaces and each string into a run of `"`,
 * so that a pattern for code cannot match prose. `closers` gives the closing bracket of each opening one.
 */
export function lex(text: string, { comment, string, nestedComments, templates }: Lexicon) {
  const scanner = new RegExp(`(?<comment>${comment.source})|(?<string>${string.source})|[()[\\]{}\`]`, 'g');
  const comments: Span[] = [];
  const closers = new Map<number, number>();
  const open: { at: number; mark: string }[] = [];
  let code = '';

  const push = (at: number, mark: string) => {
    if (open.push({ at, mark }) > MAX_NESTING) throw new Unreadable(`it nests more than ${MAX_NESTING} deep`);
  };
  /** The code in a template's `${…}` is shown in round brackets. */
  const templateText = (start: number, lead: string) => {
    const [body = '', ending] = matchAt(TEMPLATE_TEXT, text, start + 1) ?? [];
    code += lead + (ending === '${' ? `${'"'.repeat(body.length - 1)}(` : '"'.repeat(body.length));
    if (ending === '${') push(code.length - 1, ending);
  };

  for (let match = scanner.exec(text); match; match = matchAt(scanner, text, code.length)) {
    const { 0: found, index: start, groups } = match;
    const innermost = open.at(-1);
    code += text.slice(code.length, start);
    if (groups?.comment) {
      const end = nestedComments && found.startsWith('/*') ? endOfNestedComment(text, start) : start + found.length;
      comments.push({ start, end });
      code += text.slice(start, end).replace(/[^\n]+/g, (line) => ' '.repeat(line.length));
    } else if (groups?.string) {
      code += '"'.repeat(found.length);
    } else if (found === '`' && templates) {
      templateText(start, '"');
    } else if (found === '}' && innermost?.mark === '${') {
      closers.set(innermost.at, start);
      open.pop();
      templateText(start, ')');
    } else {
      code += found;
      if ('([{'.includes(found)) push(start, found);
      else if (innermost && innermost.mark === OPENER_OF[found]) closers.set(open.pop()?.at ?? 0, start);
    }
  }
  return { code: code + text.slice(code.length), comments, closers };
}
