import path from 'node:path';
import { chunksOf, groupBy } from '../../../../util/lists.ts';
import type { FailingFile } from '../../failing-tests.ts';
import { isExpected, type Literal, type ParsedFile, wordsOf } from '../../parsed-file.ts';
import { copyableHolder, endOfName, indexIn, rowCopies, testCopies, type Variant } from './copies.ts';
import { type Edit, rewritten, valueEdits } from './edits.ts';
import { interleaved } from './neighbours.ts';

/** The variants of one run of the check. */
export interface Batch {
  texts: Map<string, string>;
  edits: Edit[];
}

export interface Hints {
  /** Values that mean something to the code, to try in the place of the test's. */
  borrowed: string[];
  /** Words that point at the data which matters: those of the failure, and those that the fix adds. */
  words: Set<string>;
  /** How many variants one run may hold. */
  size: number;
}

const MAX_VALUES_IN_PLACE = 10;

const allOf = ({ text }: ParsedFile) => ({ start: 0, end: text.length });

/** The edit that a copy of a test was made for, or the one whose value a row is named after. */
export function editOf({ edits }: Batch, testName: string): Edit | undefined {
  if (edits.length === 1) return edits[0];
  if (indexIn(testName) in edits) return edits[indexIn(testName)];
  const lengthOf = (edit: Edit) => {
    const values = edit.replacements.map(({ to }) => to);
    // A value that the table already has may be in the name for another reason.
    const fresh = values.filter((value) => !edit.parsed.text.includes(value));
    return values.every((value) => testName.includes(value)) ? [...values, ...fresh].join('').length : 0;
  };
  return edits.filter(lengthOf).sort((one, other) => lengthOf(other) - lengthOf(one))[0];
}

/** What cannot be copied is changed where it stands, one edit in a run, so the data that matters most comes first. */
function inPlace({ data, tests }: FailingFile, { borrowed, words }: Hints): Variant[] {
  const values = tests.flatMap((failing) => [
    ...(endOfName(failing) ? [] : failing.own),
    ...failing.shared.filter((literal) => !copyableHolder(failing, literal)),
  ]);
  const names = data.map(({ file }) => path.posix.basename(file));
  const isPlumbing = ({ value }: Literal) => /^utf-?8$/i.test(value) || names.some((name) => value.includes(name));
  const relevance = ({ value }: Literal) =>
    wordsOf(value)
      .filter((word) => words.has(word))
      .join('').length;
  const [best = [], ...others] = [...new Set(values)]
    .filter((literal) => !isPlumbing(literal) && !isExpected(literal.parsed, literal))
    .sort((one, other) => relevance(other) - relevance(one))
    .slice(0, MAX_VALUES_IN_PLACE)
    .map((literal) => valueEdits(literal.parsed, [literal], allOf(literal.parsed), borrowed))
    .filter((edits) => edits.length);
  return interleaved([best, interleaved(others)]).map((edit) => ({
    edit,
    place: () => edit.replacements.map((replacement) => ({ ...replacement, parsed: edit.parsed })),
  }));
}

function batchOf(variants: Variant[]): Batch {
  const placed = variants.flatMap(({ place }, index) => place(index));
  const byFile = [...groupBy(placed, ({ parsed }) => parsed)];
  return {
    texts: new Map(byFile.map(([parsed, its]) => [parsed.file, rewritten(parsed.text, allOf(parsed), its)])),
    edits: variants.map(({ edit }) => edit),
  };
}

/** Up to `count` runs, the most telling first. Tests pass and fail on their own, so one run can try many copies. */
export function batchesOf(failing: FailingFile, hints: Hints, count: number): Batch[] {
  const { parsed, tests } = failing;
  const { borrowed, size } = hints;
  // Each copy of a test runs all the rows of its table.
  const rowCount = Math.max(1, ...tests.map(({ rows }) => rows[0]?.node.parent?.children.length ?? 1));
  const ofTests = interleaved(tests.map((test) => testCopies(parsed, test, borrowed)));
  const ofRows = interleaved(tests.map((test) => rowCopies(test, borrowed)));
  const kinds = [
    chunksOf(ofRows, size).slice(0, 2),
    chunksOf(ofTests, Math.ceil(size / rowCount)).slice(0, 2),
    chunksOf(inPlace(failing, hints), 1),
  ];
  return interleaved(kinds).slice(0, count).map(batchOf);
}
