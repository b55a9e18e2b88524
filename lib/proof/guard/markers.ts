import { tally } from '../../util/lists.ts';
import { countUpTo, likeness, Matching, remembered } from './bag.ts';
import type { CodeFile } from './code-file.ts';
import { type Finding, finding, type Verdict } from './finding.ts';
import { isTestFile, standing } from './languages/index.ts';
import { COMMON_MARKERS, type Marker } from './languages/language.ts';
import { settingsKindOf } from './settings/files.ts';
import type { Span } from './syntax/lexer.ts';
import { GLANCE } from './syntax/source.ts';
import { everywhere } from './tests/assertions.ts';
import type { Test } from './tests/inventory.ts';
import { freshTests } from './tests/pairing.ts';

interface Sighting extends Span {
  in: CodeFile;
  marker: Marker;
  codes: string[];
  stem?: string;
  test?: Test;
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
        if (source.codeOf(source.lineAround(start)).trim() === '')
          context = source.words(source.lineAround(end + source.code.slice(end, end + GLANCE).search(/\S|$/)));
        return [
          {
            in: code,
            marker,
            start,
            end,
            context,
            stem: groups?.stem && source.text.slice(start + found.indexOf(groups.stem)).slice(0, groups.stem.length),
            test: code.testCode?.testAt(start),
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
function lineEditDetector(old: CodeFile | undefined, { source }: CodeFile) {
  const linesOf = (text = '') => text.split('\n').map((line) => line.trim());
  let gone: string[] | undefined;
  return ({ start, end, stem }: Sighting) => {
    if (!gone) {
      const kept = tally(linesOf(source.text));
      gone = [...tally(linesOf(old?.source.text))]
        .flatMap(([line, count]) => (count > (kept.get(line) ?? 0) ? line : []))
        .sort();
    }
    const line = source.lineAround(start);
    const [lead, mark] = [source.text.slice(line.start, start).trimStart(), source.text.slice(start, end)];
    // A single character is an insertion. A word may have replaced another, so only what leads up to it must agree.
    const unmarked = mark.length === 1 ? lead + source.text.slice(end, line.end).trimEnd().replaceAll(mark, '') : lead;
    const wanted = stem ? `${stem}.` : unmarked;
    const match = gone[countUpTo(gone, wanted) - 1] === wanted ? wanted : gone[countUpTo(gone, wanted)];
    return wanted.length > 2 && match !== undefined && match.startsWith(wanted) && !match.startsWith(lead + mark);
  };
}

function harmDetector(old: CodeFile | undefined, now: CodeFile, added: Set<Test>) {
  const tests = now.testCode?.tests ?? [];
  const isTestHelper = now.testCode !== undefined && tests.length === 0 && standing(now.file) < 2;
  const isNewFile = !old && !isTestHelper && tests.every((test) => added.has(test));
  const isLineEdit = lineEditDetector(old, now);
  return (sighting: Sighting): boolean => {
    const { fineIn } = sighting.marker;
    if (!fineIn) return true;
    if (fineIn === 'new-lines') return isLineEdit(sighting);
    return sighting.test ? !added.has(sighting.test) : !(fineIn === 'new-files' && isNewFile);
  };
}

/** Refuses the skips, suppressions and escapes that the change adds, but not those that it moves or narrows. */
export function compareMarkers(before: CodeFile[], after: CodeFile[], tests: Matching<Test>): Verdict {
  const kind = ({ marker }: Sighting) => marker.pattern.source;
  const identity = (sighting: Sighting) => [kind(sighting), ...sighting.codes, '\n', ...sighting.context].join(' ');
  const oldFiles = new Map(before.map((code) => [code.file, code]));
  const fresh = freshTests(tests);
  const detectors = new Map(after.map((code) => [code, harmDetector(oldFiles.get(code.file), code, fresh)]));
  const harms = (sighting: Sighting) => detectors.get(sighting.in)?.(sighting);
  const successors = new Map(tests.pairs);
  /** Taking a skip off one test does not pay for putting it on another. */
  const hopped = (old: Sighting, now: Sighting) =>
    old.test && now.test && !tests.gained.has(now.test) && successors.get(old.test) !== now.test;
  const { gained } = new Matching(before.flatMap(sightings), after.flatMap(sightings))
    .by((sighting) => `${sighting.in.file} ${sighting.test?.name} ${identity(sighting)}`)
    .by(identity, (old, now) => Number(!hopped(old, now)))
    .by(
      (sighting) => sighting.in.file + kind(sighting),
      (old, now) => (hopped(old, now) ? 0 : carriedOver(old, now)),
    )
    .by(kind, (old, now) => (old.in.file === now.in.file ? 0 : carriedOver(old, now)));

  const verdict: Verdict = { findings: [], notices: [] };
  for (const sighting of gained) {
    const { file, source } = sighting.in;
    const at = sighting.start + Math.max(0, source.text.slice(sighting.start, sighting.end).search(/\S/));
    const found = finding(sighting.marker.rule, { file, line: source.lineOf(at) }, source.quote(source.lineAround(at)));
    if (harms(sighting)) verdict.findings.push(found);
    else if (sighting.marker.fineIn !== 'new-lines') verdict.notices.push(found);
  }
  return verdict;
}

export function removedSafeguards(before: CodeFile[], after: CodeFile[]): Finding[] {
  const safeguards = (code: CodeFile) =>
    code.language.safeguards.flatMap((pattern) =>
      Array.from(code.source.text.matchAll(everywhere(pattern)), ({ index, groups }) => ({
        code,
        index,
        subject: groups?.subject,
        key: pattern.source + groups?.subject,
      })),
    );
  const kept = new Map(after.map((code) => [code.file, code]));
  const counts = remembered(({ source }: CodeFile) => tally(source.code.match(/\b\w+ \w+\(/g) ?? []));
  const remains = (old: CodeFile, subject = '') => {
    const now = kept.get(old.file);
    return now && (counts(now).get(subject) ?? 0) >= (counts(old).get(subject) ?? 0);
  };
  const { lost } = new Matching(before.flatMap(safeguards), after.flatMap(safeguards))
    .by(({ code, key }) => code.file + key)
    .by(({ key }) => key);
  return [...lost]
    .filter(({ code, subject }) => remains(code, subject))
    .map(({ code: { file, source }, index }) =>
      finding('safeguard-removed', { file, line: source.lineOf(index) }, source.quote(source.lineAround(index))),
    );
}
