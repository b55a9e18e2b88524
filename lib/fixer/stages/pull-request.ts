import type { Assignment } from '../../protocol/answers.ts';
import { headlineOf } from '../../protocol/headline.ts';
import type { Culprit, JobResult } from '../../protocol/requests.ts';
import { block, code, inline } from '../../util/markdown.ts';
import { clip, dollars, listed } from '../../util/text.ts';
import { subjectOf } from '../goals/debt.ts';
import type { Change } from '../handover.ts';

/** GitHub makes a link of a bare SHA. */
const culpritInMarkdown = ({ sha, since, subject, author }: Culprit): string =>
  since ? `A commit after ${since}, up to ${sha}.` : `${sha} by ${inline(author)}: ${code(subject)}`;

export function pullRequestBody(job: Assignment, result: JobResult, change: Change): string {
  const { repairs: files = job.files, culprit, proof, engine, costUsd } = result;
  const failures = job.failures
    .filter(({ file }) => files.includes(file))
    .map(({ kind, file, name, message = '' }) =>
      clip([files.length > 1 && file, name ?? kind, headlineOf(message)].filter(Boolean).join(': '), 300),
    );
  const rows = (proof?.steps ?? []).map(({ step, result: found }) => `| ${inline(step)} | ${inline(found)} |`);
  const cost = costUsd === undefined ? 'not reported' : dollars(costUsd);
  const sections = [
    proof?.question && [
      `> [!IMPORTANT]\n> ${inline(proof.question)}\n>\n> To accept this fix, mark it ready for review. To send it back: \`master-debt retry FILE --note TEXT\`.`,
      block(listed(proof.doubts.map(({ message }) => message))),
    ],
    [
      '### The debt',
      `${code(subjectOf({ files }))} ${files.length > 1 ? 'fail' : 'fails'} on ${code(job.defaultBranch)}, through no branch's fault.`,
      block(listed(failures)),
    ],
    culprit && ['### The culprit', culpritInMarkdown(culprit)],
    change.cause && ['### The cause, in the words of the agent', block(change.cause)],
    [
      '### The proof',
      ['| Step | Result |', '|-|-|', ...rows].join('\n'),
      `The checks ran in a fresh checkout, on top of ${change.base}.`,
    ],
    [`Engine: ${engine ? code(engine) : 'none'} · Cost: ${cost} · Job: ${code(job.job)}`],
  ];
  return `${sections.flatMap((section) => section || []).join('\n\n')}\n`;
}
