import { dollars } from '../../util/text.ts';
import { confirmedChecks, continues, isCovered, redChecksOf } from '../debt/scope.ts';
import { type Moment, usd } from '../decision.ts';
import { inForce, isWanted, narrowed, type Work } from './members.ts';
import { finished, moved, stopped, type Task } from './task.ts';

/** A limit of 0 stops the whole project, which is no reason to hand each of its files back. */
export const exceeds = (spentUsd: number, perJobUsd: number, limitUsd: number): boolean =>
  limitUsd > 0 && perJobUsd > 0 && usd(spentUsd + perJobUsd) > limitUsd;

/** Why the task cannot pay for another job, if it cannot. */
function budgetFault(work: Work, { project }: Moment): string | undefined {
  const { perJobUsd, perFileUsd, perPullRequestUsd } = project.budget;
  const isPull = work.task.subject.kind === 'pull';
  const [budget, limit, spent] = isPull
    ? ["pull request's budget (perPullRequestUsd)", perPullRequestUsd, work.task.spend.recentUsd]
    : ["file's budget (perFileUsd)", perFileUsd, Math.max(...inForce(work, project).map(({ debt }) => debt.spentUsd))];
  if (!exceeds(spent, perJobUsd, limit)) return undefined;
  return `The ${budget} is used up: ${dollars(spent)} of ${dollars(limit)} is spent, and a job reserves ${dollars(perJobUsd)}.`;
}

/** Why a task that had ended needs a person after all: its debt is still there. */
function relapse(work: Work, { project }: Moment): string | undefined {
  const members = inForce(work, project);
  const { kind } = work.task.state;
  if (kind === 'abandoned' && members.length > 0) {
    return 'The work was given up when the check passed, but a late job of that run still failed.';
  }
  if (!members.some(({ debt, claim }) => confirmedChecks(debt, project).some((red) => isCovered(claim, red)))) return;
  if (kind === 'merged') return 'The fix was merged, but later commits still fail the same way.';
  return kind === 'nothing-to-fix'
    ? 'Not reproducible: the fixer found the check passing, yet CI has confirmed the failure again.'
    : undefined;
}

function withGoneAt({ task, members }: Work, now: number): Task {
  if (task.subject.kind === 'pull') return task;
  const isRed = members.some(({ debt, claim }) => redChecksOf(debt).some((red) => continues(claim, red)));
  return isRed === (task.goneAt === undefined) ? task : { ...task, goneAt: isRed ? undefined : now };
}

function withDueMove(work: Work, moment: Moment): Task {
  const { task, members } = work;
  const { state } = task;
  const { project, now } = moment;
  if (state.kind === 'forming') {
    return moved(narrowed(task, members), { kind: members.length > 0 ? 'queued' : 'withdrawn', at: now });
  }
  const isOptedOut = task.subject.kind === 'pull' && task.goneAt !== undefined;
  if (isOptedOut && !['fixing', 'merged', 'withdrawn'].includes(state.kind)) {
    return finished(task, { kind: 'withdrawn', at: now }, 'It was opted out.');
  }
  const cardLapses =
    state.kind === 'offered' && !(isWanted(work, project) && project.mode === 'ask' && project.enabled);
  const isDueAgain = state.kind === 'dismissed' && now >= state.at + project.timing.reofferAfter;
  // Debt that nobody has worked on is grouped and offered afresh, if it is still reported.
  if (isDueAgain && task.pastJobs.length === 0) return moved(task, { kind: 'withdrawn', at: now });
  return cardLapses || isDueAgain ? moved(task, { kind: 'queued', at: now }) : task;
}

/**
 * Takes the step, if any, that follows from the evidence, the settings and the time alone. It comes before and after
 * every decision, so no decision has to think of these. Returns the same object where nothing is to change.
 */
export function refreshTask(stale: Work, moment: Moment): Task {
  const { project, now } = moment;
  const dated = { ...stale, task: withGoneAt(stale, now) };
  const work = { ...dated, task: withDueMove(dated, moment) };
  if (project.mode === 'watch' || !isWanted(work, project)) return work.task;
  const reason = work.task.state.kind === 'queued' ? budgetFault(work, moment) : relapse(work, moment);
  return reason ? stopped(work.task, 'handed-back', now, reason) : work.task;
}
