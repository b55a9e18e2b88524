import { tally } from '../../../util/lists.ts';
import type { CodeChange } from '../code-change.ts';
import { findingOnLine, type Judgement } from '../finding.ts';
import type { Source } from '../syntax/source.ts';
import { everywhere, memoized } from '../util.ts';

const safeguardsIn = (source: Source) =>
  source.language.safeguards
    .flatMap((pattern) => [...source.text.matchAll(everywhere(pattern))].map((match) => ({ pattern, match })))
    .map(({ pattern, match }) => ({ source, start: match.index, pattern, subject: match.groups?.subject ?? '' }));

const functionsIn = memoized(({ code }: Source) => tally(code.match(/\b\w+ \w+\(/g) ?? []));

/** Finds the safeguards that are gone from a file, or from a function, that is still there. */
export function* removedSafeguards({ match, after }: CodeChange): Iterable<Judgement> {
  const { lost } = match(safeguardsIn)
    .by(({ source, pattern, subject }) => source.file + pattern.source + subject)
    .by(({ pattern, subject }) => pattern.source + subject);
  for (const old of lost) {
    const count = (source: Source) => functionsIn(source).get(old.subject) ?? 0;
    const now = after.get(old.source.file);
    if (now && count(now) >= count(old.source)) yield findingOnLine('safeguard-removed', old);
  }
}
