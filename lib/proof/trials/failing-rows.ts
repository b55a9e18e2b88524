import { groupBy, sum } from '../../util/lists.ts';
import type { Fault } from '../checks/check-run.ts';
import { closest, type Node, type Test } from '../guard/index.ts';
import { type Literal, type ParsedFile, wordsOf } from './parsed-file.ts';

/** One case in a table of cases. */
export interface Row {
  parsed: ParsedFile;
  node: Node;
  literals: Literal[];
}

const MAX_ROWS = 4;

/** The item of the outermost list that holds `node`, within one block of code. */
export function rowAround(node: Node | undefined): Node | undefined {
  const row = closest(node, ({ parent, role }) => parent?.role === 'list' || role === 'block');
  return row?.parent?.role === 'list' ? (rowAround(row.parent) ?? row) : undefined;
}

/** A report names a row by its values. Where it does not, any row of the test's own table may be the one. */
export function failingRows(values: Literal[], test: Test | undefined, faults: Fault[]): Row[] {
  const all = [...groupBy(values, ({ node }) => rowAround(node))].flatMap(([node, literals]) =>
    node && literals[0] ? { parsed: literals[0].parsed, node, literals } : [],
  );
  const own = all.filter(({ parsed, node }) => parsed.testCode?.testAround(node));
  const rows = own.length
    ? own.filter(({ parsed, node }) => parsed.testCode?.rows.some(({ start }) => start === node.start))
    : all;
  const named = faults.flatMap(({ name }) => {
    const words = new Set(wordsOf(test ? (name.split(test.name).at(-1) ?? '') : name));
    const isNamed = ({ value }: Literal) => /\w/.test(value) && wordsOf(value).every((word) => words.has(word));
    const fit = ({ literals }: Row) => sum(literals.filter(isNamed), ({ value }) => value.length);
    return rows
      .filter(fit)
      .sort((one, other) => fit(other) - fit(one))
      .slice(0, 1);
  });
  return [...new Set(named.length || !own.length ? named : rows)].slice(0, MAX_ROWS);
}
