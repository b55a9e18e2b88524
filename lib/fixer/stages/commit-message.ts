import { culpritInWords } from '../../proof/culprit.ts';
import type { Assignment } from '../../protocol/answers.ts';
import { jobTrailer, verdictTrailer } from '../../protocol/fix-branch.ts';
import type { JobResult } from '../../protocol/requests.ts';
import { oneLine } from '../../util/markdown.ts';

/** Other people's text is put on one line, after a lead of ours, so that it cannot pass for a trailer or a command. */
const line = (lead: string, text: string): string => lead + oneLine(text);

export const mergeSubject = (job: Assignment): string => `Merge ${job.defaultBranch} into ${job.branch}`;

export const mergeMessage = (job: Assignment): string => `${line('', mergeSubject(job))}\n\n${jobTrailer(job.job)}\n`;

/** Off GitHub, this is all that a reviewer sees. */
export function commitMessage(job: Assignment, subject: string, { culprit, proof }: JobResult, cause?: string): string {
  const { steps = [], doubts = [], question } = proof ?? {};
  const paragraphs = [
    [line('', subject)],
    question ? [line('Needs a decision: ', question), ...doubts.map(({ message }) => line('- ', message))] : [],
    [
      ...(cause ? [line('Cause, in the words of the agent: ', cause)] : []),
      ...(culprit ? [line('Culprit: ', culpritInWords(culprit))] : []),
    ],
    steps.length ? ['Proof:', ...steps.map(({ step, result }) => line('- ', `${step}: ${result}`))] : [],
    [verdictTrailer(doubts.length ? 'doubted' : 'proved'), jobTrailer(job.job)],
  ];
  return `${paragraphs.flatMap((lines) => (lines.length ? lines.join('\n') : [])).join('\n\n')}\n`;
}
