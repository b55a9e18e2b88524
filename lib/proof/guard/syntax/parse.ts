import { setFlagsFromString } from 'node:v8';
import type { Parser, Tree, TreeCursor } from 'web-tree-sitter';
import { Unreadable } from '../finding.ts';
import { languageOf } from '../languages/index.ts';
import { type Grammar, WASM_FILES } from '../languages/wasm-files.ts';
import { type Node, ROLES, TYPES } from './node.ts';
import { Source } from './source.ts';

const MAX_DEPTH = 1000;
/** Each step of the cursor is a slow call into WebAssembly, so it is not sent into these. */
const LEAVES = new Set(['identifier', 'property_identifier', 'field_identifier', 'number', 'string_fragment']);
/** Strings, comments, and the code that stands in a template. */
const MASKED = `${TYPES.string} ${TYPES.comment} template_substitution`.split(' ');

let runtime: Promise<void> | undefined;
const parsers: { [Name in Grammar]?: Promise<Parser> } = {};

async function load(grammar: Grammar): Promise<Parser> {
  const { Language, Parser } = await import('web-tree-sitter');
  // V8 would optimise a grammar's huge lexer after a few lines, which costs more than it saves on all but huge changes.
  setFlagsFromString('--wasm-tiering-budget=200000000');
  runtime ??= Parser.init({ locateFile: () => WASM_FILES.runtime });
  await runtime;
  return new Parser().setLanguage(await Language.load(WASM_FILES[grammar]));
}

function masked(text: string, { rootNode }: Tree): string {
  const [original, code] = [Buffer.from(text, 'utf16le'), Buffer.from(text, 'utf16le')];
  for (const { type, isNamed, startIndex: start, endIndex: end } of rootNode.descendantsOfType(MASKED)) {
    const role = isNamed && ROLES.get(type);
    if (role === 'string') code.fill('"', start * 2, end * 2, 'utf16le');
    else if (role === 'comment') code.write(text.slice(start, end).replace(/[^\n]/g, ' '), start * 2, 'utf16le');
    else original.copy(code, start * 2, start * 2, end * 2);
  }
  return code.toString('utf16le');
}

function adopt(parent: Node, child: Node): void {
  child.parent = parent;
  child.index = parent.children.push(child) - 1;
}

/** Tree-sitter's own nodes are slow to read, and live in memory that must be freed by hand. */
function copyNodes(cursor: TreeCursor, source: Source, parent?: Node, depth = 0): void {
  if (depth > MAX_DEPTH) throw new Unreadable(`it nests more than ${MAX_DEPTH} deep`);
  const annotations: Node[] = [];
  do {
    if (!cursor.nodeIsNamed) continue;
    const { nodeType: type, startIndex, endIndex, currentFieldName } = cursor;
    const [role, field] = [ROLES.get(type), currentFieldName ?? undefined];
    const { file, start, end, text, code } = source.piece(startIndex, endIndex);
    const node: Node = { file, source, start, end, text, code, type, role, field, parent, children: [], index: 0 };
    // Rust's attributes and Python's decorators become part of what they precede, as Java's annotations are.
    if (type === 'attribute_item' || (type === 'decorator' && parent?.type === 'decorated_definition'))
      annotations.push(node);
    else if (parent && role !== 'comment') {
      if (annotations[0]) Object.assign(node, source.piece(annotations[0].start, end));
      for (const annotation of annotations.splice(0)) adopt(node, annotation);
      adopt(parent, node);
    }
    source.nodes.push(node);
    if (LEAVES.has(type) || !cursor.gotoFirstChild()) continue;
    copyNodes(cursor, source, node, depth + 1);
    cursor.gotoParent();
  } while (cursor.gotoNextSibling());
}

/** Undefined for a language that has no grammar here. A syntax error gives an `ERROR` node, and the rest is still read. */
export async function parse(file: string, text: string): Promise<Source | undefined> {
  const language = languageOf(file);
  if (!language) return undefined;
  // This is what the byte-order mark of UTF-16 decodes to. Compilers read such a file, and the parser would not.
  if (text.startsWith('\ufffd\ufffd')) throw new Unreadable('it is not UTF-8');
  const grammar = language.grammar(file);
  parsers[grammar] ??= load(grammar);
  const tree = (await parsers[grammar]).parse(language.prepare?.(text, file) ?? text);
  if (!tree) throw new Unreadable('the parser gave up');
  const cursor = tree.walk();
  try {
    const source = new Source(file, language, text, masked(text, tree));
    copyNodes(cursor, source);
    return source;
  } finally {
    cursor.delete();
    tree.delete();
  }
}
