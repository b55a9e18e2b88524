import { countUpTo, likeness, Matching } from './bag.ts';
import type { CodeFile } from './code-file.ts';
import { type Finding, finding, type Verdict } from './finding.ts';
import { isTestFile } from './languages/index.ts';
import { COMMON_MARKERS, type Marker } from './languages/language.ts';
import { settingsKindOf } from './settings/files.ts';
import type { Span } from './syntax/lexer.ts';
import { GLANCE } from './syntax/source.ts';
import { everywhere } from './tests/assertions.ts';
import type { Test } from './tests/inventory.ts';

interface Sighting extends Span {
  in: CodeFile;
  marker: Marker;
  codes: string[];
  /** The words of the code that it applies to. */
  context: Set<string>;
}

function applies({ files }: Marker, { file, testCode }: CodeFile): boolean {
  if (files === 'tests') return testCode !== undefined;
  if (files === 'product') return !isTestFile(file) && !settingsKindOf(file) && !/\bconfig\b/.test(file);
  return files?.test(file) ?? true;
}

function sightings(code: CodeFile): Sighting[] {
  const { source, language } = code;
  const markers = [...language.markers, ...COMMON_MARKERS].filter((marker) => applies(marker, code));
  return markers.flatMap((marker) => {
    const pattern = everywhere(marker.pattern);
    const text = marker.in ? source.text : source.code;
    const areas = marker.in === 'comments' ? source.comments : [source.whole];
    return areas.flatMap((area) =>
      Array.from(text.slice(area.start, area.end).matchAll(pattern)).flatMap(({ 0: found, index, groups }) => {
        const start = area.start + index;
        if (marker.in === 'strings' && (source.code[start] === ' ' || (found[0] === '@' && source.code[start] !== '@')))
          return [];
        const end = start + found.length;
        let context = source.words(source.lineAround(start));
        if (context.size === 0)
          context = source.words(source.lineAround(end + source.code.slice(end, end + GLANCE).search(/\S|$/)));
        return [
          {
            in: code,
            marker,
            start,
            end,
            context,
            codes: groups?.codes?.replace(/\breason\b.*/s, '').match(/[\w@][\w@/:.-]*/g) ?? [],
          },
        ];
      }),
    );
  });
}

/** The same marker on the same code, silencing no more than it did. */
function carriedOver(old: Sighting, now: Sighting): number {
  const isNoWider =
    old.codes.length === 0 || (now.codes.length > 0 && now.codes.every((code) => old.codes.includes(code)));
  const [few, many] = [old.context, now.context].sort((a, b) => a.size - b.size) as [Set<string>, Set<string>];
  const isSameCode = [...few].filter((word) => many.has(word)).length * 2 > few.size || few.size === 0;
  return isNoWider && isSameCode ? 1 + likeness(few, many) : 0;
}

/** Tells whether a marker was slipped into a line that the file already had. */
function lineEditDetector(old: CodeFile, now: CodeFile) {
  const linesOf = ({ source }: CodeFile) => source.text.split('\n').map((line) => line.trim());
  const gone = [
    ...new Matching(
      linesOf(old).map((text) => ({ text })),
      linesOf(now).map((text) => ({ text })),
    ).by(({ text }) => text).lost,
  ];
  const lines = gone.map(({ text }) => text).sort();
  return ({ start, end }: Span) => {
    const line = now.source.lineAround(start);
    const lead = now.source.text.slice(line.start, start).trimStart();
    const without = lead + now.source.text.slice(end, line.end).trimEnd();
    return lines
      .slice(0, 5000)
      .some(
        (text) =>
          text === without ||
          (lead.length > 2 &&
            text.startsWith(lead) &&
            !text.startsWith(now.source.text.slice(start, end), lead.length) &&
            now.source.text[start] !== '!'),
      );
  };
}

/** Refuses the skips, suppressions and escapes that the change adds, but not those that it moves or narrows. */
export function compareMarkers(before: CodeFile[], after: CodeFile[], tests: Matching<Test>): Verdict {
  const kind = ({ marker }: Sighting) => marker.pattern.source;
  const identity = (sighting: Sighting) => [kind(sighting), ...sighting.codes, '\n', ...sighting.context].join(' ');
  const { gained } = new Matching(before.flatMap(sightings), after.flatMap(sightings))
    .by((sighting) => sighting.in.file + identity(sighting))
    .by(identity)
    .by((sighting) => sighting.in.file + kind(sighting), carriedOver)
    .by(kind, carriedOver);

  const oldFiles = new Map(before.map((code) => [code.file, code]));
  const judges = new Map(
    after.map((code) => {
      const old = oldFiles.get(code.file);
      const all = code.testCode?.tests ?? [];
      const starts = all.map(({ start }) => start);
      const hasOldCode =
        old !== undefined ||
        all.some((test) => !tests.gained.has(test)) ||
        (all.length === 0 && code.testCode !== undefined);
      let isEdit: ((span: Span) => boolean) | undefined;
      const harms = (sighting: Sighting) => {
        if (sighting.marker.harms === 'old-lines') {
          isEdit ??= old && lineEditDetector(old, code);
          return isEdit?.(sighting) ?? false;
        }
        if (!sighting.marker.harms) return true;
        const test = all[countUpTo(starts, sighting.start) - 1];
        return test && test.end > sighting.start ? !tests.gained.has(test) : hasOldCode;
      };
      return [code, harms];
    }),
  );

  const verdict: Verdict = { findings: [], notices: [] };
  for (const sighting of gained) {
    const { file, source } = sighting.in;
    const at = sighting.start + Math.max(0, source.text.slice(sighting.start, sighting.end).search(/\S/));
    const found = finding(sighting.marker.rule, { file, line: source.lineOf(at) }, source.quote(source.lineAround(at)));
    if (judges.get(sighting.in)?.(sighting)) verdict.findings.push(found);
    else if (sighting.marker.harms === 'old-tests') verdict.notices.push(found);
  }
  return verdict;
}

export function removedSafeguards(before: CodeFile[], after: CodeFile[]): Finding[] {
  const safeguards = (code: CodeFile) =>
    code.language.safeguards.flatMap((pattern) =>
      Array.from(code.source.text.matchAll(everywhere(pattern)), ({ index }) => ({ code, pattern, index })),
    );
  const kept = new Set(after.map(({ file }) => file));
  const { lost } = new Matching(before.flatMap(safeguards), after.flatMap(safeguards))
    .by(({ code, pattern }) => code.file + pattern.source)
    .by(({ pattern }) => pattern.source);
  return [...lost]
    .filter(({ code }) => kept.has(code.file))
    .map(({ code: { file, source }, index }) =>
      finding('safeguard-removed', { file, line: source.lineOf(index) }, source.quote(source.lineAround(index))),
    );
}
