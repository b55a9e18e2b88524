import type { RoundOutcome } from '../protocol/requests.ts';
import type { Bill } from './agent.ts';
import { type Baseline, debtNames } from './baseline.ts';
import { listed } from './brief.ts';
import { redOnBase, widen } from './follow-up.ts';
import type { Handover } from './handover.ts';
import { type Repair, repair } from './repair.ts';
import { labelOf } from './targets.ts';
import { leftovers, realTests, summaryOf } from './verify.ts';
import { measure, repeatsOf, type Verification, verifyChange } from './verify-change.ts';
import type { Workspace } from './workspace/workspace.ts';

/** Judges what the round starts from, and leaves it on the workspace. */
async function verifyStart(workspace: Workspace, baselines: Baseline[]): Promise<Verification> {
  const { job, repository, start } = workspace.context;
  const { commit } = start;
  const tree = await repository.git(['rev-parse', `${commit}^{tree}`]);
  if (commit === start.base) {
    const problems = baselines.flatMap(({ onBase, showsDebt }) =>
      onBase && showsDebt ? leftovers(onBase, debtNames(job)) : [],
    );
    return { tree, commit, problems, runs: baselines.flatMap(({ onBase }) => onBase ?? []), harmless: true };
  }
  // A first round finds a branch where an earlier job pushed and died. What is on it is unproven.
  if (job.round === 1 && !start.conflicts.length) return verifyChange(workspace, baselines, tree);
  await workspace.checkOut(commit);
  if (start.conflicts.length) return { tree, commit, problems: [], runs: [], harmless: true };
  // The branch may hold a person's changes to the tests, so from here on it says which tests there are.
  for (const baseline of baselines) baseline.roster = undefined;
  const measured = await measure(workspace, baselines);
  for (const [index, baseline] of baselines.entries()) {
    const run = measured.runs[index];
    baseline.roster = run && realTests(run).length ? run : baseline.onBase;
  }
  return { tree, commit, ...measured };
}

async function deliver(
  workspace: Workspace,
  baselines: Baseline[],
  outcome: RoundOutcome,
  fix: Verification,
  { cause, failure }: Repair = {},
): Promise<Handover> {
  const { repository, start } = workspace.context;
  const runs = baselines.flatMap((baseline, index) => {
    const { target, onBase } = baseline;
    const after = fix.runs[index];
    if (!onBase || !after) return [];
    const times = repeatsOf(workspace.context, baseline, after);
    const streak = times > 1 ? `, ${times} times in a row` : '';
    return [{ check: labelOf(target), before: summaryOf(onBase), after: summaryOf(after) + streak }];
  });
  const patch = (await repository.patch(start.commit, fix.tree)).toString('base64');
  return {
    result: { outcome, failure, detail: cause },
    change: { base: start.base, head: start.head, patch, cause, runs },
  };
}

const FLAKY = 'The checks pass on the branch with the default branch merged in.';

/** How a round ends where the branch passes as it is. Nothing, where the agent should look at it all the same. */
async function withoutRepair(
  workspace: Workspace,
  baselines: Baseline[],
  from: Verification,
): Promise<Handover | undefined> {
  const { job, start } = workspace.context;
  if (job.round === 1) return deliver(workspace, baselines, 'fixed', from);
  if (job.drop?.conflictWith) {
    if (start.commit !== start.head) return deliver(workspace, baselines, 'merged', from);
    return { result: { outcome: 'unchanged', detail: `The branch already holds the head of ${job.defaultBranch}.` } };
  }
  const [red] = await redOnBase(workspace, baselines);
  if (red)
    return { result: { outcome: 'unchanged', detail: `${red} fails on ${job.defaultBranch} without this fix too.` } };
  // One more run of CI costs no money. Where that was tried, the drop may tell what the checks here cannot.
  const worthAnAgent = (job.drop?.log || job.drop?.failure) && job.rounds.at(-1)?.outcome === 'flaky';
  return worthAnAgent ? undefined : { result: { outcome: 'flaky', detail: FLAKY } };
}

/** Plays one round, once the debt has been reproduced on the workspace. */
export async function playRound(workspace: Workspace, debt: Baseline[], bill: Bill): Promise<Handover> {
  const { job, start } = workspace.context;
  const baselines = job.round > 1 ? await widen(workspace, debt) : debt;
  const from = await verifyStart(workspace, baselines);
  const passes = !from.problems.length && !start.conflicts.length;
  const ending = passes && (await withoutRepair(workspace, baselines, from));
  if (ending) return ending;

  const repaired = await repair(workspace, baselines, bill, from);
  const { fix, gaveUp, failure, cause } = repaired;
  if (fix)
    return deliver(workspace, baselines, job.round > 1 && start.conflicts.length ? 'merged' : 'fixed', fix, repaired);
  if (gaveUp) return { result: { ...gaveUp, failure } };
  if (passes) return { result: { outcome: 'flaky', failure, detail: `${FLAKY} The agent found nothing to change.` } };
  const conflicts = start.conflicts.map((file) => `Conflict: ${file}`);
  const detail = listed([`The agent changed nothing. ${cause ?? ''}`.trim(), ...conflicts, ...from.problems]);
  return { result: { outcome: job.round > 1 ? 'unchanged' : 'handback', failure, detail } };
}
