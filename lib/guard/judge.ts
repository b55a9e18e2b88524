import type { Change, Verdict } from './finding.ts';

const RULES: [rule: string, message: string, broken: (change: Change) => boolean][] = [
  [
    'protected-file',
    'A file that runs the checks was edited.',
    ({ file }) => /^\.(github\/workflows\/|master-debt\.json$)/.test(file),
  ],
  [
    'test-skipped',
    'A test was skipped or focused.',
    (change) => growth(change, /\b(it|test|describe)\.(skip|only|todo)\b/g) > 0,
  ],
  ['assertion-removed', 'An assertion was removed.', (change) => growth(change, /\b(expect\(|assert\b)/g) < 0],
  ['suppression', 'A suppression was added.', (change) => growth(change, /@ts-(ignore|nocheck)|eslint-disable/g) > 0],
];

const growth = ({ before, after }: Change, pattern: RegExp) =>
  (after?.match(pattern)?.length ?? 0) - (before?.match(pattern)?.length ?? 0);

export function judge(changes: Change[]): Verdict {
  const findings = changes.flatMap((change) =>
    RULES.filter(([, , broken]) => broken(change)).map(([rule, message]) => ({
      file: change.file,
      line: 1,
      rule,
      message,
    })),
  );
  return { findings, notices: [] };
}
