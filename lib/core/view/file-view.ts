import type { FileView, TriageAnswer } from '../../protocol/answers.ts';
import type { Failure } from '../../protocol/failure.ts';
import { iso } from '../../util/text.ts';
import { type Debt, fileKey } from '../debt/debt.ts';
import { mostSeen, redChecksOf, seenOf } from '../debt/scope.ts';
import { statusOf } from '../debt/status.ts';
import type { Moment } from '../decision.ts';
import type { StoredFailure } from '../evidence/failure-set.ts';
import { actionsOpen } from '../task/actions.ts';
import { jobOf, type Task } from '../task/task.ts';
import { fileReason, type Surroundings } from './reason.ts';

export const asFailure = (file: string, { kind, name, message, line }: StoredFailure): Failure => ({
  kind,
  file,
  name,
  message,
  line,
});

/** Each failure repeats the path. This keeps one file with a very long path from outgrowing an answer. */
const PATH_CHARACTERS = 500_000;

/** The file's failures over all its checks. One that several checks list is one failure. */
function failuresOf(debt: Debt): Pick<FileView, 'failures' | 'failureCount'> {
  const failures: Failure[] = [];
  const listed = new Set<string>();
  const sets = new Set<string>();
  let failureCount = 0;
  for (const red of redChecksOf(debt)) {
    if (sets.has(red.fingerprint)) continue;
    sets.add(red.fingerprint);
    const fresh = red.failures.filter(({ hash }) => !listed.has(hash));
    failureCount += red.count - (red.failures.length - fresh.length);
    for (const failure of fresh) {
      listed.add(failure.hash);
      failures.push(asFailure(debt.path, failure));
    }
  }
  return { failures: failures.slice(0, PATH_CHARACTERS / debt.path.length), failureCount };
}

function pastFailuresOf({ path, checks }: Debt): Failure[] {
  const past = new Map(checks.flatMap(({ ended }) => ended?.failures ?? []).map((failure) => [failure.hash, failure]));
  return [...past.values()].slice(0, 5).map((failure) => asFailure(path, failure));
}

type Glance = NonNullable<TriageAnswer['files']>[number];

/** What can be said of a file from its own row. */
export function glanceOf(debt: Debt, moment: Moment): Glance {
  const opened = redChecksOf(debt).map((red) => red.openedAt);
  return {
    file: debt.path,
    status: debt.status ?? 'resolved',
    seen: mostSeen(debt),
    firstSeen: iso(opened.length > 0 ? Math.min(...opened) : (debt.history[0]?.at ?? debt.since)),
    pullRequest: statusOf(debt, moment).claim?.pullRequest,
  };
}

/** What a file and its task both show. */
export const progressOf = (task: Task | undefined) => ({
  branch: task && (task.change ? !task.change.retired : jobOf(task)) ? task.branch : undefined,
  runUrl: jobOf(task)?.url,
  rounds: task?.rounds ?? [],
  culprit: task?.culprit,
  proof: task?.change?.proof,
  merged: task?.state.kind === 'merged' || undefined,
});

export function fileViewOf(debt: Debt, around: Surroundings): FileView {
  const reds = redChecksOf(debt);
  const { file, status, seen, firstSeen, pullRequest } = glanceOf(debt, around);
  const { claim } = statusOf(debt, around);
  const planned = status === 'queued' ? around.waiting.byFile.get(fileKey(debt.path))?.task : undefined;
  const task = claim ? around.tasks.get(claim.task) : planned;
  return {
    file,
    status,
    seen,
    firstSeen,
    pullRequest,
    ...failuresOf(debt),
    pastFailures: reds.length === 0 ? pastFailuresOf(debt) : undefined,
    checks: reds.map((red) => ({
      check: red.check,
      seen: seenOf(debt, red),
      runs: red.votes.map((vote) => vote.run),
      reportedAt: iso(red.reportedAt),
    })),
    reason: fileReason(debt, { status, claim, task }, around),
    actions: actionsOpen(debt, task, around),
    owner: reds.find((red) => red.owner)?.owner,
    owners: debt.owners,
    since: iso(debt.since),
    task: task?.id,
    claim: claim?.task,
    ...progressOf(task),
    spentUsd: debt.spentUsd,
    history: debt.history.map(({ at, what, by }) => ({ at: iso(at), what, by })),
  };
}
