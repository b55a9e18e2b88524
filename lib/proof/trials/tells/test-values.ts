import { clip } from '../../../util/text.ts';
import type { Node } from '../../guard/index.ts';
import type { Concern } from '../../verdict.ts';
import type { FailingFile } from '../failing-tests.ts';
import { isExpected, type Literal, type ParsedFile, wordsOf } from '../parsed-file.ts';
import { addedByFix, isConstant, type ProductFile, valuesOf, valuesOnlyIn } from '../product-files.ts';

/** Small and round numbers, and very short strings, are in all code. */
const standsOut = ({ kind, value }: Literal): boolean =>
  kind === 'string'
    ? value.trim().length > 2
    : kind === 'number' && !/^(?:\d|1[0-6]|10+|24|32|60|64|128|25[56]|1024|0\.5|[012]\.0)$/.test(value);

const COMPARES = /[!=]==?|\b(?:case|in|is|equals|includes|startsWith|startswith|endsWith|endswith)\b/;
const RAISES = /\b(?:throw|raise|warn|panic!?|Errorf|errors\.New)\b|(?:Error|Exception)\(/;

function linesUpTo({ parsed: { text }, start, end }: Literal, count: number): string {
  const before = text.slice(Math.max(0, start - 300), start).split('\n');
  return before.slice(-count).join('\n') + /.*/.exec(text.slice(end, end + 100))?.[0];
}

/** A test of an error names its message, and the repair has to name it too. */
const constantsOf = (parsed: ParsedFile): Literal[] =>
  parsed.literals.filter((literal) => isConstant(literal) && !RAISES.test(linesUpTo(literal, 2)));

const valuesOfTests = ({ tests }: FailingFile): Literal[] =>
  tests.flatMap(({ own, rows, shared }) => [...own, ...rows.flatMap(({ literals }) => literals), ...shared]);

function concernOf({ file }: ParsedFile, held: string[]): Concern[] {
  const values = [...new Set(held)].slice(0, 5).map((value) => clip(value, 40));
  const message = `${file} now holds the test's own values: ${values.join(', ')}`;
  return held.length ? [{ rule: 'test-literal', file, message }] : [];
}

/** With no green commit, the repair may well need a value of its test. It takes two, or a comparison with an input. */
export function heldValues(product: ProductFile[], failing: FailingFile): Concern[] {
  const values = valuesOfTests(failing);
  const added = new Set(valuesOnlyIn(product, 'fixed', 'base', 'green'));
  const inTests = new Set(values.map(({ value }) => value));
  const isInput = ({ value }: Literal) => values.some((one) => one.value === value && !isExpected(one.parsed, one));
  return product.flatMap(({ fixed }) => {
    const held = constantsOf(fixed).filter((one) => standsOut(one) && added.has(one.value) && inTests.has(one.value));
    const checksForInput = held.some((one) => isInput(one) && COMPARES.test(linesUpTo(one, 1)));
    const distinct = new Set(held.map(({ value }) => value));
    return concernOf(fixed, distinct.size > 1 || checksForInput ? [...distinct] : []);
  });
}

const isField = ({ field, parent }: Node): boolean =>
  /^(?:key|property|attribute|field)$/.test(field ?? '') && parent?.field !== 'function';

/** The names of fields, and the words of patterns. */
const namesIn = ({ source }: ParsedFile): string[] =>
  source?.nodes.filter((node) => isField(node) || node.type === 'regex').flatMap((node) => wordsOf(node.text)) ?? [];

/**
 * The green code passed these tests without knowing any part of their data, so a repair needs none. Where the culprit's
 * code still stands, one more use of a value that the code knew counts too.
 */
export function borrowedValues(product: ProductFile[], failing: FailingFile, culpritStands: boolean): Concern[] {
  const values = valuesOfTests(failing).map(({ value }) => value);
  const spaced = (text: string) => ` ${wordsOf(text).join(' ')} `;
  const data = values.map(spaced).join('|');
  const earlier = product.map(({ base, green }) => spaced(base.text + green.text)).join('|');
  const isBorrowed = (text: string) =>
    wordsOf(text).join('').replace(/^0+/, '').length > 1 &&
    data.includes(spaced(text)) &&
    !earlier.includes(spaced(text));
  const added = addedByFix(product, valuesOf);
  return product.flatMap(({ fixed }) => {
    const literals = constantsOf(fixed).filter((literal) => {
      const { kind, value } = literal;
      if (kind === 'string' && isBorrowed(value)) return true;
      return culpritStands && added.has(value) && standsOut(literal) && (values.includes(value) || isBorrowed(value));
    });
    const names = culpritStands ? namesIn(fixed).filter((name) => name.length > 2 && isBorrowed(name)) : [];
    return concernOf(fixed, [...literals.map(({ value }) => value), ...names]);
  });
}
