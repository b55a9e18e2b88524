import path from 'node:path';
import { type Change, finding, joined, type Listing, type Verdict } from './finding.ts';
import { languageOf } from './languages/index.ts';
import { isGitignore, isTestCode, isTestSettings, isUnparsedSuite, isUnparsedTestCode, steersTools } from './paths.ts';
import { ignoredSource } from './settings/compare.ts';
import { PROTECTED, settingsKindOf } from './settings/files.ts';

/** How C#, Ruby, Kotlin, C++ and their like skip a test. Without a parser it may be a comment, so it is never refused. */
const SKIP =
  /\[(?:Ignore|Explicit)\b|\bSkip ?=|@(?:Ignore|Disabled)\b|\bDISABLED_|\b(?:GTEST_|XCT)?(?:SKIP|Skip)\w*\(|\bAssert\.(?:Ignore|Inconclusive)\b|^\s*(?:x(?:it|describe|context)|skip|pending)\b|\bskip: |markTestSkipped/;

function unparsedTest({ file, before = '', after = '' }: Change) {
  const old = new Set(before.split('\n'));
  const added = [...after.split('\n').entries()].filter(([, line]) => !old.has(line));
  const skip = added.find(([, line]) => SKIP.test(line));
  const place = { file, line: ((skip ?? added[0])?.[0] ?? 0) + 1 };
  return skip ? finding('test-skipped', place, skip[1].trim().slice(0, 100)) : finding('unparsed-change', place);
}

/** What can be told of each file without parsing it. */
export function judgeByName(changes: Change[], listing: Listing): Verdict {
  const added = new Set(changes.filter(({ before }) => before === undefined).map(({ file }) => path.basename(file)));
  const untouched = new Set(listing.after);
  for (const { file } of changes) untouched.delete(file);

  const judge = (change: Change): Partial<Verdict> => {
    const { file, before, after, link } = change;
    const refused = (...found: Parameters<typeof finding>) => ({ findings: [finding(...found)] });
    const isGone = after === undefined && !added.has(path.basename(file));
    if (PROTECTED.test(file)) return refused('protected-file', change);
    if (link !== undefined && (languageOf(file) || steersTools(file)))
      return refused('unreadable', change, `it is a link to ${link}`);
    if (isGitignore(file)) return { findings: ignoredSource(change, listing) };
    if (isGone && added.has(path.basename(file).replace(/\.([cm]?)ts(x?)$/, '.$1js$2')))
      return refused('type-escape', change, 'the file is now JavaScript');
    if (isGone && isUnparsedSuite(file)) return refused('test-deleted', change);
    if (isGone && untouched.has(file.replace(/__snapshots__\/(.*)\.snap$/, '$1')))
      return refused('snapshot-deleted', change);
    if (before === undefined || languageOf(file) || settingsKindOf(file)) return {};
    if (isUnparsedTestCode(file) || isTestSettings(file)) return { notices: [unparsedTest(change)] };
    return isTestCode(file) ? { notices: [finding('snapshot-changed', change)] } : {};
  };
  return joined(changes.map(judge));
}
