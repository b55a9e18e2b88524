import { mayCatchUp } from '../core/task/stop-rules.ts';
import { realTests } from '../proof/checks/check-run.ts';
import { keyOf } from '../proof/checks/targets.ts';
import { culpritOf } from '../proof/culprit.ts';
import { type Candidate, type Case, checkChange, investigate, measure, tryChange, unchanged } from '../proof/prove.ts';
import { RunLog } from '../proof/run-log.ts';
import { proofOf } from '../proof/verdict.ts';
import type { RoundOutcome } from '../protocol/requests.ts';
import { redactor } from '../util/secrets.ts';
import { listed } from '../util/text.ts';
import { redOnBase } from './dropped.ts';
import type { Handover } from './handover.ts';
import { followsUp, isUnreported, type Round } from './job.ts';
import { messagesOf, type Repair, repair } from './repair.ts';
import { unpushedFix } from './unpushed.ts';

const FLAKY = 'The checks pass on the branch with the default branch merged in.';

/** A person's commits may add or remove tests, so the tests that must still run are those of `commit`, not the base's. */
async function withRostersOf(given: Case, commit: string): Promise<Case> {
  const { workspace, baseline } = given;
  if (commit === baseline.commit || (await workspace.checkOut(commit))) return given;
  const log = new RunLog(workspace, commit);
  const rosters = new Map();
  for (const { target } of [...baseline.debts, ...baseline.others]) {
    const run = (await log.canRun(target)) && (await log.run(target));
    if (run && realTests(run).length) rosters.set(keyOf(target), run);
  }
  return { ...given, baseline: { ...baseline, rosters } };
}

/** Judges what the round starts from. */
async function judgeStart({ job, start, workspace }: Round, given: Case): Promise<Candidate> {
  if (start.commit === given.baseline.commit) return unchanged(given.baseline);
  if (start.conflicts.length) return { ...unchanged(given.baseline), commit: start.commit, refusals: [] };
  if (!isUnreported(job, start)) return measure(given, start.commit);
  return checkChange(given, await workspace.repository.treeOf(start.commit));
}

/** Finishes the proof of a change that an earlier job paid for. */
async function adopt({ job }: Round, given: Case, checked: Candidate, cause?: string): Promise<Repair> {
  const investigated = await investigate(given, job.lastGreen);
  return { fix: await tryChange(investigated, checked), culprit: investigated.culprit, cause };
}

async function adoptUnpushed(round: Round, given: Case): Promise<Repair | undefined> {
  const { job, start, workspace } = round;
  const { repository } = workspace;
  const kept = job.note ? undefined : await unpushedFix(repository, job).read();
  if (!kept) return undefined;
  const tree = await repository.treeWithPatch(start.commit, Buffer.from(kept.patch, 'base64')).catch(() => undefined);
  const checked = tree === undefined ? undefined : await checkChange(given, tree);
  return checked && !checked.refusals.length ? adopt(round, given, checked, kept.cause) : undefined;
}

/** Without a `fix`, only the merge is handed over. */
async function deliver({ start, workspace }: Round, outcome: RoundOutcome, repaired: Repair = {}): Promise<Handover> {
  const { fix, cause, failure } = repaired;
  const culprit = repaired.culprit && culpritOf(repaired.culprit);
  const patch = fix ? (await workspace.repository.patch(start.commit, fix.commit)).toString('base64') : '';
  const proof = fix && proofOf(fix, culprit, redactor(workspace.env).message);
  const repairs = fix?.repaired.length ? fix.repaired : undefined;
  return {
    result: { outcome, failure, detail: cause, repairs, culprit, proof },
    change: { base: start.base, head: start.head, patch, cause },
  };
}

/** How a later round ends where the branch passes as it is. Undefined if the agent should look at it all the same. */
async function withoutRepair(round: Round, { baseline }: Case): Promise<Handover | undefined> {
  const { job, start } = round;
  if (job.drop?.conflictWith) {
    if (start.commit !== start.head) return deliver(round, 'merged');
    return { result: { outcome: 'unchanged', detail: `The branch already holds the head of ${job.defaultBranch}.` } };
  }
  const [red] = await redOnBase(round, baseline);
  if (red)
    return { result: { outcome: 'unchanged', detail: `${red} fails on ${job.defaultBranch} without this fix too.` } };
  // Running CI again would test the old merge commit, which lacks what the default branch has repaired since.
  if (start.commit !== start.head && mayCatchUp(job.rounds)) return deliver(round, 'merged');
  // Running CI again is free, so it comes first. If the last round did that, the agent works from the drop's log.
  const worthAnAgent = (job.drop?.log || job.drop?.failure) && job.rounds.at(-1)?.outcome === 'flaky';
  return worthAnAgent ? undefined : { result: { outcome: 'flaky', detail: FLAKY } };
}

/** Runs one round of any goal: from what the branch holds, to a change that passes `found`. */
export async function runRound(round: Round, found: Case): Promise<Handover> {
  const { job, start } = round;
  const isLater = followsUp(job, start);
  const given = found.scope.isShared && !start.conflicts.length ? await withRostersOf(found, start.commit) : found;
  const from = await judgeStart(round, given);
  const passes = !from.refusals.length && !start.conflicts.length;
  if (passes && isUnreported(job, start)) return deliver(round, 'fixed', await adopt(round, given, from));
  const ending = passes && !job.note && (await withoutRepair(round, given));
  if (ending) return ending;

  const repaired = (await adoptUnpushed(round, given)) ?? (await repair(round, given, from));
  const { fix, gaveUp, failure, cause } = repaired;
  if (fix) return deliver(round, isLater && start.conflicts.length ? 'merged' : 'fixed', repaired);
  const learned = { failure, culprit: repaired.culprit && culpritOf(repaired.culprit) };
  if (gaveUp) return { result: { ...gaveUp, ...learned } };
  if (passes && !job.note)
    return { result: { outcome: 'flaky', ...learned, detail: `${FLAKY} The agent found nothing to change.` } };
  const conflicts = start.conflicts.map((file) => `Conflict: ${file}`);
  const detail = listed([
    `The agent changed nothing. ${cause ?? ''}`.trim(),
    ...conflicts,
    ...messagesOf(from.refusals),
  ]);
  return { result: { outcome: isLater ? 'unchanged' : 'handback', ...learned, detail } };
}
