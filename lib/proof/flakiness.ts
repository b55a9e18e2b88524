import { isRed, type Subject } from './checks/check-run.ts';
import type { Target } from './checks/targets.ts';
import { startStep } from './ports.ts';
import type { RunLog } from './run-log.ts';

export interface Rate {
  failed: number;
  runs: number;
}

export const MAX_RUNS_FOR_A_RATE = 100;
const FAILURES_FOR_A_RATE = 5;
const FAILURES_IN_A_ROW_TO_BE_STEADY = 3;

/** The chance that a test which is as flaky as before passes all the runs that are asked of it. */
const RISK = 0.01;

/** How many passes in a row show that a test no longer fails at this rate: 44 at 10%. */
export function passesFor({ failed, runs }: Rate): number {
  // Measuring ends on a failure, so the plain ratio would be too high, and would ask for too few passes.
  const rate = failed >= FAILURES_FOR_A_RATE ? (failed - 1) / (runs - 1) : failed / runs;
  return Math.ceil(Math.log(RISK) / Math.log(1 - rate));
}

/** How often a failure shows at the log's commit. Undefined where it always does. */
export async function measureRate(
  log: RunLog,
  debt: Subject & { target: Target },
  { precisely }: { precisely: boolean },
): Promise<Rate | undefined> {
  const inTime = startStep(log.workspace);
  // One repeat says that this repository's checks always give the same answer.
  const steady = log.workspace.settings.repeats > 1 ? FAILURES_IN_A_ROW_TO_BE_STEADY : 1;
  for (;;) {
    const made = log.made(debt.target);
    const [failed, runs] = [made.filter((run) => isRed(run, debt)).length, made.length];
    if (failed === runs) {
      if (runs >= steady || !inTime()) return undefined;
    } else if (!precisely || failed >= FAILURES_FOR_A_RATE || runs >= MAX_RUNS_FOR_A_RATE || !inTime()) {
      return { failed, runs };
    }
    await log.run(debt.target, runs);
  }
}
