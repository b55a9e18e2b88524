import type { Assignment } from '../../protocol/answers.ts';
import type { JobResult } from '../../protocol/requests.ts';
import { block, code, inline } from '../../util/markdown.ts';
import { clip, dollars, firstLine } from '../../util/text.ts';
import { listed } from '../brief.ts';
import type { Change } from '../handover.ts';

const costInWords = (usd?: number): string => {
  if (usd === undefined) return 'not reported';
  return usd > 0 && usd < 0.01 ? 'under $0.01' : dollars(usd);
};

export function pullRequestBody(job: Assignment, result: JobResult, change: Change, notices: string[]): string {
  const failures = job.failures.map(({ kind, name, message = '' }) =>
    clip([name ?? kind, firstLine(message)].filter(Boolean).join(': '), 300),
  );
  const rows = change.runs.map(({ check, before, after }) => `| ${[check, before, after].map(inline).join(' | ')} |`);
  const sections = [
    notices.length > 0 && [
      '> [!IMPORTANT]\n> This fix changes what is expected. Check that the new values are right.',
      block(listed(notices)),
    ],
    [
      '### The debt',
      `${code(job.file)} fails on ${code(job.defaultBranch)}, through no branch's fault.`,
      block(listed(failures)),
    ],
    change.cause && ['### The cause, in the words of the agent', block(change.cause)],
    [
      '### Before and after',
      ['| Check | Before | After |', '|-|-|-|', ...rows].join('\n'),
      `Each ran in a fresh checkout, on top of ${change.base}. The guard found no weakened check.`,
    ],
    [
      `Engine: ${result.engine ? code(result.engine) : 'none'} · Cost: ${costInWords(result.costUsd)} · Job: ${code(job.job)}`,
    ],
  ];
  return `${sections.flatMap((section) => section || []).join('\n\n')}\n`;
}
