import { closest, type Node } from './node.ts';
import type { Source } from './source.ts';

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
      (call && NAMING_CALL.test(source.lead(call, parent)))
    );
  };
  return source.nodes.filter((node) => isValue(node) && !closest(node, ({ role }) => role === 'import'));
}
