import type { Language } from '../languages/language.ts';
import { definitionOf } from '../syntax/constants.ts';
import { assignedValue, childOf, type Node, targetOf, unwrapped } from '../syntax/node.ts';
import type { Source } from '../syntax/source.ts';
import { everywhere } from '../util.ts';

const TABLE_NAME = /(?:cases|tests|table|examples|scenarios)$/i;

/** The rows of a file's tables of cases: of the lists that a loop or a test runs through, or that are named like a table. */
export function rowsOf(source: Source, language: Language): Node[] {
  const rows = new Set<Node>();
  const addTable = (node: Node | undefined) => {
    const value = node && (definitionOf(source, node) ?? unwrapped(node));
    const table = value?.type === 'composite_literal' ? childOf(value, 'body') : value;
    if (table?.role === 'list') for (const row of table.children) rows.add(row);
  };
  for (const { index, 0: lead, groups } of language.table ? source.code.matchAll(everywhere(language.table)) : []) {
    const node = source.nodeAt(index + lead.length);
    if (groups?.row === undefined) addTable(node);
    else if (node) rows.add(node);
  }
  for (const node of source.nodes) {
    if (node.role === 'definition' && TABLE_NAME.test(source.codeOf(targetOf(node)))) addTable(assignedValue(node));
    if (node.role === 'loop' || node.type === 'range_clause') addTable(childOf(node, 'right', 'value'));
  }
  return [...rows].sort((a, b) => a.start - b.start);
}
