import { judgeByName } from './by-name.ts';
import { type CodeFile, readCode } from './code-file.ts';
import { type Change, type Evaluation, type Finding, finding, joined, type Listing, Unreadable } from './finding.ts';
import { languageOf } from './languages/index.ts';
import { compareMarkers } from './markers/compare.ts';
import { removedSafeguards } from './markers/safeguards.ts';
import { Matching } from './matching.ts';
import { compareSettings } from './settings/compare.ts';
import { readSettings, type SettingsChange } from './settings/entries.ts';
import { settingsKindOf } from './settings/files.ts';
import { compareTests } from './tests/compare.ts';
import { compareMocks } from './tests/mocks.ts';
import { pairTests } from './tests/pairing.ts';

export { isJudged } from './paths.ts';

const MAX_CHARACTERS = 5_000_000;
const SAMPLES = /(?:^|\/)(?:_*fixtures?_*|testdata)\//;

/** Test code that the grammar does not know, or that is the body of a Rust macro, and that the change edits. */
function editsOfUnparsed(before: CodeFile[], after: CodeFile[]): Finding[] {
  const partsOf = ({ file, source, testCode }: CodeFile) =>
    (testCode ? source.nodes : [])
      .filter(({ type, parent }) => type === 'ERROR' || (type === 'token_tree' && parent?.type !== type))
      .filter((node) => /assert|expect|test|\bit\b/i.test(source.codeOf(node)) && node.parent?.type !== 'attribute')
      .map((node) => ({ file, line: source.lineOf(node.start), content: source.tokens(node).join(' ') }));
  const { lost } = new Matching(before.flatMap(partsOf), after.flatMap(partsOf)).by(({ content }) => content);
  return [...lost].map((part) => finding('unparsed-change', part));
}

function tidy(findings: Finding[]): Finding[] {
  const unique = new Map(findings.map((found) => [`${found.file}\n${found.line}\n${found.rule}`, found]));
  return [...unique.values()].sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
}

interface Reading extends Partial<Evaluation> {
  old?: CodeFile;
  now?: CodeFile;
  settings?: SettingsChange;
}

async function read(change: Change): Promise<Reading> {
  const { file } = change;
  const [language, kind] = [languageOf(file), SAMPLES.test(file) ? undefined : settingsKindOf(file)];
  const side = async (text?: string) => {
    if (text === undefined || !(language || kind)) return undefined;
    if (text.length > MAX_CHARACTERS) throw new Unreadable('it is larger than 5 MB');
    return language && readCode(file, text, language);
  };
  const reason = (error: unknown) => {
    if (error instanceof Unreadable) return error.message;
    throw error;
  };
  try {
    const now = await side(change.after);
    const old = await side(change.before).catch(reason);
    // Mending a file that could not be read is a fix, but there is nothing to compare it with.
    if (typeof old === 'string') return { notices: [finding('unparsed-change', change, `in the base, ${old}`)] };
    return { old, now, settings: kind && (await readSettings(change, kind)) };
  } catch (error) {
    return { findings: [finding('unreadable', change, reason(error))] };
  }
}

/** Judges a change as a whole, so that what moves from one file to another is not taken for lost or new. */
export async function evaluateChange(changes: Change[], listing: Listing): Promise<Evaluation> {
  const readings = await Promise.all(changes.map(read));
  const [before, after] = [readings.flatMap(({ old }) => old ?? []), readings.flatMap(({ now }) => now ?? [])];
  const tests = pairTests(before, after);
  const settings = readings.flatMap((reading) => reading.settings ?? []);
  const { findings, notices } = joined([
    ...readings,
    judgeByName(changes, listing),
    compareTests(before, after, tests),
    compareMarkers(before, after, tests),
    compareMocks(before, after, tests, listing.after),
    compareSettings(settings, listing),
    { findings: removedSafeguards(before, after), notices: editsOfUnparsed(before, after) },
  ]);
  const renamed = tests.pairs.filter(([old, now]) => old.file !== now.file || old.name !== now.name);
  return { findings: tidy(findings), notices: tidy(notices), renamed: renamed.map(([old]) => old.name) };
}
