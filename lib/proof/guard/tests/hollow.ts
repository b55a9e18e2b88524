import type { Span } from '../syntax/lexer.ts';
import { isLiteral, isWord } from '../syntax/source.ts';
import type { Outline } from '../syntax/statements.ts';
import type { Predicate } from './predicate.ts';

const LOOK_BACK = 3;
const VARIABLE = /^[\w.]+(?:\[["\w]+\])*$/;
const FALLBACK =
  /(?:\? \?|\| \||\bor|\. (?:unwrap_or|orElse) \(|\. (?:get|getOrDefault) \( "\S*) ([^()]{1,200}?)(?: \))?$/;

/** The tokens of an operand's value, if it is a variable that was set just before. */
function valueTokens(outline: Outline, operand: Span): string[] | undefined {
  const { source } = outline;
  const name = source.codeOf(operand);
  const statement = VARIABLE.test(name) && !isLiteral(name) ? outline.statementAt(operand.start) : undefined;
  const preceding = statement?.block.statements.slice(Math.max(0, statement.index - LOOK_BACK), statement.index) ?? [];
  for (const earlier of preceding.reverse()) {
    const code = outline.opening(earlier);
    const assignment = /^(?:\w+ )?([\w.[\]"]+) :?= /.exec(code);
    // The lexer's mask makes all keys of one length look the same.
    if (
      assignment?.[1] === name &&
      source.text
        .slice(earlier.start, earlier.start + assignment[0].length)
        .includes(source.text.slice(operand.start, operand.end))
    )
      return source.tokens({ ...earlier, start: earlier.start + assignment[0].length });
    if (!assignment || code.includes(name)) break;
  }
  return undefined;
}

/**
 * Whether a claim holds whatever the code under test does: it is about constants, compares a thing with itself, or
 * falls back on the expected value. `tokens` are those of each operand.
 */
export function isHollow(outline: Outline, { verb, operands }: Predicate, tokens: string[][]): boolean {
  // With these, the subject is not among the operands.
  if (/^(?:status|call|with|logs|err$)/.test(verb) || (operands.length < 2 && !/^(?:|truthy|defined)$/.test(verb)))
    return false;
  const values = operands.map((operand, index) => valueTokens(outline, operand) ?? tokens[index] ?? []);
  const areSame = (sides: string[][]) =>
    sides.length === 2 && new Set(sides.map((side) => side.join('').replace('.clone()', ''))).size === 1;
  const texts = tokens.map((side) => side.join(' '));
  const fallsBack = texts.length === 2 && texts.some((text, index) => FALLBACK.exec(text)?.[1] === texts[1 - index]);
  return (
    areSame(values) || areSame(tokens) || fallsBack || values.every((side) => side.filter(isWord).every(isLiteral))
  );
}
