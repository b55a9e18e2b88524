import { groupBy } from '../../../util/lists.ts';
import { IN_EVERY_LANGUAGE, KINDS, type Kind } from '../languages/marker-kinds.ts';
import { isTestFile } from '../paths.ts';
import { isSettings } from '../settings/files.ts';
import { closest, countBefore, type Node, targetOf } from '../syntax/node.ts';
import { MAX_LINE, type Piece, type Source } from '../syntax/source.ts';
import { type Owners, type Test, testCodeOf } from '../tests/inventory.ts';
import { everywhere, memoized } from '../util.ts';

export interface Marker extends Piece, Owners {
  kind: Kind;
  pattern: RegExp;
  /** What it silences, such as the names of lint rules. */
  codes: string[];
  /** The line of code that it applies to. */
  subject: Piece;
}

/** Whether a marker weakens a check. Undefined means that it does not. */
export type Certainty = 'certain' | 'possible' | undefined;

/** Blank lines and annotations, which stand between a marker and the code that it applies to. */
const PREAMBLE = /^(?:\s*(?:@[\w.]+(?:\([^()]*\))?(?![\w.(])|#\[[^\]]*\]))*\s*/;

function applies({ files }: Kind, source: Source): boolean {
  const { file } = source;
  if (files === 'tests') return testCodeOf(source) !== undefined;
  if (files === 'product') return !isTestFile(file) && !isSettings(file) && !/\bconfig\b/.test(file);
  return files?.test(file) ?? true;
}

function subjectOf(source: Source, { rule, fineIn }: Kind, at: number): Piece {
  const line = source.lineAround(at);
  if (fineIn === 'new-lines' || (rule !== 'suppression' && line.code.trim())) return line;
  const preamble = PREAMBLE.exec(source.code.slice(line.start, line.end + MAX_LINE))?.[0] ?? '';
  return source.lineAround(line.start + preamble.length);
}

/** `T extends any[]` says that T is a list, and turns no check off. */
const isConstraint = ({ type, field, parent }: Node) =>
  type === 'constraint' || (parent?.type === 'conditional_type' && field === 'right');

function search(area: Piece, kind: Kind, pattern: RegExp): Marker[] {
  const { source } = area;
  const readsText = kind.readsStrings || kind.in === 'comment' || kind.in === 'string';
  return [...(readsText ? area.text : area.code).matchAll(everywhere(pattern))].flatMap((match) => {
    const start = area.start + match.index;
    const [piece, node] = [source.piece(start, start + match[0].length), source.nodeAt(start)];
    const isProse = kind.readsStrings && piece.code[0] !== piece.text[0];
    if (isProse || (kind === KINDS.anyType && closest(node, isConstraint))) return [];
    const codes = match.groups?.codes?.replace(/\breason\b.*/s, '').match(/!?[\w@][\w@/:.-]*/g) ?? [];
    const subject = subjectOf(source, kind, start);
    return { ...piece, ...testCodeOf(source)?.ownersOf(node), kind, pattern, codes, subject };
  });
}

export const markersIn = memoized((source: Source): Marker[] =>
  [source.language.markers, IN_EVERY_LANGUAGE].flatMap(Object.entries<RegExp[]>).flatMap(([name, patterns]) => {
    const kind: Kind = KINDS[name as keyof typeof KINDS];
    if (!applies(kind, source)) return [];
    const areas = kind.in ? source.withRole(kind.in) : [source.piece(0, source.text.length)];
    return areas.flatMap((area) => patterns.flatMap((pattern) => search(area, kind, pattern)));
  }),
);

const isName = ({ type }: Node) => type.endsWith('identifier');
const usesByName = memoized((source: Source) => groupBy(source.nodes.filter(isName), ({ code }) => code));

/** The tests of its file that a marker applies to: its own, those that use the helper that it is in, or its suite's. */
export const reachOf = memoized(({ source, start, test }: Marker): Test[] => {
  const testCode = testCodeOf(source);
  if (test || !testCode) return test ? [test] : [];
  const { tests } = testCode;
  const testsIn = ({ start, end }: Node) => tests.slice(countBefore(tests, start), countBefore(tests, end));
  const reached = new Set<Test>();
  // This grows while it is walked, by the uses of each helper.
  const places = new Set([source.nodeAt(start)]);
  for (const place of places) {
    const definition = closest(place, ({ role }) => role === 'definition');
    const { test, helper = definition && targetOf(definition)?.code } = testCode.ownersOf(place);
    const uses = (!test && helper && usesByName(source).get(helper)) || [];
    const suite = closest(place, (node) => testsIn(node).length > 0);
    // A function that the file never names again is taken for a hook, which runs for each test.
    if (uses.length > 1) for (const use of uses) places.add(use);
    else for (const found of suite ? testsIn(suite) : []) reached.add(found);
  }
  return [...reached];
});
