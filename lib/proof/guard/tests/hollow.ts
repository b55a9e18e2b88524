import { assignedValue, type Node, siblingOf, statementOf, targetOf, unwrapped } from '../syntax/node.ts';
import { isLiteral, isWord, type Source } from '../syntax/source.ts';
import type { Predicate } from './predicate.ts';

const LOOK_BACK = 3;
const FALLBACK =
  /(?:\? \?|\| \||\bor|\. (?:unwrap_or|orElse) \(|\. (?:get|getOrDefault) \( "\S*) ([^()]{1,200}?)(?: \))?$/;

/** An operand's value, if it is a variable that was set just before. */
function valueJustSet(source: Source, operand: Node): Node | undefined {
  const name = source.textOf(operand);
  for (let step = 1; step <= LOOK_BACK; step++) {
    const earlier = siblingOf(statementOf(operand), -step);
    const set =
      earlier && [unwrapped(earlier), ...earlier.children].find(({ role }) => /definition|update/.test(`${role}`));
    const value = set && assignedValue(set);
    if (!value || !/(?<![-+*/|&?])=$/.test(source.lead(set, value))) break;
    if (source.textOf(targetOf(set)) === name) return value;
    if (source.textOf(set).includes(name)) break;
  }
  return undefined;
}

/**
 * Whether a claim holds whatever the code under test does: it is about constants, compares a thing with itself, or
 * falls back on the expected value. `tokens` are those of each operand.
 */
export function isHollow(source: Source, { verb, operands }: Predicate, tokens: string[][]): boolean {
  // With these, the subject is not among the operands.
  if (
    /^(?:status|call|with|logs|err$|helper)/.test(verb) ||
    (operands.length < 2 && !/^(?:|truthy|defined)$/.test(verb))
  )
    return false;
  const values = operands.map((operand, index) => {
    const value = valueJustSet(source, operand);
    return value ? source.tokens(value) : (tokens[index] ?? []);
  });
  const areSame = (sides: string[][]) =>
    sides.length === 2 && new Set(sides.map((side) => side.join('').replace('.clone()', ''))).size === 1;
  const texts = tokens.map((side) => side.join(' '));
  const fallsBack = texts.length === 2 && texts.some((text, index) => FALLBACK.exec(text)?.[1] === texts[1 - index]);
  return (
    areSame(values) || areSame(tokens) || fallsBack || values.every((side) => side.filter(isWord).every(isLiteral))
  );
}
