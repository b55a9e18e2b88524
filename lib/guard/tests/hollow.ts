import type { Span } from '../syntax/lexer.ts';
import { isLiteral, isWord } from '../syntax/source.ts';
import type { Outline } from '../syntax/statements.ts';
import type { Claim } from './claim.ts';

const LOOK_BACK = 3;

/** The tokens of an operand or, if it is a variable that was set just before, those of its value. */
function valueTokens(outline: Outline, operand: Span): string[] {
  const { source } = outline;
  const tokens = source.tokens(operand);
  const name = source.codeOf(operand);
  const statement = /^[\w.]+$/.test(name) && !isLiteral(name) ? outline.statementAt(operand.start) : undefined;
  const preceding = statement?.block.statements.slice(Math.max(0, statement.index - LOOK_BACK), statement.index) ?? [];
  for (const earlier of preceding.reverse()) {
    const code = outline.opening(earlier);
    const assignment = /^(?:\w+ )?([\w.]+) :?= /.exec(code);
    if (assignment?.[1] === name) return source.tokens({ ...earlier, start: earlier.start + assignment[0].length });
    if (!assignment || code.includes(name)) break;
  }
  return tokens;
}

/** Whether a claim holds whatever the code under test does: it is about constants, or compares a thing with itself. */
export function isHollow(outline: Outline, { verb, operands }: Claim): boolean {
  // With these, the subject is not among the operands.
  if (/^(?:status|call|with)/.test(verb) || (operands.length < 2 && !/^(?:|truthy|defined)$/.test(verb))) return false;
  const values = operands.map((operand) => valueTokens(outline, operand));
  const areSame = (sides: string[][]) =>
    sides.length === 2 && new Set(sides.map((tokens) => tokens.join('').replace('.clone()', ''))).size === 1;
  const isCircular = areSame(values) || areSame(operands.map((operand) => outline.source.tokens(operand)));
  return isCircular || values.every((tokens) => tokens.filter(isWord).every(isLiteral));
}
