// Tells what a person's branch has broken from what it has only inherited.
import { type Baseline, baselineOf } from '../../proof/baseline.ts';
import { type CheckRun, type Fault, failedBlindly } from '../../proof/checks/check-run.ts';
import { faultKey, regressions } from '../../proof/checks/compare.ts';
import { targetsAt, wholeTarget } from '../../proof/checks/targets.ts';
import { type Debt, type ReportedDebt, reproduce } from '../../proof/reproduce.ts';
import { RunLog } from '../../proof/run-log.ts';
import { checkPath, type Failure, isCheckPath } from '../../protocol/failure.ts';
import { groupBy } from '../../util/lists.ts';
import { mayHoldTests } from '../../util/test-files.ts';
import { namedInDrop, suspectsOf } from '../dropped.ts';
import type { Round } from '../job.ts';

/** The checks on the default branch alone. */
export interface OnBase {
  log: RunLog;
  baseline: Baseline;
  suspects: string[];
}

export async function runOnBase(round: Round): Promise<OnBase> {
  const { start, workspace } = round;
  const log = new RunLog(workspace, start.base);
  const tracked = await workspace.repository.files(start.base);
  const suspects = await suspectsOf(round);
  // Some runners do nothing without a file, and call that success. Only a run on one shows it.
  const sample = tracked.find(mayHoldTests);
  for (const target of sample ? targetsAt(workspace.settings, sample) : []) {
    const whole = wholeTarget(target.name, target.check);
    if (whole && (await log.run(whole)).reported) continue;
    await log.run(target);
    if (sample && !suspects.includes(sample)) suspects.push(sample);
  }
  return { log, suspects, baseline: await baselineOf(log, [], { needsAll: true, suspects }) };
}

const placeOf = ({ target }: CheckRun, fault?: Fault): string => fault?.file ?? target.file ?? checkPath(target.name);

function failureOf(run: CheckRun, fault: Fault): Failure {
  const { kind, name, message } = fault;
  return { kind, file: placeOf(run, fault), name, message };
}

/** The branch, with the default branch merged in, beside the default branch alone. */
export interface OnBranch {
  /** What fails steadily here, and not there. */
  debts: Debt[];
  baseline: Baseline;
  /** The files that fail on both. */
  shared: string[];
}

/** Throws where setup or a check cannot run on the branch. */
export async function runOnBranch({ start, workspace }: Round, base: OnBase): Promise<OnBranch> {
  let log = new RunLog(workspace, start.commit);
  const own: { check: string; file: string; failure?: Failure }[] = [];
  const inherited: Failure[] = [];
  for (const { target, onBase } of base.baseline.others) {
    if (!(await log.canRun(target))) continue;
    const run = await log.run(target);
    const added = regressions(onBase, run);
    const fresh = run.faults.filter((fault) => added.has(faultKey(fault)));
    const check = target.name;
    own.push(...fresh.map((fault) => ({ check, file: placeOf(run, fault), failure: failureOf(run, fault) })));
    if (added.size && !fresh.length) own.push({ check, file: placeOf(run) });
    inherited.push(...run.faults.filter((fault) => !fresh.includes(fault)).map((fault) => failureOf(run, fault)));
  }
  const reported = [...groupBy(own, ({ file }) => file)].map(
    ([file, found]): ReportedDebt => ({
      file,
      checks: [...new Set(found.map(({ check }) => check))],
      failures: found.flatMap(({ failure }) => failure ?? []),
    }),
  );
  // The default branch's failures are its own task's, even in a file that this branch has broken too.
  if (reported.length && inherited.length) {
    workspace.spared = inherited;
    log = new RunLog(workspace, start.commit);
  }
  const { debts } = await reproduce(log, reported, false);
  const baseline = await baselineOf(log, debts, { needsAll: true, suspects: base.suspects });
  return { debts, baseline, shared: [...new Set(inherited.map(({ file }) => file))] };
}

/** Those failures of the default branch that the drop may have been about. */
export async function blockersOf(round: Round, { log }: OnBase, { shared }: OnBranch): Promise<string[]> {
  const { job, workspace } = round;
  // A check that fails with no report may only be unable to run whole here, so it counts only if the drop names it.
  const broken = Object.entries(workspace.settings.checks).flatMap(([name, check]) => {
    const whole = wholeTarget(name, check);
    const [run] = whole ? log.made(whole) : [];
    return run && failedBlindly(run) && !run.notInstalled && job.drop?.failure?.includes(name) ? checkPath(name) : [];
  });
  const named = await namedInDrop(round);
  return [...broken, ...shared.filter((file) => !named.length || isCheckPath(file) || named.includes(file))];
}
