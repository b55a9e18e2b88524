import { groupBy } from '../../../../util/lists.ts';
import { clip } from '../../../../util/text.ts';
import { holds, type Node, outward, type Span } from '../../../guard/index.ts';
import { isExpected, type Literal, type ParsedFile } from '../../parsed-file.ts';
import { interleaved, neighboursOf, otherOrders } from './neighbours.ts';

export interface Replacement extends Span {
  to: string;
}

/** One change to what a test gives the code. It may need several replacements. */
export interface Edit {
  parsed: ParsedFile;
  replacements: [Replacement, ...Replacement[]];
}

/** A longer list is a set of data, whose length and order matter little. */
const MAX_ITEMS = 50;

/** The text of `span`, with those of `replacements` that lie in it. */
export function rewritten(text: string, span: Span, replacements: Replacement[]): string {
  let [result, from] = ['', span.start];
  for (const { start, end, to } of replacements.toSorted((one, other) => one.start - other.start)) {
    if (start < from || end > span.end) continue;
    result += text.slice(from, start) + to;
    from = end;
  }
  return result + text.slice(from, span.end);
}

/** What has to come between a statement and one that is put beside it. */
export const lineBreakAt = (text: string, { start }: Span): string =>
  `\n${/^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', start) + 1, start))?.[0]}`;

/** A key names a field. Another name mostly makes the input invalid. */
const isKey = ({ node }: Literal): boolean => node?.field === 'key' || node?.field === 'subscript';

/** A value that a test uses twice, such as a key that it sets and gets, also changes in both places at once. */
function literalEdits(parsed: ParsedFile, literals: Literal[], borrowed: string[]): Edit[][] {
  // Two like values in one test, such as two names, are meant to differ.
  const unused = borrowed.filter((value) => !literals.some((literal) => literal.value === value));
  return [...groupBy(literals, ({ kind, value }) => kind + value).values()].flatMap((same) => {
    const inputs = same.filter((literal) => !isExpected(parsed, literal));
    const [first] = inputs;
    if (!first || (same.length === 1 && isKey(first))) return [];
    const others = neighboursOf(first, unused);
    const at = (one: Literal, ...more: Literal[]) =>
      others.map((to): Edit => ({ parsed, replacements: [{ ...one, to }, ...more.map((also) => ({ ...also, to }))] }));
    const alone = inputs.length > 1 ? inputs.filter((literal) => !isKey(literal)) : [];
    return [at(first, ...same.filter((one) => one !== first)), ...alone.map((literal) => at(literal))];
  });
}

/** The text of `node` with other values: in its first literal, and in all of them. */
function likeIt(parsed: ParsedFile, node: Node): string[] {
  const changes = parsed.literals
    .filter((literal) => holds(node, literal) && !isKey(literal) && literal.kind !== 'boolean')
    .map((literal) => ({ ...literal, to: neighboursOf(literal)[0] ?? literal.value }));
  return [changes, changes.slice(0, 1)].map((some) => rewritten(parsed.text, node, some));
}

/** A pair, a row of a grid or a struct means nothing at another length. */
function isRecord(list: Node): boolean {
  const { type, parent, children } = list;
  if (type === 'literal_value') return !parent?.code.startsWith('[]');
  const isRow = parent?.role === 'list' && parent.children.every((one) => one.children.length === children.length);
  const kinds = new Set(children.map(({ role }) => role).filter((role) => role === 'number' || role === 'string'));
  return type === 'tuple' || isRow || kinds.size > 1;
}

function listEdits(parsed: ParsedFile, list: Node): Edit[] {
  const [first, last] = [list.children[0], list.children.at(-1)];
  if (!first || !last || list.children.length > MAX_ITEMS || isRecord(list)) return [];
  const textOf = ({ start, end }: Span) => parsed.text.slice(start, end);
  const items = list.children.map(textOf);
  const { shorter, reordered } = otherOrders(items);
  const longer = [
    ...likeIt(parsed, last).map((item) => [...items, item]),
    [...items, ...list.children.flatMap((item) => likeIt(parsed, item).slice(0, 1))],
    ...likeIt(parsed, first).map((item) => [item, ...items]),
  ];
  // Lists that stand beside plain values are a tree, which can be deeper.
  const inner = list.children.filter(({ role }) => role === 'list');
  const deeper = inner.length < items.length ? inner.map(({ index }) => items.with(index, textOf(list))) : [];
  const forms = interleaved([longer, reordered, deeper, shorter]).map((form) => form.join(', '));
  return [...new Set(forms)]
    .filter((to) => to !== items.join(', '))
    .map((to) => ({ parsed, replacements: [{ start: first.start, end: last.end, to }] }));
}

/** Edits to `literals` and to the lists around them. Each literal and list has its turn before any has a second. */
export function valueEdits(parsed: ParsedFile, literals: Literal[], within: Span, borrowed: string[]): Edit[] {
  const lists = [...new Set(literals.flatMap(({ node }) => outward(node)))].filter(
    (node) => node.role === 'list' && holds(within, node) && !isExpected(parsed, node),
  );
  return interleaved([...lists.map((list) => listEdits(parsed, list)), ...literalEdits(parsed, literals, borrowed)]);
}

/** Each step of a test, such as `cart.add('pen')`, taken once more. No step is left out: it may be what keeps the test harmless. */
export function stepEdits(parsed: ParsedFile, body: Node): Edit[] {
  const asserts = (node: Node) => parsed.testCode?.assertions.some((assertion) => holds(node, assertion));
  const isCall = ({ type, children: [inner] }: Node) =>
    type === 'expression_statement' && (inner?.role === 'call' || inner?.type.startsWith('await'));
  return interleaved(
    body.children
      .filter((node) => isCall(node) && !asserts(node))
      .map((node) => {
        const step = parsed.text.slice(node.start, node.end);
        return [...new Set([step, ...likeIt(parsed, node)])].map(
          (again): Edit => ({ parsed, replacements: [{ ...node, to: step + lineBreakAt(parsed.text, node) + again }] }),
        );
      }),
  );
}

/** Whether an edit makes a range such as `(10, 11)` end before it starts. */
export function reversesRange({ parsed, replacements }: Edit): boolean {
  const numberIn = (node: Node, changes: Replacement[]) => Number(rewritten(parsed.text, node, changes));
  return (parsed.source?.withRole('list') ?? []).some(({ children: [from, to, more] }) => {
    if (from?.role !== 'number' || to?.role !== 'number' || more) return false;
    return numberIn(from, []) < numberIn(to, []) && numberIn(from, replacements) > numberIn(to, replacements);
  });
}

export function editInWords({ parsed: { file, text }, replacements }: Edit): string {
  const shown = (value: string) => `\`${clip(value.replace(/\s+/g, ' '), 70)}\``;
  const line = text.slice(0, replacements[0].start).split('\n').length;
  const changes = replacements.map(({ start, end, to }) => `${shown(text.slice(start, end))} changed to ${shown(to)}`);
  return `${clip([...new Set(changes)].join(' and '), 300)} at ${file}:${line}`;
}
