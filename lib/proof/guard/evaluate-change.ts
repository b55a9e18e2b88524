import path from 'node:path';
import { type CodeFile, readCode } from './code-file.ts';
import { type Change, type Evaluation, type Finding, finding, type Listing, type Verdict } from './finding.ts';
import { isTestFile, languageOf } from './languages/index.ts';
import { compareMarkers, removedSafeguards } from './markers.ts';
import { compareSettings, ignoredSource, type SettingsChange } from './settings/compare.ts';
import { readEntries } from './settings/entries.ts';
import { PROTECTED, settingsKindOf } from './settings/files.ts';
import { Unreadable } from './syntax/lexer.ts';
import { compareTests } from './tests/compare.ts';
import { pairTests } from './tests/pairing.ts';
import { mockedSubjects } from './tests/stand-ins.ts';

const MAX_CHARACTERS = 5_000_000;
const THIRD_PARTY = /(?:^|\/)(?:node_modules|site-packages)\/|^vendor\/|^\.yarn\//;
const SAMPLES = /(?:^|\/)(?:_*fixtures?_*|testdata)\//;
const SNAPSHOT = /\.(?:snap|snapshot|golden|ambr|approved\.\w+)$|(?:^|\/)(?:__snapshots__|testdata)\//;
const OTHER_LANGUAGE_TEST =
  /(?:_(?:test|spec)\.(?:rb|exs|dart|cc|cpp|c)|(?:Tests?|Spec)\.(?:kt|scala|groovy|cs|php|swift)|\.(?:bats|feature))$/;

const isGitignore = (file: string) => path.posix.basename(file) === '.gitignore';
const isSnapshot = (file: string) => SNAPSHOT.test(file) || (isTestFile(file) && !languageOf(file));

/** Files that steer a tool, which obeys them whether or not git tracks them. */
export const steersTools = (file: string): boolean =>
  path.posix.basename(file) === 'conftest.py' || (settingsKindOf(file)?.format ?? 'shell') !== 'shell';

export const isJudged = (file: string): boolean =>
  !THIRD_PARTY.test(file) &&
  Boolean(
    languageOf(file) ||
      settingsKindOf(file) ||
      PROTECTED.test(file) ||
      isSnapshot(file) ||
      isGitignore(file) ||
      OTHER_LANGUAGE_TEST.test(file),
  );

/** Reads both sides. A base that cannot be read counts as empty, since mending it is a fix. */
function bothSides<T>({ before, after }: Change, read: (text: string) => T): [T | undefined, T | undefined] {
  const within = (text?: string) => {
    if (text !== undefined && text.length > MAX_CHARACTERS) throw new Unreadable('it is larger than 5 MB');
    return text === undefined ? undefined : read(text);
  };
  const now = within(after);
  try {
    return [within(before), now];
  } catch (error) {
    if (error instanceof Unreadable) return [undefined, undefined];
    throw error;
  }
}

/** What can be told from a file's name and whether it still exists. */
function judgeByName(changes: Change[], listing: Listing): Verdict {
  const verdict: Verdict = { findings: [], notices: [] };
  const added = new Set(changes.filter(({ before }) => before === undefined).map(({ file }) => path.basename(file)));
  const untouched = new Set(listing.after);
  for (const { file } of changes) untouched.delete(file);
  for (const change of changes) {
    const { file, before, after, link } = change;
    const isGone = after === undefined && !added.has(path.basename(file));
    if (PROTECTED.test(file)) verdict.findings.push(finding('protected-file', change));
    else if (link !== undefined && (languageOf(file) || steersTools(file)))
      verdict.findings.push(finding('unreadable', change, `it is a link to ${link}`));
    else if (isGitignore(file)) verdict.findings.push(...ignoredSource(change, listing));
    else if (isGone && added.has(path.basename(file).replace(/\.([cm]?)ts(x?)$/, '.$1js$2')))
      verdict.findings.push(finding('type-escape', change, 'the file is now JavaScript'));
    else if (isGone && OTHER_LANGUAGE_TEST.test(file)) verdict.findings.push(finding('test-deleted', change));
    else if (isGone && untouched.has(file.replace(/__snapshots__\/(.*)\.snap$/, '$1')))
      verdict.findings.push(finding('snapshot-deleted', change));
    else if (isSnapshot(file) && before !== undefined) verdict.notices.push(finding('snapshot-changed', change));
  }
  return verdict;
}

function tidy(findings: Finding[]): Finding[] {
  const unique = new Map(findings.map((found) => [`${found.file}\n${found.line}\n${found.rule}`, found]));
  return [...unique.values()].sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
}

/** Judges a change as a whole, so that what moves from one file to another is not taken for lost or new. */
export function evaluateChange(changes: Change[], listing: Listing): Evaluation {
  const [before, after, settings] = [[], [], []] as [CodeFile[], CodeFile[], SettingsChange[]];
  const found: Finding[][] = [];
  for (const change of changes) {
    const { file } = change;
    const [language, kind] = [languageOf(file), settingsKindOf(file)];
    try {
      if (language) {
        const [old, now] = bothSides(change, (text) => readCode(file, text, language));
        if (old) before.push(old);
        if (now) after.push(now);
        if (old && now) found.push(mockedSubjects(old, now));
      }
      if (kind && !SAMPLES.test(file)) {
        const [old = [], now = []] = bothSides(change, (text) => readEntries(file, text, kind));
        settings.push({ change, kind, before: old, after: now });
      }
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      found.push([finding('unreadable', change, error.message)]);
    }
  }
  const tests = pairTests(before, after);
  const verdicts = [
    judgeByName(changes, listing),
    compareTests(before, after, tests),
    compareMarkers(before, after, tests),
  ];
  found.push(removedSafeguards(before, after), compareSettings(settings, listing));
  return {
    findings: tidy([...found.flat(), ...verdicts.flatMap(({ findings }) => findings)]),
    notices: tidy(verdicts.flatMap(({ notices }) => notices)),
    renames: tests.pairs
      .filter(([old, now]) => old.file !== now.file || old.name !== now.name)
      .map(([old, now]) => ({ from: { file: old.file, name: old.name }, to: { file: now.file, name: now.name } })),
  };
}
