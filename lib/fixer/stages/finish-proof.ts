import { type CulpritDetails, culpritOf, describeCulprit, undoes } from '../../proof/culprit.ts';
import { newSinceGreen, type Scope } from '../../proof/inspect.ts';
import type { Evidence } from '../../proof/review.ts';
import { type Concern, proofOf } from '../../proof/verdict.ts';
import type { Assignment } from '../../protocol/answers.ts';
import type { JobResult } from '../../protocol/requests.ts';
import { InputError } from '../../util/errors.ts';
import { redactor } from '../../util/secrets.ts';
import { clip, firstLine } from '../../util/text.ts';
import { chooseEngine } from '../engines/index.ts';
import { addCost, isPullRequest } from '../job.ts';
import { hasReviewer, notReviewed, REVIEW_USD, type Reviewed, reservedForReview, review } from '../reviewer.ts';
import { type Host, repositoryOf } from './host.ts';

/** A change that the guard has read again, in the stage where none of the repository's code has run. */
export interface Inspected {
  scope: Scope;
  commit: string;
  doubts: Concern[];
  /** The verdict in the commit, where this very change has been pushed before. */
  earlierVerdict?: string;
}

/** To undo the culprit is a sound repair. But on a person's branch that is their work, which must not vanish unseen. */
const WORK_UNDONE = { rule: 'work-undone', message: "It takes back a whole commit of the branch's author." };

/** Only the culprit's SHA is taken from the work stage. What it says is read from git. */
async function readCulprit({ repository, base }: Scope, { culprit }: JobResult): Promise<CulpritDetails | undefined> {
  if (!culprit) return undefined;
  const isInHistory =
    (await repository.contains(base, culprit.sha)) &&
    (await repository.contains(culprit.sha, culprit.since ?? `${culprit.sha}^`));
  return isInHistory ? describeCulprit(repository, culprit.sha, culprit.since) : undefined;
}

/** A review is paid for once. */
function asReviewedBefore(verdict: string, { doubts }: Evidence): Reviewed {
  const standing = doubts.length ? doubts : [{ rule: 'review', message: 'The reviewer had a doubt: see the commit.' }];
  return notReviewed(`${verdict}, when it was first pushed`, { doubts: verdict === 'proved' ? [] : standing });
}

async function reviewOf(host: Host, job: Assignment, result: JobResult, inspected: Inspected, evidence: Evidence) {
  const { settings } = inspected.scope;
  const { reviewEngine, budgetUsd } = job;
  const hasAutofix = Object.values(settings.checks).some(({ autofix }) => autofix);
  if (result.engine === 'autofix' && hasAutofix) return notReviewed('not needed for an autofix', evidence);
  if (!hasReviewer(job, settings)) return notReviewed('not run: no reviewEngine is set', evidence);
  if (inspected.earlierVerdict) return asReviewedBefore(inspected.earlierVerdict, evidence);
  const leftUsd = result.costUsd === undefined ? reservedForReview(job, settings) : budgetUsd - result.costUsd;
  if (leftUsd < REVIEW_USD) return notReviewed('not run: too little of the budget is left', evidence);
  try {
    const engine = chooseEngine(reviewEngine ? { engine: reviewEngine } : job, settings, host.env);
    host.say(`Having ${engine.name} review it`);
    return await review(engine, evidence, host);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return notReviewed(`not run: ${error.message}`, evidence);
  }
}

/** Finishes the proof that the work stage began: adds the guard's own doubts, and the review. */
export async function finishProof(
  host: Host,
  job: Assignment,
  result: JobResult,
  inspected: Inspected,
): Promise<JobResult> {
  const { scope, commit } = inspected;
  const { base } = scope;
  const repository = await repositoryOf(host);
  const safe = redactor(host.env).message;
  const culprit = await readCulprit(scope, result);
  const isUndo = culprit && (await undoes(repository, culprit, base, commit));
  const ofGuard = isUndo ? [] : await newSinceGreen(scope, commit, inspected.doubts, culprit?.green);
  const claimed = result.proof?.doubts ?? [];
  const isNew = ({ message }: Concern) =>
    !claimed.some((doubt) => doubt.message === clip(firstLine(safe(message)), 500));
  const evidence: Evidence = {
    failures: job.failures.filter(({ file }) => result.repairs?.includes(file) ?? true),
    culprit,
    patch: await repository.diff(isPullRequest(job) ? scope.start : base, commit),
    doubts: [...claimed, ...ofGuard.filter(isNew)],
  };
  const reviewed = await reviewOf(host, job, result, inspected, evidence);
  if (isUndo && job.landsUnseen) reviewed.doubts = [...reviewed.doubts, WORK_UNDONE];
  const steps = [...(result.proof?.steps.slice(0, 29) ?? []), ...reviewed.steps];
  return {
    ...result,
    culprit: culprit && culpritOf(culprit),
    proof: proofOf({ ...reviewed, steps }, culprit, safe),
    costUsd: addCost(result.costUsd, reviewed.costUsd),
  };
}
