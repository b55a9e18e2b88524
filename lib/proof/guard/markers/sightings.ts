import { groupBy } from '../../../util/lists.ts';
import { remembered } from '../bag.ts';
import type { CodeFile } from '../code-file.ts';
import { type Finding, finding } from '../finding.ts';
import { isTestFile } from '../languages/index.ts';
import { COMMON_MARKERS, type Marker } from '../languages/language.ts';
import { everywhere } from '../patterns.ts';
import { settingsKindOf } from '../settings/files.ts';
import type { Span } from '../syntax/node.ts';
import { GLANCE } from '../syntax/source.ts';
import type { Test } from '../tests/inventory.ts';

/** One place where a marker is found. */
export interface Sighting extends Span {
  in: CodeFile;
  marker: Marker;
  codes: string[];
  stem?: string;
  test?: Test;
  helper?: string;
  /** The line of code that it applies to, and that line's words. */
  subject: Span;
  context: Set<string>;
}

/** A comment or an annotation on a line of its own applies to the code below it. */
const PREAMBLE = /^(?:\s*(?:@[\w.]+(?:\([^()]*\))?(?![\w.(])|#\[[^\]]*\]))*\s*/;

function applies({ files }: Marker, { file, testCode }: CodeFile): boolean {
  if (files === 'tests') return testCode !== undefined;
  if (files === 'product') return !isTestFile(file) && !settingsKindOf(file) && !/\bconfig\b/.test(file);
  return files?.test(file) ?? true;
}

export const sightingsIn = remembered((code: CodeFile): Sighting[] => {
  const { source, language, testCode } = code;
  const nodes = groupBy(source.nodes, ({ role, type }) => (role === 'comment' || role === 'handler' ? role : type));
  const markers = [...language.markers, ...COMMON_MARKERS].filter((marker) => applies(marker, code));
  return markers.flatMap((marker) => {
    const pattern = everywhere(marker.pattern);
    const text = marker.in === 'comment' || marker.withStrings ? source.text : source.code;
    return (marker.in ? (nodes.get(marker.in) ?? []) : [source.whole]).flatMap((area) =>
      Array.from(text.slice(area.start, area.end).matchAll(pattern)).flatMap(({ 0: found, index, groups }) => {
        const [start, end] = [area.start + index, area.start + index + found.length];
        const line = source.codeOf(source.lineAround(start));
        const isProse =
          marker.withStrings && (source.code[start] === ' ' || (found[0] === '@' && source.code[start] !== '@'));
        if (isProse || marker.unless?.test(line)) return [];
        const from = source.lineAround(start).start;
        const preamble =
          marker.rule === 'suppression' || !line.trim() ? PREAMBLE.exec(source.code.slice(from, end + GLANCE)) : null;
        const subject = source.lineAround(preamble ? from + preamble[0].length : start);
        const node = source.nodeAt(start);
        return {
          ...{ in: code, marker, start, end, subject },
          context: source.words(subject),
          stem: groups?.stem && source.text.slice(start + found.indexOf(groups.stem)).slice(0, groups.stem.length),
          test: testCode?.testAround(node),
          helper: testCode?.helperAround(node),
          codes: groups?.codes?.replace(/\breason\b.*/s, '').match(/!?[\w@][\w@/:.-]*/g) ?? [],
        };
      }),
    );
  });
});

export function reportOf({ in: { file, source }, marker, start, end }: Sighting): Finding {
  const at = start + Math.max(0, source.text.slice(start, end).search(/\S/));
  return finding(marker.rule, { file, line: source.lineOf(at) }, source.quote(source.lineAround(at)));
}
