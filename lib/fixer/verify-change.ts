import { type Baseline, debtNames, isTestDebt } from './baseline.ts';
import { inspect } from './inspect.ts';
import { runCheck } from './run-check.ts';
import { scriptOf } from './targets.ts';
import { type CheckRun, leftovers, missingTests, ownFaults, regressions, runsTests } from './verify.ts';
import { keysIn } from './workspace/environment.ts';
import type { Context, Workspace } from './workspace/workspace.ts';

const MAX_PATCH_MB = 5;

const DECLARES_TESTS = /\b(test|it|describe|suite)(\.\w+)*\(/;

export interface Verification {
  tree: string;
  commit: string;
  /** Why it is no fix. */
  problems: string[];
  /** The last run of each baseline, in their order. Empty where it was refused before any check ran. */
  runs: CheckRun[];
  /** Its only problem is debt that is left. */
  harmless: boolean;
}

/** A lucky pass is no fix, so tests run again and again. */
export const repeatsOf = ({ job, settings }: Context, { showsDebt }: Baseline, run: CheckRun): number =>
  runsTests(run) || (showsDebt && isTestDebt(job)) ? settings.repeats : 1;

/** Runs the checks on the workspace as it is. */
export async function measure(
  workspace: Workspace,
  baselines: Baseline[],
): Promise<Omit<Verification, 'tree' | 'commit'>> {
  const { job, settings } = workspace.context;
  const failedSetup = await workspace.setUp();
  if (failedSetup) return { problems: [failedSetup], runs: [], harmless: false };

  const declaresTests = isTestDebt(job) && DECLARES_TESTS.test((await workspace.worktree.read(job.file)) ?? '');
  const runs: CheckRun[] = [];
  for (let pass = 1; pass <= settings.repeats; pass++) {
    const left: string[] = [];
    const harm: string[] = [];
    for (const [index, baseline] of baselines.entries()) {
      const { target, onBase, roster, showsDebt } = baseline;
      const last = runs[index];
      if (last && pass > repeatsOf(workspace.context, baseline, last)) continue;
      const run = await runCheck(workspace, target);
      runs[index] = run;
      if (showsDebt) left.push(...leftovers(run, debtNames(job)));
      harm.push(...regressions(onBase, run), ...(roster ? missingTests(roster, run, declaresTests && showsDebt) : []));
    }
    if (!left.length && !harm.length) continue;
    const luck = pass > 1 ? [`It passed at first, and failed on run ${pass} of ${settings.repeats}.`] : [];
    return { problems: [...luck, ...left, ...harm], runs, harmless: !harm.length };
  }
  return { problems: [], runs, harmless: true };
}

export const debtLeft = (runs: (CheckRun | undefined)[]): number =>
  runs.reduce((count, run) => count + (run ? ownFaults(run).length : 0), 0);

async function refusalsOf(workspace: Workspace, commit: string): Promise<string[]> {
  const { job, repository, settings, start, env } = workspace.context;
  const patch = await repository.patch(start.commit, commit);
  if (patch.length > MAX_PATCH_MB * 2 ** 20) return [`The change is larger than ${MAX_PATCH_MB} MB.`];
  const added = (patch.toString().match(/^\+.*/gm) ?? []).join('\n');
  const { problems } = await inspect(workspace.context, workspace.worktree, commit);
  const scripts = Object.values(settings.checks).map(scriptOf);
  const rigged = (await repository.changedFiles(start.commit, commit, 'MDT')).filter(
    (file) => scripts.includes(file) && file !== job.file && !start.conflicts.includes(file),
  );
  return [
    ...keysIn(added, env).map((name) => `The change holds the value of ${name}.`),
    ...rigged.map((file) => `It changes ${file}, the script that runs a check.`),
    ...problems,
  ];
}

/** Checks `tree` out afresh, has the guard read it, and runs the checks. */
export async function verifyChange(workspace: Workspace, baselines: Baseline[], tree: string): Promise<Verification> {
  const { job, repository, start, say } = workspace.context;
  const commit = await repository.commit(tree, [start.commit], 'Work in progress');
  await workspace.checkOut(commit);
  const problems = await refusalsOf(workspace, commit);
  if (problems.length) return { tree, commit, problems, runs: [], harmless: false };
  say('The guard found no weakened check');
  const asCommitted = await workspace.worktree.digest(job.file);
  const measured = await measure(workspace, baselines);
  // What passed would not be what is pushed.
  if ((await workspace.worktree.digest(job.file)) !== asCommitted)
    return { tree, commit, problems: [`Setup or a check rewrote ${job.file}.`], runs: [], harmless: false };
  say(`Ran the checks again on a fresh copy: ${measured.problems.length ? 'not good enough' : 'green'}`);
  return { tree, commit, ...measured };
}

/** An agent runs the checks too. What the checks wrote again just now is their output, and stays out if it can. */
export async function withoutByproducts(
  workspace: Workspace,
  baselines: Baseline[],
  fix: Verification,
): Promise<Verification> {
  const { repository, start } = workspace.context;
  const { worktree } = workspace;
  const changed = new Set(await repository.changedFiles(start.commit, fix.tree, 'M'));
  const byproducts = [
    ...(await worktree.rewritten(await repository.changedFiles(start.commit, fix.tree, 'A'))),
    ...(await worktree.modified()).filter((file) => changed.has(file) && !start.conflicts.includes(file)),
  ];
  if (!byproducts.length) return fix;
  const leaner = await verifyChange(workspace, baselines, await worktree.treeWithout(byproducts, start.commit));
  return leaner.problems.length ? fix : leaner;
}
