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
const namesIn = (text: string) => new Set(text.match(/[\p{L}_$][\w$]*/gu));

/** What became of the lines of one file. */
function lineChanges(old: CodeFile | undefined, { source }: CodeFile) {
  const [had, has] = [linesOf(old?.source.text), linesOf(source.text)];
  const gone = [...had].flatMap(([line, count]) => (count > (has.get(line) ?? 0) ? line : [])).sort();
  const goneNames = gone.slice(0, MAX_LINES_COMPARED).map(namesIn);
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
      const line = source.textOf(subject).trim();
      const names = namesIn(line);
      return (
        !had.has(line) && gone.length <= MAX_LINES_COMPARED && goneNames.every((other) => likeness(names, other) < 0.5)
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
    return marker.unsure === 'on-new-lines' && linesIn(code).isOnNewLine(sighting) ? 'possible' : 'certain';
  };
}
