import { baselineOf } from '../../proof/baseline.ts';
import { startStep } from '../../proof/ports.ts';
import { type Debt, type Reproduction, reproduce } from '../../proof/reproduce.ts';
import { RunLog } from '../../proof/run-log.ts';
import { tryDebt } from '../../proof/trials/checks.ts';
import type { Assignment } from '../../protocol/answers.ts';
import { checkOfPath, isCheckPath } from '../../protocol/failure.ts';
import { plural, shortSha } from '../../util/text.ts';
import { suspectsOf } from '../dropped.ts';
import type { Handover } from '../handover.ts';
import { debtsOf, followsUp, type Round, scopeOf } from '../job.ts';
import { runRound } from '../round.ts';
import { startFrom } from '../workspace/start.ts';

export function subjectOf({ files }: Pick<Assignment, 'files'>): string {
  const [file = '', ...more] = files;
  const first = isCheckPath(file) ? `the check ${checkOfPath(file)}` : file;
  return more.length ? `${first} and ${plural(more.length, 'more file')}` : first;
}

export const titleOf = (files: string[]): string => `Fix master-branch debt in ${subjectOf({ files })}`;

/** How a first round ends where no file fails steadily. */
function withoutDebt({ flaky: [flaky], skipped: [skipped] }: Reproduction, at: string): Handover['result'] {
  if (flaky?.rate) {
    const { failed, runs } = flaky.rate;
    const detail = `It comes and goes: it failed ${failed} of ${runs} runs on ${at}. \`master-debt start\` has it fixed.`;
    return { outcome: 'flaky', detail };
  }
  if (skipped) return { outcome: 'handback', detail: `"${skipped}" is skipped on ${at}, so no fix can be proved.` };
  return { outcome: 'nothing-to-fix', detail: `It does not fail on ${at}.` };
}

/** The first of the fixes that wait to land which repairs any of `debts`. */
async function findCover(round: Round, debts: Debt[]): Promise<Handover['result'] | undefined> {
  const { job, start, workspace } = round;
  const branches = job.waitingFixes.filter((branch) => branch !== job.branch);
  if (!branches.length) return undefined;
  const heads = await round.headsOf(branches);
  const inTime = startStep(workspace);
  const baseline = { commit: start.base, debts, needsAll: false, others: [], unchecked: [] };
  for (const [index, branch] of branches.entries()) {
    if (!inTime()) break;
    const { commit, conflicts } = await startFrom(workspace.repository, start.base, heads[index], 'A waiting fix');
    if (commit === start.base || conflicts.length || (await workspace.checkOut(commit))) continue;
    const { refusals, repaired } = await tryDebt(new RunLog(workspace, commit), baseline);
    if (!refusals.length)
      return { outcome: 'covered', coveredBy: branch, repairs: repaired, detail: `The fix on ${branch} repairs it.` };
  }
  return undefined;
}

/** The goal of a job on debt: files that fail on the default branch pass, on a branch of the fixer's own. */
export async function fixDebt(round: Round): Promise<Handover> {
  const { job, start, workspace } = round;
  if (!start.head && job.drop) return { result: { outcome: 'handback', detail: `The branch ${job.branch} is gone.` } };
  const at = `${job.defaultBranch} at ${shortSha(start.base)}`;
  workspace.say(`Reproducing the failure on ${at}`);
  const log = new RunLog(workspace, start.base);
  const reproduced = await reproduce(log, debtsOf(job), job.requested);
  const { debts } = reproduced;

  // A later round goes on even if the debt does not show here: its job is to mend what dropped the fix.
  const isLater = followsUp(job, start);
  const ending = isLater ? undefined : debts.length ? await findCover(round, debts) : withoutDebt(reproduced, at);
  if (ending) return { result: ending };

  await round.checkAccess();
  const suspects = isLater
    ? [...job.files.filter((file) => !isCheckPath(file)).slice(0, 1), ...(await suspectsOf(round))]
    : [];
  const baseline = await baselineOf(log, debts, { needsAll: isLater, suspects });
  return runRound(round, { workspace, baseline, scope: scopeOf(job, start, workspace) });
}
