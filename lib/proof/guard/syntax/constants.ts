import { groupBy } from '../../../util/lists.ts';
import { memoized } from '../util.ts';
import { assignedValue, closest, type Node, targetOf, unwrapped } from './node.ts';
import type { Snippet, Source } from './source.ts';

/** A text, or a sum of numbers such as `5 * time.Second`. A list may be filled later. */
const SCALAR = /^(?:"+|(?:[-+*/ ()]|\d[\w.]*(?![\w.])|time\.[A-Z]\w+\b){1,40})$/;
const MAY_CHANGE = /(?:&|\b(?:mut|nonlocal|global) )(\w+)/g;

const isScope = ({ role, parent }: Node) => role === 'function' || !parent;

const namesOf = memoized((source: Source) => {
  const nameOf = (node: Node) => targetOf(node)?.code.replace(/^self\./, '');
  const keyOf = (node: Node) => `${closest(node, isScope)?.start} ${nameOf(node)}`;
  const updated = source.withRole('update').map(nameOf);
  return {
    definitions: groupBy(source.withRole('definition'), keyOf),
    variables: new Set([...updated, ...Array.from(source.code.matchAll(MAY_CHANGE), ([, name]) => name)]),
  };
});

/** The value of a name, if the file gives it one once. */
export function definitionOf(use: Node): Node | undefined {
  if (!/^(?:shorthand_property_)?identifier$/.test(use.type) || use.field === 'name') return undefined;
  const { definitions } = namesOf(use.source);
  const definedIn = (scope?: Node) => definitions.get(`${scope?.start} ${use.code}`);
  const [only, other] = definedIn(closest(use, (node) => isScope(node) && definedIn(node) !== undefined)) ?? [];
  const value = only && !other ? assignedValue(only) : undefined;
  return value && unwrapped(value);
}

/** An expression with its named constants written out, so that an edit to a constant shows where it is used. */
export function spelledOut(expression: Node): Snippet {
  const { source, start, end } = expression;
  let [text, code, at] = ['', '', start];
  const visit = (node: Node): void => {
    const name = (node.role === 'member' && /^(?:self|this)\.\w+$/.test(node.code) && node.children[1]) || node;
    const value = node.field === 'attribute' ? undefined : definitionOf(name);
    if (value && SCALAR.test(value.code) && !namesOf(source).variables.has(name.code)) {
      const gap = source.piece(at, node.start);
      [text, code, at] = [text + gap.text + value.text, code + gap.code + value.code, node.end];
    } else if (node.role !== 'string') node.children.forEach(visit);
  };
  visit(expression);
  return { text: text + source.text.slice(at, end), code: code + source.code.slice(at, end) };
}
