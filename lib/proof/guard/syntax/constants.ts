import { groupBy } from '../../../util/lists.ts';
import { memoized } from '../util.ts';
import { assignedValue, closest, type Node, outward, targetOf, unwrapped } from './node.ts';
import type { Snippet, Source } from './source.ts';

/** A text, or a sum of numbers such as `5 * time.Second`. A list may be filled later. */
const SCALAR = /^(?:"+|(?:[-+*/ ()]|\d[\w.]*(?![\w.])|time\.[A-Z]\w+\b){1,40})$/;
const MAY_CHANGE = /(?:&|\b(?:mut|nonlocal|global) )(\w+)/g;

const isScope = ({ role, parent }: Node) => role === 'function' || !parent;

const namesOf = memoized((source: Source) => {
  const nameOf = (node: Node) => source.codeOf(targetOf(node)).replace(/^self\./, '');
  const keyOf = (node: Node) => `${closest(node, isScope)?.start} ${nameOf(node)}`;
  const updated = source.withRole('update').map(nameOf);
  return {
    definitions: groupBy(source.withRole('definition'), keyOf),
    variables: new Set([...updated, ...Array.from(source.code.matchAll(MAY_CHANGE), ([, name]) => name)]),
  };
});

/** The value of a name, if the file gives it one once. */
export function definitionOf(source: Source, use: Node): Node | undefined {
  if (!/^(?:shorthand_property_)?identifier$/.test(use.type) || use.field === 'name') return undefined;
  const name = source.codeOf(use);
  for (const scope of outward(use).filter(isScope)) {
    const [only, other] = namesOf(source).definitions.get(`${scope.start} ${name}`) ?? [];
    const value = only && !other ? assignedValue(only) : undefined;
    if (only) return value && unwrapped(value);
  }
  return undefined;
}

/** An expression with its named constants written out, so that an edit to a constant shows where it is used. */
export function spelledOut(source: Source, expression: Node): Snippet {
  const snippet = { text: '', code: '' };
  let at = expression.start;
  const append = (start: number, end: number) => {
    snippet.text += source.text.slice(start, end);
    snippet.code += source.code.slice(start, end);
  };
  const visit = (node: Node): void => {
    const use = /^(?:self|this)\.\w+$/.test(node.role === 'member' ? source.codeOf(node) : '') && node.children[1];
    const value = node.field === 'attribute' ? undefined : definitionOf(source, use || node);
    if (value && SCALAR.test(source.codeOf(value)) && !namesOf(source).variables.has(source.codeOf(use || node))) {
      append(at, node.start);
      append(value.start, value.end);
      at = node.end;
    } else if (node.role !== 'string') node.children.forEach(visit);
  };
  visit(expression);
  append(at, expression.end);
  return snippet;
}
