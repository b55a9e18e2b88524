import { tally } from '../../../util/lists.ts';
import { countUpTo, likeness, remembered } from '../bag.ts';
import type { CodeFile } from '../code-file.ts';
import { standing } from '../languages/index.ts';
import type { Test } from '../tests/inventory.ts';
import { reachOf } from './reach.ts';
import type { Sighting } from './sightings.ts';

/** In a larger rewrite, no line is taken for new. */
const MAX_LINES_COMPARED = 500;

const linesOf = (text = '') => tally(text.split('\n').map((line) => line.trim()));
const namesIn = (code: string) => new Set(code.replace(/\b(?:as|any|unknown|never)\b/g, '').match(/[\p{L}_$][\w$]*/gu));

function goneLines(before: string | undefined, after: string): string[] {
  const kept = linesOf(after);
  return [...linesOf(before)].flatMap(([line, count]) => (count > (kept.get(line) ?? 0) ? line : [])).sort();
}

/** What became of the lines of one file. */
function lineChanges(old: CodeFile | undefined, { source }: CodeFile) {
  const [gone, goneCode] = [goneLines(old?.source.text, source.text), goneLines(old?.source.code, source.code)];
  const [had, goneNames] = [linesOf(old?.source.code), goneCode.slice(0, MAX_LINES_COMPARED).map(namesIn)];
  return {
    /** Whether a marker was slipped into a line that the file already had. */
    isSlippedIn({ start, end, stem }: Sighting): boolean {
      const line = source.lineAround(start);
      const [lead, mark] = [source.text.slice(line.start, start).trimStart(), source.text.slice(start, end)];
      // A single character is an insertion. A word may have replaced another, so only what leads up to it must agree.
      const unmarked =
        mark.length === 1 ? lead + source.text.slice(end, line.end).trimEnd().replaceAll(mark, '') : lead;
      const wanted = stem ? `${stem}.` : unmarked;
      const match = gone[countUpTo(gone, wanted) - 1] === wanted ? wanted : gone[countUpTo(gone, wanted)];
      return wanted.length > 2 && match !== undefined && match.startsWith(wanted) && !match.startsWith(lead + mark);
    },

    /** Whether the line that a marker applies to is neither an old one nor an edit of one. */
    isOnNewLine({ subject }: Sighting): boolean {
      const line = source.codeOf(subject).trim();
      const names = namesIn(line);
      return (
        !had.has(line) &&
        goneCode.length <= MAX_LINES_COMPARED &&
        goneNames.every((other) => likeness(names, other) < 0.5)
      );
    },
  };
}

/** Tells whether a marker that the change adds affects code or a test that existed. `fresh` are the new tests. */
export function harmDetector(before: CodeFile[], fresh: Set<Test>) {
  const olds = new Map(before.map((code) => [code.file, code]));
  const linesIn = remembered((code: CodeFile) => lineChanges(olds.get(code.file), code));
  return (sighting: Sighting): 'certain' | 'possible' | undefined => {
    const { marker, test, in: code } = sighting;
    if (marker.fineIn === 'new-lines') return linesIn(code).isSlippedIn(sighting) ? 'certain' : undefined;
    if (marker.fineIn === 'new-files' || (marker.fineIn && test)) {
      const reach = reachOf(sighting);
      const isNewFile = !olds.has(code.file) && !(code.testCode && standing(code.file) < 2);
      if (reach.length ? reach.every((reached) => fresh.has(reached)) : isNewFile) return undefined;
    }
    const isEscape = marker.fineIn === 'new-tests' && (marker.rule === 'suppression' || marker.rule === 'type-escape');
    // A new file may be an old one under another name, unless it holds new tests.
    const canTell = olds.has(code.file) || code.testCode?.tests.some((other) => fresh.has(other));
    return isEscape && canTell && linesIn(code).isOnNewLine(sighting) ? 'possible' : 'certain';
  };
}
