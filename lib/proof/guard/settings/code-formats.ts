import { definitionOf } from '../syntax/constants.ts';
import { assignedValue, childOf, type Node, targetOf } from '../syntax/node.ts';
import { unquoted } from '../syntax/source.ts';

/** Settings that are programs are read as the literals in them. They are never run. */
export function readJavascript(node: Node): unknown {
  const { type, role, children, code, text } = node;
  const [value, constant] = [assignedValue(node), definitionOf(node)];
  const isFlat = constant?.children.every((part) => part.role === 'string' || !part.children.length);
  if (constant && isFlat && constant.type !== 'identifier') return readJavascript(constant);
  if (value && (type === 'pair' || role === 'definition' || role === 'update'))
    return { [unquoted(targetOf(node)?.text ?? '').replace('module.exports', '')]: readJavascript(value) };
  if (role === 'import') return undefined;
  if (role === 'call') {
    const args = childOf(node, 'arguments')?.children.map(readJavascript);
    return children[0]?.code === 'globalIgnores' ? { ignores: args } : args;
  }
  if (!children.length || /^(?:string|member|unary)$/.test(`${role}`)) return /^[[{]/.test(code) ? [] : unquoted(text);
  const items = children.filter(({ field }) => !/^(?:condition|type|parameters)$/.test(`${field}`)).map(readJavascript);
  if (type !== 'object') return items;
  // The fields of an object stay together, since one of them may say which files the others apply to.
  const fields = items.map((item, at) => (children[at]?.type === 'pair' ? item : { ['-'.repeat(at + 1)]: item }));
  return Object.assign({}, ...fields);
}

const GRADLE_TOKEN = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?|[\w.]+|[{};\n]|[,(]\s*/g;

/** `test { exclude 'a' }` and `tasks.test { exclude("a") }` both become `test.exclude = a`. */
export function readGradle(text: string): unknown {
  const open: { name: string; items: unknown[] }[] = [{ name: '', items: [] }];
  let words: string[] = [];
  for (const [token] of `${text}\n`.matchAll(GRADLE_TOKEN)) {
    if (/^["'\w.]/.test(token)) words.push(token);
    if (!/^[{};\n]/.test(token)) continue;
    const [name = '', ...rest] = words;
    const block = open.at(-1);
    if (token === '{') {
      const inner = { name: words.map((word) => unquoted(word)).join('.'), items: [] };
      block?.items.push({ [inner.name]: inner.items });
      open.push(inner);
    } else if (block?.name.endsWith('onlyIf')) {
      block.items.push(name && `{ ${words.join(' ')} }`);
    } else {
      const values = rest.filter((word) => /^["'\d]|^(?:true|false)$/.test(word)).map(unquoted);
      block?.items.push({ [name.replace(/\.(?:set|add|addAll)$/, '').replace(/\bis(?=[A-Z])/, '')]: values });
    }
    if (token === '}' && open.length > 1) open.pop();
    words = [];
  }
  return open[0]?.items;
}
