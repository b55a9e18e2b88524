import path from 'node:path';
import {
  childOf,
  holds,
  type Node,
  outward,
  parse,
  type Source,
  type Span,
  type TestCode,
  targetOf,
  testCodeOf,
  unquoted,
  valuesIn,
} from '../guard/index.ts';

/** A value that a file spells out. `start` and `end` leave out its quotes, and escapes are not decoded. */
export interface Literal extends Span {
  parsed: ParsedFile;
  kind: 'number' | 'string' | 'boolean';
  value: string;
  /** Missing where the file is not parsed. */
  node?: Node;
}

export interface ParsedFile {
  file: string;
  text: string;
  literals: Literal[];
  /** Missing for plain data, and for a language that the guard cannot parse. */
  source?: Source;
  testCode?: TestCode;
}

const MAX_CHARACTERS = 500_000;
const LINE_BY_LINE = /\.(?:[ct]sv|ini|txt|ya?ml|toml|cfg|conf|log|md|env|properties|xml|html?)$/;
const QUOTED_OR_NUMBER = /"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|(?<![\w.])\d+(?:\.\d+)?/g;

function literalsOfText(parsed: ParsedFile): Literal[] {
  const { file, text } = parsed;
  const pattern = LINE_BY_LINE.test(file) ? /\S.*/g : QUOTED_OR_NUMBER;
  return Array.from(text.matchAll(pattern), ({ 0: token, 1: double, 2: single, index }) => {
    const value = double ?? single ?? token;
    const start = value === token ? index : index + 1;
    return { parsed, kind: /^[\d.]+$/.test(token) ? 'number' : 'string', value, start, end: start + value.length };
  });
}

function literalOf(parsed: ParsedFile, node: Node): Literal {
  const written = parsed.text.slice(node.start, node.end);
  const value = unquoted(written);
  const start = node.start + (value === written ? 0 : written.lastIndexOf(value, written.length - value.length - 1));
  return { parsed, kind: node.role as Literal['kind'], value, start, end: start + value.length, node };
}

export async function parseFile(file: string, text = ''): Promise<ParsedFile> {
  if (text.length > MAX_CHARACTERS || text.includes('\0')) return { file, text, literals: [] };
  const source = await parse(file.replace(/\.json$/, '.js'), text).catch(() => undefined);
  const parsed: ParsedFile = { file, text, source, testCode: source && testCodeOf(source), literals: [] };
  parsed.literals = source ? valuesIn(source).map((node) => literalOf(parsed, node)) : literalsOfText(parsed);
  return parsed;
}

/** The constant, helper or fixture that a value is a part of. */
export function holderOf({ node }: Literal): { name: string; node: Node } | undefined {
  const isNamed = (outer: Node) => outer.role === 'definition' || (outer.role === 'function' && childOf(outer, 'name'));
  const holder = outward(node).findLast(isNamed);
  return holder && { name: targetOf(holder)?.code ?? '', node: holder };
}

/** Whether a file is named like one that holds nothing but expected values. */
export const holdsAnswers = (file: string): boolean => /expect|golden|snap|approved/i.test(path.posix.basename(file));

/** Whether a piece of a file is a part of what an assertion expects, and so no input. */
export function isExpected({ file, testCode }: ParsedFile, span: Span): boolean {
  if (holdsAnswers(file) && !testCode?.tests.length) return true;
  const assertions = testCode?.assertions ?? [];
  return assertions.some(({ subject, expected }) => subject && expected.some((operand) => holds(operand, span)));
}

export const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_]+/gu) ?? [];
