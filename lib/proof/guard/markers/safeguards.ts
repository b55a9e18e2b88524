import { tally } from '../../../util/lists.ts';
import { Matching, remembered } from '../bag.ts';
import type { CodeFile } from '../code-file.ts';
import { type Finding, finding } from '../finding.ts';
import { everywhere } from '../patterns.ts';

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
