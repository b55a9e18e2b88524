import { tally } from '../../../util/lists.ts';
import type { CodeFile } from '../code-file.ts';
import { type Finding, findingOnLine } from '../finding.ts';
import { Matching } from '../matching.ts';
import type { Source } from '../syntax/source.ts';
import { everywhere, memoized } from '../util.ts';

const safeguardsIn = (code: CodeFile) =>
  code.language.safeguards
    .flatMap((pattern) => [...code.source.text.matchAll(everywhere(pattern))].map((match) => ({ pattern, match })))
    .map(({ pattern, match }) => ({ ...code, start: match.index, pattern, subject: match.groups?.subject ?? '' }));

const functionsIn = memoized(({ code }: Source) => tally(code.match(/\b\w+ \w+\(/g) ?? []));

/** Finds the safeguards that are gone from a file, or from a function, that is still there. */
export function removedSafeguards(before: CodeFile[], after: CodeFile[]): Finding[] {
  const sources = new Map(after.map(({ file, source }) => [file, source]));
  const { lost } = new Matching(before.flatMap(safeguardsIn), after.flatMap(safeguardsIn))
    .by(({ file, pattern, subject }) => file + pattern.source + subject)
    .by(({ pattern, subject }) => pattern.source + subject);
  return [...lost].flatMap((old) => {
    const count = (source: Source) => functionsIn(source).get(old.subject) ?? 0;
    const now = sources.get(old.file);
    return now && count(now) >= count(old.source) ? findingOnLine('safeguard-removed', old) : [];
  });
}
