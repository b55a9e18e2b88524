import { scriptsOf } from '../../proof/checks/targets.ts';
import type { Assignment } from '../../protocol/answers.ts';
import { FIX_BRANCH_PREFIX } from '../../protocol/fix-branch.ts';
import { MAX_FILES_IN_A_TASK } from '../../protocol/requests.ts';
import { InputError } from '../../util/errors.ts';
import { clip, shortHash } from '../../util/text.ts';
import type { Handover } from '../handover.ts';
import { type Round, scopeOf } from '../job.ts';
import { runRound } from '../round.ts';
import { blockersOf, type OnBranch, runOnBase, runOnBranch } from './branch-failures.ts';
import { subjectOf } from './debt.ts';

export const titleOnPullRequest = (files: string[]): string =>
  `Fix ${files.length ? subjectOf({ files }) : 'what dropped the pull request'}`;

/** Where a doubted commit goes. Each job has its own, so none is ever forced. */
export const sideBranchOf = ({ branch, job }: Assignment): string =>
  `${FIX_BRANCH_PREFIX}for-${branch.slice(0, 200)}-${shortHash(job).slice(0, 6)}`;

const ended = (outcome: 'handback' | 'nothing-to-fix', detail: string): Handover => ({ result: { outcome, detail } });

/** An engine's script runs from the working copy, with the keys. A branch that changes it would choose the command. */
async function changedEngine({ job, start, workspace: { repository, settings } }: Round): Promise<string | undefined> {
  const engines = Object.entries(settings.engines).filter(([name]) => [job.engine, job.fallbackEngine].includes(name));
  const scripts = engines.flatMap(([, { argv }]) => scriptsOf({ cwd: '.', run: argv }));
  return (await repository.changedFiles(start.base, start.commit)).find((file) => scripts.includes(file));
}

/** Repairs the branch's own failures. The result names them, since a CI job's name cannot tell one round's from the next's. */
async function repairOwn(round: Round, { debts, baseline }: OnBranch): Promise<Handover> {
  const { job, start, workspace } = round;
  const scope = { ...scopeOf(job, start, workspace), subjects: debts };
  const known = { ...job, lastGreen: start.base, spared: workspace.spared };
  const { result, change } = await runRound({ ...round, job: known }, { workspace, scope, baseline });
  const failures = debts.flatMap((debt) => debt.failures);
  const names = debts.flatMap(({ file, failures: own }) => [file, ...own.flatMap(({ name }) => name ?? []).sort()]);
  const failure = [...new Set(names)].join(', ').replace(/\s+/g, ' ');
  const shown = failures.slice(0, 10).map((one) => ({ ...one, message: one.message && clip(one.message, 1000) }));
  return {
    result: { ...result, failure: failure || result.failure, repairs: result.repairs?.slice(0, MAX_FILES_IN_A_TASK) },
    change: change && { ...change, failures: shown },
  };
}

/** The goal of a job on a person's branch: with the default branch merged in, it breaks nothing. */
export async function landPullRequest(round: Round): Promise<Handover> {
  const { job, start, workspace } = round;
  if (!start.head) return ended('handback', `The branch ${job.branch} is gone.`);
  if (start.commit === start.base) return ended('nothing-to-fix', `${job.defaultBranch} already has all of it.`);
  const script = await changedEngine(round);
  if (script) return ended('handback', `The branch changes ${script}, which runs the agent.`);
  await round.checkAccess();

  workspace.say(`Running the checks on ${job.defaultBranch}, and on ${job.branch} with that merged in`);
  const onBase = await runOnBase(round);
  // What runs on the default branch and cannot run here is the branch's failure, and not the runner's.
  const onBranch = start.conflicts.length
    ? undefined
    : await runOnBranch(round, onBase).catch((error) =>
        error instanceof InputError ? undefined : Promise.reject(error),
      );
  if (!onBranch) {
    workspace.spared = [];
    return runRound(round, { workspace, scope: scopeOf(job, start, workspace), baseline: onBase.baseline });
  }
  if (onBranch.debts.length) return repairOwn(round, onBranch);

  if (job.drop?.head && !start.head.startsWith(job.drop.head))
    return ended('nothing-to-fix', 'Someone has pushed since the drop, and the checks pass.');
  const files = job.drop?.conflictWith ? [] : (await blockersOf(round, onBase, onBranch)).slice(0, MAX_FILES_IN_A_TASK);
  if (!files.length) return repairOwn(round, onBranch);
  const detail = `It fails only where ${job.defaultBranch} does: ${subjectOf({ files })}.`;
  return { result: { outcome: 'blocked', blockedBy: { base: start.base, files }, detail } };
}
