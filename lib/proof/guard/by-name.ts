import path from 'node:path';
import { type Change, finding, type Judgement, type Listing, unsure } from './finding.ts';
import { languageOf } from './languages/index.ts';
import { linesOnlyIn } from './matching.ts';
import { isGitignore, isTestCode, isTestSettings, isUnparsedSuite, isUnparsedTestCode, steersTools } from './paths.ts';
import { ignoredSource } from './settings/compare.ts';
import { isSettings, PROTECTED } from './settings/files.ts';

/** How C#, Ruby, Kotlin, C++ and their like skip a test. Without a parser it may be a comment, so it is never refused. */
const SKIP =
  /\[(?:Ignore|Explicit)\b|\bSkip ?=|@(?:Ignore|Disabled)\b|\bDISABLED_|\b(?:GTEST_|XCT)?(?:SKIP|Skip)\w*\(|\bAssert\.(?:Ignore|Inconclusive)\b|^(?:x(?:it|describe|context)|skip|pending)\b|\bskip: |markTestSkipped/;

function unparsedTest({ file, before, after }: Change): Judgement {
  const added = linesOnlyIn(after, before);
  const skip = added.find(({ text }) => SKIP.test(text));
  const place = { file, line: (skip ?? added[0])?.line };
  return skip ? unsure(finding('test-skipped', place, skip.text.slice(0, 100))) : finding('unparsed-change', place);
}

/** What can be told of each file without parsing it. */
export function judgeByName(changes: Change[], listing: Listing): Judgement[] {
  const added = new Set(changes.filter(({ before }) => before === undefined).map(({ file }) => path.basename(file)));
  const untouched = new Set(listing.after);
  for (const { file } of changes) untouched.delete(file);

  return changes.flatMap((change) => {
    const { file, before, after, link } = change;
    const isGone = after === undefined && !added.has(path.basename(file));
    if (PROTECTED.test(file)) return finding('protected-file', change);
    if (link !== undefined && (languageOf(file) || steersTools(file)))
      return finding('unreadable', change, `it is a link to ${link}`);
    if (isGitignore(file)) return ignoredSource(change, listing);
    if (isGone && added.has(path.basename(file).replace(/\.([cm]?)ts(x?)$/, '.$1js$2')))
      return finding('type-escape', change, 'the file is now JavaScript');
    if (isGone && isUnparsedSuite(file)) return finding('test-deleted', change);
    if (isGone && untouched.has(file.replace(/__snapshots__\/(.*)\.snap$/, '$1')))
      return finding('snapshot-deleted', change);
    if (before === undefined || languageOf(file) || isSettings(file)) return [];
    if (isUnparsedTestCode(file) || isTestSettings(file)) return unparsedTest(change);
    return isTestCode(file) ? finding('snapshot-changed', change) : [];
  });
}
