import { definitionOf } from '../syntax/constants.ts';
import { assignedValue, childOf, closest, type Node, targetOf, unwrapped } from '../syntax/node.ts';
import { leadOf, type Source } from '../syntax/source.ts';
import { everywhere } from '../util.ts';

const TABLE_NAME = /(?:cases|tests|table|examples|scenarios)$/i;
/** Calls whose first argument names a test or a module. */
const NAMING_CALL =
  /^(?:[xf]?(?:it|test|describe|suite|context|specify)\b.*|t\.(?:test|Run)|require|import|(?:vi|jest)\.mock)$/;

/** The nodes of a file's values. A title, the path of an import, a docstring, a pattern and a template with holes are none. */
export function valuesIn(source: Source): Node[] {
  const isValue = ({ type, role, index, parent, children }: Node) => {
    if (role !== 'string') return role === 'number' || (role === 'boolean' && parent?.role !== 'boolean');
    const call = index === 0 && parent?.field === 'arguments' && parent.parent;
    return !(
      /^(?:regex|jsx_text)$/.test(type) ||
      /^(?:expression|export)_statement$/.test(parent?.type ?? '') ||
      children.some((part) => /^(?:template_substitution|interpolation)$/.test(part.type)) ||
      (call && NAMING_CALL.test(leadOf(call, parent)))
    );
  };
  return source.nodes.filter((node) => isValue(node) && !closest(node, ({ role }) => role === 'import'));
}

/** The rows of a file's tables of cases: of the lists that a loop or a test runs through, or that are named like a table. */
export function rowsOf(source: Source): Node[] {
  const [pattern, rows] = [source.language.table, new Set<Node>()];
  const addTable = (node: Node | undefined) => {
    const value = node && (definitionOf(node) ?? unwrapped(node));
    const table = value?.type === 'composite_literal' ? childOf(value, 'body') : value;
    if (table?.role === 'list') for (const row of table.children) rows.add(row);
  };
  for (const { index, 0: lead, groups } of pattern ? source.code.matchAll(everywhere(pattern)) : []) {
    const node = source.nodeAt(index + lead.length);
    if (groups?.row === undefined) addTable(node);
    else if (node) rows.add(node);
  }
  for (const node of source.withRole('definition'))
    if (TABLE_NAME.test(targetOf(node)?.code ?? '')) addTable(assignedValue(node));
  for (const loop of source.withRole('loop', 'range_clause')) addTable(childOf(loop, 'right', 'value'));
  return [...rows].sort((a, b) => a.start - b.start);
}
