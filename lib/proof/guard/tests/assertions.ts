import type { Language } from '../languages/language.ts';
import { matchAt, type Span } from '../syntax/lexer.ts';
import type { Outline } from '../syntax/statements.ts';
import { claimsOfCall, claimsOfCondition, FAILS, type Predicate, readChain } from './predicate.ts';

export interface Stated extends Span {
  claim: Predicate;
}

const KEYWORD = /assert\b(?![.!(<])/y;
const IF = /(?:else )?if\b/y;
/** A call that starts its statement, and so is there for its effect. */
const CALL = /(?:await |return |self\.|this\.)?([\w$]+)!?\(/y;
/** A bare throw is mostly a stub that acts out an error. */
const STUB = /(?<!\b_ => )(?:throw|raise|panic|unreachable)(?! (?:new )?AssertionError)/y;
/** Rust's `let Err(error) = result else { panic!() }` says what `unwrap_err` does. */
const LET_ERROR = /^let Err\(.*\belse$/s;
const HELPER_NAME = /^_?(?:assert|expect|check|verify)(?:[A-Z_]|$)/;

export const everywhere = (pattern: RegExp) => new RegExp(pattern.source, `${pattern.flags}g`);

/** Every assertion that a file makes with a library, a keyword or a branch that fails. */
export function statedAssertions(outline: Outline, language: Language): Stated[] {
  const { source } = outline;
  const stated: Stated[] = [];
  const add = (span: Span, claims: Predicate[]) => {
    for (const claim of claims) stated.push({ start: span.start, end: span.end, claim });
  };

  // The keyword takes the rest of its statement.
  let keywordEnd = 0;
  for (const { index: start } of source.code.matchAll(everywhere(language.assertion))) {
    const statement = outline.statementAt(start);
    const isKeyword =
      matchAt(KEYWORD, source.code, start) ||
      (language.layout === 'indentation' && source.code.startsWith('assert(', start));
    if (isKeyword && statement) {
      if (statement.end === keywordEnd) continue;
      keywordEnd = statement.end;
      const [condition] = source.split({ start: start + 'assert'.length, end: statement.end }, /[,;]|\s:\s/g);
      if (condition) add({ start, end: condition.end }, claimsOfCondition(source, condition, false));
    } else if (!/\b(?:def|fn|func|function|void) $/.test(source.code.slice(Math.max(0, start - 10), start))) {
      const chain = readChain(source, start);
      add({ start, end: chain.end }, claimsOfCall(source, chain));
    }
  }

  const branches = new Set<number>();
  for (const { index } of source.code.matchAll(everywhere(language.failure))) {
    const statement = outline.statementAt(index);
    if (!statement) continue;
    const isInline = matchAt(IF, source.code, statement.start);
    const branch = isInline ? statement : statement.block.owner;
    const keyword = branch && matchAt(IF, source.code, branch.start)?.[0];
    if (branch && LET_ERROR.test(outline.head(statement.block))) {
      add(branch, [{ verb: 'err', negated: false, operands: [] }]);
    } else if (!branch || !keyword) {
      if (!matchAt(STUB, source.code, index)) add({ start: index, end: readChain(source, index).end }, [FAILS]);
    } else if (!branches.has(branch.start)) {
      branches.add(branch.start);
      const head = { start: branch.start, end: isInline ? index : statement.block.start - 1 };
      const condition = source.split({ ...head, start: head.start + keyword.length }, /;/g).at(-1);
      if (condition) add(head, claimsOfCondition(source, condition, true));
    }
  }
  return stated;
}

/** Calls of helpers that assert: those in `known`, and those whose name says so. */
export function helperCalls(outline: Outline, known: ReadonlySet<string>, taken: ReadonlySet<number>): Stated[] {
  const { source } = outline;
  return outline.statements.flatMap(({ start, end, body }) => {
    const [call = '', name = ''] = matchAt(CALL, source.code, start) ?? [];
    const at = start + call.lastIndexOf(name);
    if (body || taken.has(at) || !(known.has(name) || HELPER_NAME.test(name))) return [];
    const operands = source.split(source.inside(start + call.length - 1));
    return [{ start: at, end, claim: { verb: `helper:${name}`, negated: false, operands } }];
  });
}
