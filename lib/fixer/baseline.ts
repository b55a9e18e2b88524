import { existsSync } from 'node:fs';
import path from 'node:path';
import { maskedMessage, nameOf } from '../core/evidence/identity.ts';
import type { Assignment } from '../protocol/answers.ts';
import { InputError } from '../util/errors.ts';
import { runCheck } from './run-check.ts';
import { entryFor, labelOf, type Target, takesFile, targetsAt } from './targets.ts';
import { type CheckRun, failedBlindly, GROUP_SEPARATOR, ownFaults, realTests, skippedOf } from './verify.ts';
import type { Context, Workspace } from './workspace/workspace.ts';

/** A check that every change is held to. */
export interface Baseline {
  target: Target;
  /** Its run on the default branch. Missing for a file that only the fix's branch has. */
  onBase?: CheckRun;
  /** The run whose tests must all still run. */
  roster?: CheckRun;
  /** It shows the debt, so it must turn green. The others must only get no worse. */
  showsDebt: boolean;
}

/** The shell's codes for a program that is missing or cannot be run. */
const NOT_RUNNABLE = /code 12[67]$/;

export const debtNames = (job: Assignment): string[] => job.failures.map(nameOf);

export const exists = (workspace: Workspace, file: string): boolean =>
  existsSync(path.join(workspace.worktree.dir, file));

export const isTestDebt = (job: Assignment): boolean => job.failures.some(({ kind }) => kind === 'test');

/** A check can be red because the runner lacks what CI has. No agent can mend that, so none is paid to try. */
function runnersFault(job: Assignment, run: CheckRun, source: string): string | undefined {
  if (run.stopped || (failedBlindly(run) && NOT_RUNNABLE.test(run.failed ?? '')))
    return `${run.failed}.\n${run.output}`;
  if (failedBlindly(run)) {
    const owesReport = run.target.check.run.some((word) => word.includes('{report}'));
    const isBuildDebt = job.failures.some(({ kind }) => kind === 'build');
    return owesReport && !run.reported && !isBuildDebt
      ? `${run.failed}, and wrote no report.\n${run.output}`
      : undefined;
  }
  const faults = ownFaults(run, debtNames(job));
  const messages = job.failures.map(({ message }) => maskedMessage(message));
  const unloaded = faults.find(
    ({ kind, wholeFile, message }) => kind === 'test' && wholeFile && !messages.includes(maskedMessage(message)),
  );
  const ranInCi = debtNames(job).every((name) => name && source.includes(name.split(GROUP_SEPARATOR).at(-1) ?? name));
  if (!unloaded || realTests(run).length || !isTestDebt(job) || !ranInCi) return undefined;
  return `cannot load the file, whose tests ran in CI. Does \`setup\` install all that it needs?\n${unloaded.message}`;
}

/** The checks that the debt names, or all of them where one of its names has no entry. */
function chooseTargets({ job, settings }: Context): { targets: Target[]; named: (string | undefined)[] } {
  const named = job.checks.map((name) => entryFor(settings, name));
  const guessing = !named.length || named.includes(undefined);
  const targets = targetsAt(settings, job.file).filter(({ name }) => guessing || named.includes(name));
  if (!targets.length) throw new InputError(`No check for ${job.file} runs in a folder that holds it.`);
  return { targets, named };
}

/**
 * Runs the debt's checks on the default branch. Where none of them shows the debt, there are no baselines. That is no
 * proof for the tests in `skipped`, which failed in CI and did not run here.
 */
export async function reproduce(workspace: Workspace): Promise<{ baselines: Baseline[]; skipped: string[] }> {
  const { job, settings } = workspace.context;
  const failedSetup = await workspace.setUp();
  if (failedSetup) throw new InputError(failedSetup);
  const { targets, named } = chooseTargets(workspace.context);
  const source = (await workspace.worktree.read(job.file)) ?? '';

  const faultsOf = (run: CheckRun) => ownFaults(run, debtNames(job));
  const isRed = (run: CheckRun) => run.stopped || failedBlindly(run) || faultsOf(run).length > 0;
  const isOfItsKind = (run: CheckRun) =>
    faultsOf(run).some(({ kind }) => job.failures.some((failure) => failure.kind === kind)) ||
    realTests(run).some(({ name }) => debtNames(job).includes(name));

  let runs: CheckRun[] = [];
  // A test that fails most of the time may pass once.
  for (let tries = isTestDebt(job) ? settings.repeats : 1; tries > 0; tries--) {
    runs = [];
    for (const target of targets)
      if (!takesFile(target) || exists(workspace, job.file)) runs.push(await runCheck(workspace, target));
    // A check that was only guessed may fail because it was never meant for such a file.
    const counts = (run: CheckRun) => named.includes(run.target.name) || isOfItsKind(run) || !runs.some(isOfItsKind);
    const red = runs.filter((run) => isRed(run) && counts(run));
    for (const run of red) {
      const fault = runnersFault(job, run, source);
      if (fault) throw new InputError(`On ${job.defaultBranch}, ${labelOf(run.target)} ${fault}`);
    }
    if (!red.length) continue;
    const baselines = runs
      .filter(({ stopped }) => !stopped)
      .map((run) => ({ target: run.target, onBase: run, roster: run, showsDebt: red.includes(run) }));
    return { baselines, skipped: [] };
  }
  return { baselines: [], skipped: runs.flatMap((run) => skippedOf(run, debtNames(job))) };
}
