import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Assignment } from '../core/answers.ts';
import { InputError } from '../core/errors.ts';
import { nameOf } from '../core/identity.ts';
import type { Bench } from './bench.ts';
import { runCheck } from './run-check.ts';
import { entryFor, labelOf, type Target, takesFile, targetsAt } from './targets.ts';
import { type CheckRun, failedBlindly, ownFaults } from './verify.ts';

/** A check that every change is held to. */
export interface Yardstick {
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

export const exists = (bench: Bench, file: string): boolean => existsSync(path.join(bench.worktree.dir, file));

async function runOnBase(bench: Bench, target: Target): Promise<CheckRun> {
  const run = await runCheck(bench, target);
  if (run.stopped || (failedBlindly(run) && NOT_RUNNABLE.test(run.failed ?? '')))
    throw new InputError(`On the default branch, ${labelOf(target)} ${run.failed}.\n${run.output}`);
  return run;
}

/** Runs the debt's checks on the default branch. Where none of them shows the debt, there is nothing to fix. */
export async function reproduce(bench: Bench): Promise<Yardstick[]> {
  const { job, settings } = bench.context;
  const failedSetup = await bench.setUp();
  if (failedSetup) throw new InputError(failedSetup);

  const entries = job.checks.map((name) => entryFor(settings, name));
  const guessing = !entries.length || entries.includes(undefined);
  const chosen = targetsAt(settings, job.file).filter(({ name }) => guessing || entries.includes(name));
  if (!chosen.length) throw new InputError(`No check for ${job.file} runs in a folder that holds it.`);
  const targets = chosen.filter((target) => !takesFile(target) || exists(bench, job.file));

  const kinds = job.failures.map(({ kind }) => kind);
  const faultsOf = (run: CheckRun) => ownFaults(run, debtNames(job));
  const fitsDebt = (run: CheckRun) => faultsOf(run).some(({ kind }) => kinds.includes(kind));
  // A test that fails most of the time may pass once.
  for (let tries = kinds.includes('test') ? settings.repeats : 1; tries > 0; tries--) {
    const runs: CheckRun[] = [];
    for (const target of targets) runs.push(await runOnBase(bench, target));
    // A check that was only guessed may fail because it was never meant for such a file.
    const counts = (run: CheckRun) => entries.includes(run.target.name) || fitsDebt(run) || !runs.some(fitsDebt);
    const yardsticks = runs.map((run) => ({
      target: run.target,
      onBase: run,
      roster: run,
      showsDebt: (failedBlindly(run) || faultsOf(run).length > 0) && counts(run),
    }));
    if (yardsticks.some(({ showsDebt }) => showsDebt)) return yardsticks;
  }
  return [];
}
