import { groupBy } from '../../../util/lists.ts';
import { childOf, holds, type Node, type Span, unquoted } from '../../guard/index.ts';
import { isExpected, type ParsedFile } from '../parsed-file.ts';
import { type Edit, editsOf, rewritten } from './edits.ts';
import { neighboursOf } from './neighbours.ts';

const entriesIn = ({ source }: ParsedFile, within: Span): Node[] =>
  source?.nodes.filter((node) => /^(?:pair|keyword_argument)$/.test(node.type) && holds(within, node)) ?? [];

/** One more entry, and then two, in every map that has a certain key. So a stock and an order gain the same item. */
export function moreEntries(parsed: ParsedFile, within: Span): Edit[] {
  const keys = entriesIn(parsed, within).flatMap((entry) => childOf(entry, 'key') ?? []);
  return [...groupBy(keys, (key) => unquoted(key.text))].flatMap(([name, same]) => {
    const inputs = same.filter((key) => !isExpected(parsed, key));
    // A bare name in a single object is most likely a field, and the code has no use for another.
    const isData = inputs.length > 1 || inputs[0]?.role === 'string';
    if (!isData || !/^[a-z][\w -]*$/i.test(name)) return [];
    const others = neighboursOf({ kind: 'string', value: name }).filter((other) => /^\w+$/.test(other));
    const before = (key: Node, names: string[]) => {
      const start = parsed.text.indexOf(name, key.start);
      const renamed = (to: string) =>
        rewritten(parsed.text, key.parent ?? key, [{ start, end: start + name.length, to }]);
      return { ...key, to: [...names.map(renamed), parsed.text.slice(key.start, key.end)].join(', ') };
    };
    return [1, 2]
      .filter((count) => count <= others.length)
      .flatMap((count) =>
        editsOf(
          parsed,
          same.map((key) => before(key, others.slice(0, count))),
        ),
      );
  });
}

/** `false` does not become `''`: where it stands for no folder, that would make a path start at the root. */
const OTHER_EMPTY: [RegExp, Record<string, string[]>][] = [
  [/\.[cm]?jsx?$/, { 0: ['false', "''"], false: ['0'], "''": ['0', 'false'] }],
  [/\.py$/, { 0: ['False', "''"], False: ['0'], "''": ['0', 'False'] }],
];

/** Code that takes an option of 0 for a missing one does the same to `false` and `''`. A compiler would allow no such edit. */
export function otherEmptyValues(parsed: ParsedFile, within: Span): Edit[] {
  const others = new Map(Object.entries(OTHER_EMPTY.find(([pattern]) => pattern.test(parsed.file))?.[1] ?? {}));
  return entriesIn(parsed, within).flatMap((entry) => {
    const value = childOf(entry, 'value');
    if (!value || isExpected(parsed, value)) return [];
    const written = parsed.text.slice(value.start, value.end).replaceAll('"', "'");
    return (
      others.get(written)?.map((to): Edit => ({ parsed, replacements: [{ ...value, to }], changesType: true })) ?? []
    );
  });
}
