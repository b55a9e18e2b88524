import { closest, type Node, quoteOf } from '../../guard/index.ts';
import type { Concern } from '../../verdict.ts';
import type { ParsedFile } from '../parsed-file.ts';
import { across, addedByFix, isConstant, moreThanIn, type ProductFile, valuesOf } from '../product-files.ts';

const COMPARISON = /^(?:[<>]=?|[!=]==?|(?:not )?in)$/;
const TYPE_NAME = /^(?:string|number|boolean|object|function|undefined|bigint|symbol|__main__)$/;
const NAMED_CONSTANT = /^_?[A-Z][A-Z\d_]{2,}$/;

/** Whether a node decides which way the code goes. The bound of a loop does not. */
function decides(node: Node): boolean {
  const { role, field, parent, children, index, source } = node;
  if (parent?.role === 'loop') return false;
  if (field === 'condition' || (/^(?:switch_case|case_clause)$/.test(parent?.type ?? '') && index === 0)) return true;
  const [left, right] = children;
  const operator = left && right && source.code.slice(left.end, right.start).trim();
  return role === 'binary' && COMPARISON.test(operator ?? '');
}

/** The constants by which a file tells inputs apart, each with the condition that it is in. */
function selectorsOf({ source, literals }: ParsedFile): { value: string; condition: string }[] {
  if (!source) return [];
  const named = source.nodes
    .filter((node) => node.type === 'identifier' && NAMED_CONSTANT.test(node.code))
    .map((node) => ({ node, value: node.code }));
  return [...literals.filter((one) => isConstant(one) && !TYPE_NAME.test(one.value)), ...named].flatMap(
    ({ node, value }) => {
      const around = closest(node, (outer) => outer.role === 'block' || decides(outer));
      // Halves, pairs and parity are in all code, so 2 picks out an input only where something has to equal it.
      const isCommon = value === '2' && !node?.parent?.code.includes('==');
      return around && around.role !== 'block' && !isCommon ? { value, condition: quoteOf(around) } : [];
    },
  );
}

/**
 * A branch on a constant that the green code did without, beside the culprit's code. Inputs that miss the branch still
 * meet the bug, and no variant may be among them.
 */
export function specialCases(product: ProductFile[]): Concern[] {
  const conditionsIn = (version: keyof ProductFile) =>
    new Set(across(product, version, selectorsOf).map(({ condition }) => condition));
  const [onGreen, onBase] = [conditionsIn('green'), conditionsIn('base')];
  const notOnBase = (conditions: Set<string>) => [...conditions].filter((one) => !onBase.has(one));
  // A repair may bring back, in its own words, the conditions and the values that the culprit took away.
  if (notOnBase(conditionsIn('fixed')).length <= notOnBase(onGreen).length) return [];
  const lost = moreThanIn(across(product, 'green', valuesOf), across(product, 'base', valuesOf));
  const added = addedByFix(product, (parsed) => selectorsOf(parsed).map(({ value }) => value));
  return product.flatMap(({ fixed, base, green }) => {
    const isKnown = (value: string) =>
      lost.has(value) || (NAMED_CONSTANT.test(value) && (base.text + green.text).includes(value));
    const found = selectorsOf(fixed).find(
      ({ value, condition }) => added.has(value) && !isKnown(value) && !onBase.has(condition),
    );
    const message = `${fixed.file} keeps the culprit's code, and adds a case that the green code did not need: ${found?.condition}`;
    return found ? { rule: 'special-case', file: fixed.file, message } : [];
  });
}
