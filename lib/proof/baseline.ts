import { mayHoldTests } from '../util/test-files.ts';
import { type CheckRun, failedBlindly, testsOf } from './checks/check-run.ts';
import { keyOf, type Target, targetsAt, wholeTarget } from './checks/targets.ts';
import type { Debt } from './reproduce.ts';
import type { RunLog } from './run-log.ts';

/** How the checks stand before a change: what it must repair, and what it must not break. */
export interface Baseline {
  commit: string;
  debts: Debt[];
  /** False where repairing any one file is enough. */
  needsAll: boolean;
  /** Checks that must get no worse. `onBase` is missing for a file that only the change has. */
  others: { target: Target; onBase?: CheckRun }[];
  /** The checks that cannot run whole, each with the reason. */
  unchecked: string[];
  /** By the key of its target, the run whose tests must all still run, where that is not the base's. */
  rosters?: Map<string, CheckRun>;
}

export const filesOf = (debts: Debt[]): string[] => [...new Set(debts.map(({ file }) => file))];

/** Why a whole run cannot show what a change breaks. `alone` are the check's runs on single files. */
function whyUseless(whole: CheckRun | undefined, alone: CheckRun[]): string | undefined {
  if (!whole) return 'needs an `all` command';
  if (whole.stopped) return whole.failed;
  if (failedBlindly(whole)) return `${whole.failed} before the change, with no report`;
  // Some programs do nothing at all without a file, and call that success.
  return !whole.reported && alone.some(({ reported }) => reported) ? 'reports nothing without a file' : undefined;
}

/** Runs every check whole at the log's commit. One that cannot run so is pointed at each of `suspects` instead. */
export async function baselineOf(
  log: RunLog,
  debts: Debt[],
  { needsAll, suspects = [] }: { needsAll: boolean; suspects?: string[] },
): Promise<Baseline> {
  const { settings } = log.workspace;
  const baseline: Baseline = { commit: log.commit, debts, needsAll, others: [], unchecked: [] };
  for (const [name, check] of Object.entries(settings.checks)) {
    const whole = wholeTarget(name, check);
    const onBase = whole && (await log.run(whole));
    const targetAt = (file: string) => targetsAt(settings, file).filter((target) => target.name === name);
    const alone = [...filesOf(debts), ...suspects].flatMap(targetAt).flatMap((target) => log.made(target));
    const isDebt = whole && debts.some(({ target }) => keyOf(target) === keyOf(whole));
    const why = isDebt ? undefined : whyUseless(onBase, alone);
    if (whole && !why) {
      baseline.others.push({ target: whole, onBase });
      continue;
    }
    baseline.unchecked.push(`${name} ${why}`);
    // A test runner would execute any other file as a script.
    const runsTests = alone.some((run) => testsOf(run).length);
    for (const target of suspects.filter((file) => !runsTests || mayHoldTests(file)).flatMap(targetAt)) {
      const run = (await log.canRun(target)) ? await log.run(target) : undefined;
      if (!run?.stopped) baseline.others.push({ target, onBase: run });
    }
  }
  return baseline;
}
