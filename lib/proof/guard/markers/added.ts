import { tally } from '../../../util/lists.ts';
import type { CodeChange } from '../code-change.ts';
import { countShared } from '../matching.ts';
import { isSetUp, isSuite } from '../paths.ts';
import type { Source } from '../syntax/source.ts';
import { testCodeOf } from '../tests/inventory.ts';
import { memoized } from '../util.ts';
import { type Certainty, type Marker, reachOf } from './find.ts';

/** Bounds the work on a file that is rewritten whole. */
const MAX_LINES_COMPARED = 500;

const linesOf = (text = '') => tally(text.split('\n').map((line) => line.trim()));
const codeLines = memoized(({ code }: Source) => linesOf(code));
const wordsOf = (line: string) =>
  new Set(line.replace(/\b(?:as|any|unknown)\b/g, '').match(/[\p{L}\p{N}_$]+|```|->|\?;/gu));

/** Tells whether a marker that the change adds weakens the check of code, or of a test, that existed. */
export function addedMarkerJudge({ before, newTests }: CodeChange) {
  const goneLines = memoized(({ file, text }: Source) => {
    const [had, kept] = [linesOf(before.get(file)?.text), linesOf(text)];
    const gone = [...had].filter(([line, count]) => count > (kept.get(line) ?? 0));
    return gone.slice(0, MAX_LINES_COMPARED).map(([line]) => wordsOf(line));
  });

  /** From 0 to 1, how much of the marked line, without the marker, stood in one line that the change took out. */
  function oldShare({ source, kind, start, end, subject }: Marker): number {
    const text = kind.fineIn === 'new-lines' ? source.text : source.code;
    const words = wordsOf(`${text.slice(subject.start, start)} ${text.slice(end, subject.end)}`);
    const lines = goneLines(source).filter((old) => kind.replaces?.some((word) => old.has(word)) ?? true);
    return Math.max(0, ...lines.map((old) => countShared(words, old) / (words.size || 1)));
  }

  return (marker: Marker): Certainty => {
    const { file, source, kind, test } = marker;
    const [old, testCode] = [before.get(file), testCodeOf(source)];
    if (!kind.fineIn) return 'certain';
    if (kind.fineIn === 'new-lines') return oldShare(marker) === 1 ? 'certain' : undefined;
    if (kind.fineIn === 'new-tests') {
      const reach = reachOf(marker);
      if (reach.length) return reach.every((one) => newTests.has(one)) ? undefined : 'certain';
      if (old || isSetUp(file)) return 'certain';
      // Any test may import a new file of helpers.
      return testCode && !isSuite(file) ? 'possible' : undefined;
    }
    if (test && newTests.has(test)) return undefined;
    // A new file may be an old one under another name, unless it holds new tests.
    if (!old) return testCode?.tests.some((one) => newTests.has(one)) ? 'possible' : 'certain';
    const isOldLine = codeLines(old).has(marker.subject.code.trim()) || oldShare(marker) >= 0.5;
    return isOldLine ? 'certain' : 'possible';
  };
}
