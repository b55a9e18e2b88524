import type { RoundOutcome } from '../protocol/requests.ts';
import type { Bill } from './agent.ts';
import { debtNames, type Yardstick } from './baseline.ts';
import { listed } from './brief.ts';
import { redOnBase, widen } from './follow-up.ts';
import type { Handover } from './handover.ts';
import { type Repair, repair } from './repair.ts';
import { labelOf } from './targets.ts';
import { leftovers, realTests, summaryOf } from './verify.ts';
import { type Judgement, judge, measure, repeatsOf } from './verify-change.ts';
import type { Bench } from './workspace/workspace.ts';

/** Judges what the round starts from, and leaves it on the bench. */
async function judgeStart(bench: Bench, yardsticks: Yardstick[]): Promise<Judgement> {
  const { job, repository, start } = bench.context;
  const { commit } = start;
  const tree = await repository.git(['rev-parse', `${commit}^{tree}`]);
  if (commit === start.base) {
    const problems = yardsticks.flatMap(({ onBase, showsDebt }) =>
      onBase && showsDebt ? leftovers(onBase, debtNames(job)) : [],
    );
    return { tree, commit, problems, runs: yardsticks.flatMap(({ onBase }) => onBase ?? []), harmless: true };
  }
  // A first round finds a branch where an earlier job pushed and died. What is on it is unproven.
  if (job.round === 1 && !start.conflicts.length) return judge(bench, yardsticks, tree);
  await bench.checkOut(commit);
  if (start.conflicts.length) return { tree, commit, problems: [], runs: [], harmless: true };
  // The branch may hold a person's changes to the tests, so from here on it says which tests there are.
  for (const yardstick of yardsticks) yardstick.roster = undefined;
  const measured = await measure(bench, yardsticks);
  for (const [index, yardstick] of yardsticks.entries()) {
    const run = measured.runs[index];
    yardstick.roster = run && realTests(run).length ? run : yardstick.onBase;
  }
  return { tree, commit, ...measured };
}

async function deliver(
  bench: Bench,
  yardsticks: Yardstick[],
  outcome: RoundOutcome,
  fix: Judgement,
  { cause, failure }: Repair = {},
): Promise<Handover> {
  const { repository, start } = bench.context;
  const runs = yardsticks.flatMap((yardstick, index) => {
    const { target, onBase } = yardstick;
    const after = fix.runs[index];
    if (!onBase || !after) return [];
    const times = repeatsOf(bench.context, yardstick, after);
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
async function withoutRepair(bench: Bench, yardsticks: Yardstick[], from: Judgement): Promise<Handover | undefined> {
  const { job, start } = bench.context;
  if (job.round === 1) return deliver(bench, yardsticks, 'fixed', from);
  if (job.drop?.conflictWith) {
    if (start.commit !== start.head) return deliver(bench, yardsticks, 'merged', from);
    return { result: { outcome: 'unchanged', detail: `The branch already holds the head of ${job.defaultBranch}.` } };
  }
  const [red] = await redOnBase(bench, yardsticks);
  if (red)
    return { result: { outcome: 'unchanged', detail: `${red} fails on ${job.defaultBranch} without this fix too.` } };
  // One more run of CI costs no money. Where that was tried, the drop may tell what the checks here cannot.
  const worthAnAgent = (job.drop?.log || job.drop?.failure) && job.rounds.at(-1)?.outcome === 'flaky';
  return worthAnAgent ? undefined : { result: { outcome: 'flaky', detail: FLAKY } };
}

/** Plays one round, once the debt has been reproduced on the bench. */
export async function playRound(bench: Bench, debt: Yardstick[], bill: Bill): Promise<Handover> {
  const { job, start } = bench.context;
  const yardsticks = job.round > 1 ? await widen(bench, debt) : debt;
  const from = await judgeStart(bench, yardsticks);
  const passes = !from.problems.length && !start.conflicts.length;
  const ending = passes && (await withoutRepair(bench, yardsticks, from));
  if (ending) return ending;

  const repaired = await repair(bench, yardsticks, bill, from);
  const { fix, gaveUp, failure, cause } = repaired;
  if (fix)
    return deliver(bench, yardsticks, job.round > 1 && start.conflicts.length ? 'merged' : 'fixed', fix, repaired);
  if (gaveUp) return { result: { ...gaveUp, failure } };
  if (passes) return { result: { outcome: 'flaky', failure, detail: `${FLAKY} The agent found nothing to change.` } };
  const conflicts = start.conflicts.map((file) => `Conflict: ${file}`);
  const detail = listed([`The agent changed nothing. ${cause ?? ''}`.trim(), ...conflicts, ...from.problems]);
  return { result: { outcome: job.round > 1 ? 'unchanged' : 'handback', failure, detail } };
}
