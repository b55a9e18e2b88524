import type { Round } from '../../protocol/answers.ts';
import type { Project } from '../../protocol/settings.ts';
import { isStopped } from '../debt/claim.ts';
import { blockedText, blockOf } from '../task/blocked.ts';
import { pullOf, type Task } from '../task/task.ts';

/** What the one comment on a person's pull request says. Every text is plain. */
export interface PullSummary {
  /** The same for as long as it is the same comment. Nobody else can know it before that is posted. */
  id: string;
  branch: string;
  text: string;
  /** It holds a fixer's commit that a person has to see before it lands. */
  needsReview: boolean;
  isHandedBack: boolean;
  rounds: Round[];
  spentUsd: number;
}

function textOf(task: Task): string {
  const { state, change } = task;
  const block = blockOf(task);
  if (block) return blockedText(block);
  if ('reason' in state) return state.reason;
  if (state.kind === 'merged') return 'It has been merged.';
  if (state.kind === 'withdrawn') return `It is no longer looked after: ${pullOf(task)?.leftBecause}.`;
  if (state.kind === 'ready') return 'Each time that this pull request is dropped, a fixer goes to it.';
  const cause = change?.drop?.conflictWith ? 'a conflict' : (change?.drop?.failure ?? 'a failed check');
  return `It was dropped by ${cause}, and a fixer goes to it. If you push meanwhile, the fixer starts again from your commit.`;
}

const wroteCode = ({ outcome, engine }: Round): boolean =>
  outcome === 'fixed' || (outcome === 'merged' && engine !== undefined);

export const pullSummaryOf = (task: Task, project: Project): PullSummary => ({
  id: `summary-${task.id}-${task.createdAt}`,
  branch: task.branch,
  text: textOf(task),
  needsReview: !project.landModelCommits && task.state.kind !== 'merged' && task.rounds.some(wroteCode),
  isHandedBack: isStopped(task.state.kind),
  rounds: task.rounds,
  spentUsd: task.spend.costUsd,
});
