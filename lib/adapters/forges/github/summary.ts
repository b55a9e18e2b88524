import type { Round } from '../../../protocol/answers.ts';
import { LAND_LABEL } from '../../../protocol/fix-branch.ts';
import type { PullSummary } from '../../../service/ports.ts';
import { block, code, inline, prose } from '../../../util/markdown.ts';
import { shellWord } from '../../../util/shell.ts';
import { dollars } from '../../../util/text.ts';
import { commandsToTake } from '../fix-branch.ts';

const ROUNDS_SHOWN = 30;

const NEEDS_REVIEW = `> [!IMPORTANT]
> A fixer has written a commit on this branch, and that does not land unseen. Auto-merge was turned off when it was pushed, and master-debt does not put it in the merge queue. Review it, then merge as usual.`;

function rowOf({ outcome, failure, headBefore, headAfter, rule, costUsd }: Round, index: number): string {
  const result = rule ? `${outcome}, and stopped by the rule \`${rule}\`` : outcome;
  // GitHub makes a link of a bare SHA.
  const commit = headAfter === headBefore ? '' : (headAfter ?? '');
  const cost = costUsd === undefined ? 'not reported' : dollars(costUsd);
  return `| ${[index + 1, inline(failure), result, commit, cost].join(' | ')} |`;
}

function nextSteps({ branch, rounds }: PullSummary): string[] {
  const { sideBranch } = rounds.at(-1) ?? {};
  const offer = sideBranch && [
    'If you agree with that commit, take it, and delete its branch:',
    block(commandsToTake(sideBranch).join('\n')),
  ];
  const again = code(`master-debt land ${shellWord(branch)}`);
  return [
    ...(offer || []),
    `To have the fixer go on, take the label \`${LAND_LABEL}\` off and put it on again, or run ${again}.`,
  ];
}

export function summaryInMarkdown(summary: PullSummary): string {
  const { text, needsReview, isHandedBack, rounds, spentUsd } = summary;
  const table = [
    '| Round | Dropped by | Outcome | Commit | Cost |',
    '|-:|-|-|-|-:|',
    ...rounds.map(rowOf).slice(-ROUNDS_SHOWN),
  ];
  return [
    isHandedBack ? '### master-debt has handed this back' : '### master-debt',
    prose(text),
    ...(isHandedBack ? nextSteps(summary) : []),
    ...(needsReview ? [NEEDS_REVIEW] : []),
    ...(rounds.length ? [table.join('\n')] : []),
    ...(spentUsd ? [`Spent so far: ${dollars(spentUsd)}.`] : []),
  ].join('\n\n');
}
