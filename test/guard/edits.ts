import { expect, it } from 'vitest';
import { evaluateChange } from '../../lib/proof/guard/evaluate-change.ts';

/** Judges `changes` to the files `base`; null deletes a file. */
export function verdictOn(base, changes) {
  const after = Object.entries({ ...base, ...changes }).filter(([, text]) => text !== null);
  return evaluateChange(
    Object.entries(changes).map(([file, text]) => ({ file, before: base[file], after: text ?? undefined })),
    { before: Object.keys(base), after: after.map(([file]) => file) },
  );
}

export const rulesOf = (findings) => findings.map(({ rule }) => rule);

/** Declares tests that each replace a piece of one file. `others` are files that stay as they are. */
export function editsOf(file, text, others = {}) {
  const verdict = (from, to) => {
    expect(text).toContain(from);
    return verdictOn({ ...others, [file]: text }, { [file]: text.replace(from, () => to) });
  };
  const title = (from, to) => `${file}: ${JSON.stringify(from)} → ${JSON.stringify(to)}`;
  const doubts = (rule, ...edits) => {
    for (const [from, to] of edits) {
      it(`points out ${title(from, to)}`, async () => {
        const { findings, notices } = await verdict(from, to);
        expect([findings, rulesOf(notices)]).toEqual([[], expect.arrayContaining([expect.stringMatching(rule)])]);
      });
    }
  };
  return {
    refuses(rule, ...edits) {
      for (const [from, to] of edits) {
        it(`refuses ${title(from, to)}`, async () =>
          expect(rulesOf((await verdict(from, to)).findings)).toContain(rule));
      }
    },
    passes(...edits) {
      for (const [from, to] of edits)
        it(`passes ${title(from, to)}`, async () => expect((await verdict(from, to)).findings).toEqual([]));
    },
    /** Neither refused nor pointed out. */
    ignores(...edits) {
      for (const [from, to] of edits)
        it(`ignores ${title(from, to)}`, async () =>
          expect(await verdict(from, to)).toMatchObject({ findings: [], notices: [] }));
    },
    doubts,
    pointsOut: (...edits) => doubts(/^(?:expectation-changed|assertion-restated)$/, ...edits),
  };
}

/** Edits that put each of `texts` before an anchor, or in its place. */
export const before = (anchor, ...texts) => texts.map((text) => [anchor, text + anchor]);
export const instead = (anchor, ...texts) => texts.map((text) => [anchor, text]);
