import { spelledOut } from '../syntax/constants.ts';
import { type Node, siblingOf, statementOf } from '../syntax/node.ts';
import { contentOf, isLiteral, isWord, type Piece, type Snippet, tokensOf } from '../syntax/source.ts';
import type { Claim } from './claims.ts';
import type { Hazard } from './hazards.ts';
import type { Owners } from './inventory.ts';

/** A claim with its constants written out, and without its layout, so that it can be compared with another. */
export interface Assertion extends Piece, Owners, Pick<Claim, 'verb' | 'negated'> {
  hazards: Hazard[];
  /** Equal for assertions that claim the same. */
  key: string;
  snippets: Snippet[];
  /** The tokens of each operand, joined by spaces. */
  operands: string[];
  /** The operand that is looked at: the first that is no plain value. */
  subject: string;
  /** The other operands. */
  expected: Node[];
  /** The numbers and texts that it expects. */
  values: string[];
}

const WRITTEN_OUT = /^(?:[[{]|new |map\[|vec!|(?:\w+\.)?(?:of|asList)\()/;
/** With these verbs, the subject is not among the operands. */
const NO_SUBJECT = /^(?:status|call|with|logs|err$|helper)/;

const ASSIGNMENT = /^[^(\n]*[^-+*/|&?!=<>]=[^=]/;

const isConstant = (tokens: string[]) => tokens.every((token) => !isWord(token) || isLiteral(token));

/** Whether two operands are the same, or one was just set to the other or falls back on it. */
function areEqualAnyway(node: Node, [a, b]: string[]): boolean {
  const previous = siblingOf(statementOf(node), -1);
  const set = previous && ASSIGNMENT.test(previous.code) ? ` ${contentOf(previous)}` : '';
  const follows = (one = '', other = '') =>
    one.replace(' . clone ( )', '') === other ||
    [` ${one} = ${other}`, ` ${one} : = ${other}`].some((end) => set.endsWith(end)) ||
    [` ? ? ${other}`, ` | | ${other}`, ` or ${other}`].some((end) => one.endsWith(end));
  return follows(a, b) || follows(b, a);
}

export function describeClaim({ verb: written, negated, operands: nodes }: Claim) {
  const snippets = nodes.map(spelledOut);
  const tokens = snippets.map(tokensOf);
  const operands = tokens.map((operand) => operand.join(' '));
  const at = snippets.findIndex(({ code }, index) => !WRITTEN_OUT.test(code) && !isConstant(tokens[index] ?? []));
  const hasSubject = !NO_SUBJECT.test(written) && (nodes.length > 1 || /^(?:|truthy|defined)$/.test(written));
  const holdsAnyway = tokens.every(isConstant) || (nodes.length > 1 && areEqualAnyway(nodes[0] as Node, operands));
  const verb = hasSubject && holdsAnyway ? 'pass' : written;
  const expected = nodes.filter((_, index) => index !== at);
  const values = (nodes.length > 1 && at >= 0 ? tokens.toSpliced(at, 1) : tokens).flat().filter(isLiteral);
  const key = [negated, verb, ...operands].join('\n');
  return { verb, negated, key, snippets, operands, subject: operands[at] ?? '', expected, values };
}
