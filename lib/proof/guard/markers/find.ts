import { groupBy } from '../../../util/lists.ts';
import type { CodeFile } from '../code-file.ts';
import { isTestFile } from '../languages/index.ts';
import { IN_EVERY_LANGUAGE, KINDS, type Kind } from '../languages/marker-kinds.ts';
import { settingsKindOf } from '../settings/files.ts';
import { closest, type Span } from '../syntax/node.ts';
import { MAX_LINE, type Source } from '../syntax/source.ts';
import type { Test } from '../tests/inventory.ts';
import { everywhere } from '../util.ts';

export interface Marker extends Span, CodeFile {
  kind: Kind;
  pattern: RegExp;
  /** What it silences, such as the names of lint rules. */
  codes: string[];
  /** The test that it is in. */
  test?: Test;
  /** The line of code that it applies to. */
  subject: Span;
}

/** Blank lines and annotations, which stand between a marker and the code that it applies to. */
const PREAMBLE = /^(?:\s*(?:@[\w.]+(?:\([^()]*\))?(?![\w.(])|#\[[^\]]*\]))*\s*/;

function applies({ files }: Kind, { file, testCode }: CodeFile): boolean {
  if (files === 'tests') return testCode !== undefined;
  if (files === 'product') return !isTestFile(file) && !settingsKindOf(file) && !/\bconfig\b/.test(file);
  return files?.test(file) ?? true;
}

function subjectOf(source: Source, { rule, fineIn }: Kind, at: number): Span {
  const line = source.lineAround(at);
  if (fineIn === 'new-lines' || (rule !== 'suppression' && source.codeOf(line).trim())) return line;
  const preamble = PREAMBLE.exec(source.code.slice(line.start, line.end + MAX_LINE))?.[0] ?? '';
  return source.lineAround(line.start + preamble.length);
}

export function markersIn(code: CodeFile): Marker[] {
  const { source, language, testCode } = code;
  const nodes = groupBy(source.nodes, ({ role, type }) => (role && role !== 'wrapper' ? role : type));
  const markers: Marker[] = [];
  const search = (kind: Kind, pattern: RegExp, area: Span) => {
    const readsText = kind.readsStrings || kind.in === 'comment' || kind.in === 'string';
    for (const match of (readsText ? source.textOf(area) : source.codeOf(area)).matchAll(everywhere(pattern))) {
      const start = area.start + match.index;
      const node = source.nodeAt(start);
      const isProse = kind.readsStrings && source.code[start] !== source.text[start];
      if (isProse || (kind.except && closest(node, kind.except))) continue;
      const codes = match.groups?.codes?.replace(/\breason\b.*/s, '').match(/!?[\w@][\w@/:.-]*/g) ?? [];
      const [test, subject] = [testCode?.testAround(node), subjectOf(source, kind, start)];
      markers.push({ ...code, start, end: start + match[0].length, kind, pattern, codes, test, subject });
    }
  };
  for (const [name, patterns] of [language.markers, IN_EVERY_LANGUAGE].flatMap(Object.entries)) {
    const kind: Kind = KINDS[name as keyof typeof KINDS];
    if (!applies(kind, code)) continue;
    for (const area of kind.in ? (nodes.get(kind.in) ?? []) : [source.whole])
      for (const pattern of patterns) search(kind, pattern, area);
  }
  return markers;
}
