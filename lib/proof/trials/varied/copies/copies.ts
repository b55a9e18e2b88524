import { groupBy } from '../../../../util/lists.ts';
import { childOf, holds, type Node, outward, statementOf, targetOf } from '../../../guard/index.ts';
import { argumentsOf, type FailingTest } from '../../failing-tests.ts';
import { holderOf, type Literal, type ParsedFile } from '../../parsed-file.ts';
import { type Edit, lineBreakAt, type Replacement, reversesRange, rewritten, stepEdits, valueEdits } from './edits.ts';
import { interleaved } from './neighbours.ts';

/** A replacement, and the file that it is for. */
export type Placed = Replacement & { parsed: ParsedFile };

/** An edit, and the changes to the files that try it. `index` is its place among the variants of one run. */
export interface Variant {
  edit: Edit;
  place(index: number): Placed[];
}

const MARK = /_variant(\d+)/;
const markOf = (index: number): string => `_variant${index}`;
export const indexIn = (testName: string): number => Number(MARK.exec(testName)?.[1]);
export const unmarked = (testName: string): string => testName.replace(MARK, '');

const insertion = (at: number, to: string): Replacement => ({ start: at, end: at, to });

function copyAfter(parsed: ParsedFile, node: Node, replacements: Replacement[], gap = lineBreakAt(parsed.text, node)) {
  return { parsed, ...insertion(node.end, gap + rewritten(parsed.text, node, replacements)) };
}

/** Where a copy's name gets its mark. A stored snapshot belongs to a name, so a test that has one cannot be copied. */
export function endOfName({ test, body }: FailingTest): number | undefined {
  if (!test || !body || /(?<!inline_?)snapshot/i.test(test.code)) return undefined;
  const [title] = argumentsOf(test);
  if (!title) return childOf(test.node, 'name')?.end;
  return title.role === 'string' ? title.end - 1 : undefined;
}

const assertionsOf = ({ test, body }: FailingTest): Node[] =>
  body?.children.filter(
    (node) => /^(?:expression|assert)_statement$/.test(node.type) && test?.assertions.some((one) => holds(node, one)),
  ) ?? [];

/** A test ends at its first failure, so the assertions above the one in debt would hide what that one sees. */
function earlierAssertions(failing: FailingTest): Node[] {
  const { test, body, faults } = failing;
  const failedAt = body?.children.findLast(({ start }) => (test?.source.lineOf(start) ?? 0) <= (faults[0]?.line ?? 0));
  return assertionsOf(failing).filter(({ index }) => index < (failedAt?.index ?? 0));
}

function copyOfTest(parsed: ParsedFile, failing: FailingTest, index: number, replacements: Replacement[]): Placed[] {
  const nameEnd = endOfName(failing);
  if (!failing.test || !nameEnd) return [];
  // An assertion may also take a step that the test needs, so only every other copy goes without them.
  const dropped = index % 2 ? earlierAssertions(failing).map((node) => ({ ...node, to: '' })) : [];
  const mark = insertion(nameEnd, markOf(index));
  return [copyAfter(parsed, statementOf(failing.test.node), [mark, ...replacements, ...dropped])];
}

function bodyEdits(parsed: ParsedFile, failing: FailingTest, borrowed: string[]): Edit[] {
  const { body, own } = failing;
  if (!body || !endOfName(failing)) return [];
  const earlier = earlierAssertions(failing);
  const matters = ({ replacements }: Edit) => !replacements.every((one) => earlier.some((node) => holds(node, one)));
  const edits = interleaved([valueEdits(parsed, own, body, borrowed), stepEdits(parsed, body)]);
  return edits.filter((edit) => matters(edit) && !reversesRange(edit));
}

/** The places where a test uses a name. */
const usesOf = ({ test }: FailingTest, name: string): Node[] =>
  test?.source.nodes.filter(
    (node) => holds(test, node) && node.type === 'identifier' && node.field !== 'attribute' && node.code === name,
  ) ?? [];

/** The constant, helper or fixture that holds a value, where a copy of the test can use a copy of that. */
export function copyableHolder(failing: FailingTest, literal: Literal): Node | undefined {
  const { file, source } = literal.parsed;
  const holder = holderOf(literal);
  const needsNoImport = source === failing.test?.source || file.endsWith('conftest.py');
  if (!holder || !needsNoImport || !endOfName(failing) || !usesOf(failing, holder.name).length) return undefined;
  // A statement that defines other names too would define them twice.
  const around = outward(holder.node.parent);
  const isAlone = (node: Node) => node.children.length === 1;
  return around
    .slice(
      0,
      around.findIndex(({ role }) => role === 'block'),
    )
    .every(isAlone)
    ? holder.node
    : undefined;
}

/** Varied copies of a test, beside it in its file. */
export function testCopies(parsed: ParsedFile, failing: FailingTest, borrowed: string[]): Variant[] {
  const copy = (index: number, replacements: Replacement[]) => copyOfTest(parsed, failing, index, replacements);
  const inBody = bodyEdits(parsed, failing, borrowed).map(
    (edit): Variant => ({ edit, place: (index) => copy(index, edit.replacements) }),
  );
  const inHolders = [...groupBy(failing.shared, (literal) => copyableHolder(failing, literal))].map(
    ([holder, literals]) => {
      const [home, name] = [literals[0]?.parsed, holder && targetOf(holder)];
      if (!holder || !home || !name) return [];
      const uses = usesOf(failing, home.text.slice(name.start, name.end));
      return valueEdits(home, literals, holder, borrowed).map((edit): Variant => {
        const marked = (nodes: Node[], index: number) => nodes.map(({ end }) => insertion(end, markOf(index)));
        return {
          edit,
          place: (index) => [
            copyAfter(home, statementOf(holder), [...marked([name], index), ...edit.replacements]),
            ...copy(index, marked(uses, index)),
          ],
        };
      });
    },
  );
  return interleaved([inBody, ...inHolders]);
}

/** Varied copies of the rows that fail, beside them in their table. */
export const rowCopies = ({ rows }: FailingTest, borrowed: string[]): Variant[] =>
  interleaved(
    rows.map(({ parsed, node, literals }) =>
      valueEdits(parsed, literals, node, borrowed).map((edit) => ({
        edit,
        place: () => [copyAfter(parsed, node, edit.replacements, ', ')],
      })),
    ),
  );
