import { setFlagsFromString } from 'node:v8';
import type { Parser, TreeCursor } from 'web-tree-sitter';
import { Unreadable } from '../finding.ts';
import { type Node, ROLES } from './node.ts';
import { type Grammar, WASM_FILES } from './wasm-files.ts';

const MAX_DEPTH = 1000;
/** Each step of the cursor is a slow call into WebAssembly, so it is not sent into these. */
const LEAVES = new Set(['identifier', 'property_identifier', 'field_identifier', 'number', 'string_fragment']);

let runtime: Promise<void> | undefined;
const parsers = new Map<Grammar, Promise<Parser>>();

async function load(grammar: Grammar): Promise<Parser> {
  const { Language, Parser } = await import('web-tree-sitter');
  // V8 would optimise a grammar's huge lexer after a few lines, which costs more than it saves on all but huge changes.
  setFlagsFromString('--wasm-tiering-budget=200000000');
  runtime ??= Parser.init({ locateFile: () => WASM_FILES.runtime });
  await runtime;
  return new Parser().setLanguage(await Language.load(WASM_FILES[grammar]));
}

const isAnnotation = ({ type, parent }: Node) =>
  type === 'attribute_item' || (type === 'decorator' && parent?.type === 'decorated_definition');

function adopt(parent: Node, child: Node): void {
  child.parent = parent;
  child.index = parent.children.push(child) - 1;
  parent.start = Math.min(parent.start, child.start);
}

function copy(cursor: TreeCursor, parent: Node | undefined, nodes: Node[], depth: number): void {
  if (depth > MAX_DEPTH) throw new Unreadable(`it nests more than ${MAX_DEPTH} deep`);
  const annotations: Node[] = [];
  do {
    if (!cursor.nodeIsNamed) continue;
    const { nodeType: type, startIndex: start, endIndex: end, currentFieldName } = cursor;
    const field = currentFieldName ?? undefined;
    const node: Node = { type, role: ROLES.get(type), field, start, end, parent, children: [], index: 0 };
    // Rust's attributes and Python's decorators become part of what they precede, as Java's annotations are.
    if (isAnnotation(node)) annotations.push(node);
    else if (parent && node.role !== 'comment') {
      for (const annotation of annotations.splice(0)) adopt(node, annotation);
      adopt(parent, node);
    }
    nodes.push(node);
    if (LEAVES.has(type) || !cursor.gotoFirstChild()) continue;
    copy(cursor, node, nodes, depth + 1);
    cursor.gotoParent();
  } while (cursor.gotoNextSibling());
}

/**
 * Every node of a text, the root first. A syntax error gives an `ERROR` node, and the rest is still read.
 * The nodes are copies, since tree-sitter's own are slow to read and live in memory that must be freed by hand.
 */
export async function parse(grammar: Grammar, text: string): Promise<Node[]> {
  const parser = parsers.get(grammar) ?? load(grammar);
  parsers.set(grammar, parser);
  const tree = (await parser).parse(text);
  if (!tree) throw new Unreadable('the parser gave up');
  const cursor = tree.walk();
  try {
    const nodes: Node[] = [];
    copy(cursor, undefined, nodes, 0);
    return nodes;
  } finally {
    cursor.delete();
    tree.delete();
  }
}
