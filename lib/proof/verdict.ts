import type { Culprit, Proof } from '../protocol/requests.ts';
import { clip, firstLine, shortSha } from '../util/text.ts';

/** One reason to refuse a change, or to doubt it. */
export interface Concern {
  rule: string;
  message: string;
  file?: string;
  line?: number;
}

export type Step = Proof['steps'][number];

/** What one or more steps of the proof found. */
export interface Findings {
  refusals: Concern[];
  doubts: Concern[];
  steps: Step[];
}

export type Verdict = 'proved' | 'doubted' | 'refused';

export const verdictOf = ({ refusals, doubts }: Findings): Verdict =>
  refusals.length ? 'refused' : doubts.length ? 'doubted' : 'proved';

export const stepResult = (step: string, result: string, doubts: Concern[] = []): Findings => ({
  refusals: [],
  doubts,
  steps: [{ step, result }],
});

export const combined = (...all: Findings[]): Findings => ({
  refusals: all.flatMap(({ refusals }) => refusals),
  doubts: all.flatMap(({ doubts }) => doubts),
  steps: all.flatMap(({ steps }) => steps),
});

/** The one thing that a person has to decide. The gravest doubt chooses it. */
export function questionOn(doubts: Concern[], culprit?: Culprit): string | undefined {
  const has = (...rules: string[]) => doubts.some(({ rule }) => rules.includes(rule));
  const named = culprit && !culprit.since ? shortSha(culprit.sha) : undefined;
  if (has('test-detected', 'test-literal', 'special-case'))
    return 'This code seems to know about its test. Is it a real repair?';
  if (has('varied-tests')) return 'With other inputs, this does not behave as the green code did. Is that intended?';
  const intended = named ? `Did ${named} mean to change that?` : 'Is the new behaviour intended?';
  if (has('expectation-changed', 'snapshot-changed')) return `This changes what the test expects. ${intended}`;
  if (has('workaround', 'partly-undone')) return `This leaves a change of behaviour in place. ${intended}`;
  if (has('old-tests')) return `This passes only with its change to the tests. ${intended}`;
  if (has('review')) return 'The reviewer doubts that this repairs the cause. Does it?';
  if (has('work-undone')) return 'This passes by taking back one of your commits. Do you want that?';
  if (has('too-few-passes')) return 'Time ran out before luck could be ruled out. Is the flaky test mended?';
  return doubts.length ? 'This may make a check less strict. Is that acceptable?' : undefined;
}

/** The findings as the service takes them. `safe` hides secrets, and comes before any text is cut. */
export function proofOf(findings: Findings, culprit: Culprit | undefined, safe: (text: string) => string): Proof {
  const line = (text: string, length: number) => clip(firstLine(safe(text)), length);
  return {
    steps: findings.steps.slice(0, 30).map(({ step, result }) => ({ step, result: line(result, 300) })),
    doubts: findings.doubts.slice(0, 30).map(({ rule, message }) => ({ rule, message: line(message, 500) })),
    question: questionOn(findings.doubts, culprit),
  };
}
