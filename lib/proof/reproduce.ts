import { maskedMessage, nameOf } from '../core/evidence/identity.ts';
import { isCheckPath } from '../protocol/failure.ts';
import { InputError } from '../util/errors.ts';
import { mayHoldTests } from '../util/test-files.ts';
import { shortSha } from '../util/text.ts';
import { type CheckRun, failedBlindly, isRed, ownFaults, realTests, type Subject } from './checks/check-run.ts';
import { GROUP_SEPARATOR, skippedOf } from './checks/compare.ts';
import { entryFor, labelOf, type Target, targetsAt, wholeTarget } from './checks/targets.ts';
import { MAX_RUNS_FOR_A_RATE, measureRate, passesFor, type Rate } from './flakiness.ts';
import { startStep } from './ports.ts';
import type { RunLog } from './run-log.ts';

/** A file that is said to fail. With no `checks`, all are tried. */
export interface ReportedDebt extends Subject {
  checks: string[];
}

/** One file that was seen to fail one check. */
export interface Debt extends Subject {
  target: Target;
  /** The run that shows it. */
  onBase: CheckRun;
  /** It is what running code does, and no verdict of a linter or a compiler. */
  isTest: boolean;
  /** How many times in a row it must pass. */
  passes: number;
  /** Set where it comes and goes. */
  rate?: Rate;
}

export interface Reproduction {
  debts: Debt[];
  /** What comes and goes, where nobody asked for such a fix. */
  flaky: Debt[];
  /** Tests that failed in CI and did not run here, so their absence from `debts` proves nothing. */
  skipped: string[];
}

/** For more files than this, one run of the whole check is quicker than a run for each. */
const MAX_FILES_RUN_ALONE = 3;

const failedAsTest = ({ file, failures }: Subject): boolean =>
  isCheckPath(file) || (failures.length ? failures.some(({ kind }) => kind === 'test') : mayHoldTests(file));

/** A check can be red because the runner lacks what CI has. No agent can mend that, so none is paid to try. */
function runnersFault(run: CheckRun, subject: Subject, source: string): string | undefined {
  const { file, failures } = subject;
  if (run.notInstalled || (run.stopped && !isCheckPath(file))) return `${run.failed}.\n${run.output}`;
  if (isCheckPath(file)) return undefined;
  if (failedBlindly(run)) {
    const owesReport = run.target.argv.some((word) => word.includes('{report}')) && !run.reported;
    const isBuildDebt = failures.some(({ kind }) => kind === 'build');
    return owesReport && !isBuildDebt ? `${run.failed}, and wrote no report.\n${run.output}` : undefined;
  }
  const messages = failures.map(({ message }) => maskedMessage(message));
  const unloaded = ownFaults(run, subject).find(
    ({ kind, wholeFile, message }) => kind === 'test' && wholeFile && !messages.includes(maskedMessage(message)),
  );
  const isDeclared = (name: string) => name && source.includes(name.split(GROUP_SEPARATOR).at(-1) ?? name);
  const ranInCi = failures.some(({ kind }) => kind === 'test') && failures.map(nameOf).every(isDeclared);
  if (!unloaded || !ranInCi || (run.target.file && realTests(run).length)) return undefined;
  return `cannot load the file, whose tests ran in CI. Does \`setup\` install all that it needs?\n${unloaded.message}`;
}

/** The checks that the debt names, or all of them where one of its names has no entry. */
function chooseTargets({ workspace: { settings } }: RunLog, { file, checks }: ReportedDebt) {
  const named = checks.map((name) => entryFor(settings, name));
  const guessing = !named.length || named.includes(undefined);
  const all = isCheckPath(file)
    ? Object.entries(settings.checks).flatMap(([name, check]) => wholeTarget(name, check) ?? [])
    : targetsAt(settings, file);
  const targets = all.filter(({ name }) => guessing || named.includes(name));
  if (targets.length) return { targets, named };
  throw new InputError(
    isCheckPath(file)
      ? `${checks.join(', ')} fails with no file to blame, and cannot run without one. Give it an \`all\` command.`
      : `No check for ${file} runs in a folder that holds it.`,
  );
}

interface Attempt {
  /** Counts from 0. */
  index: number;
  wholeFirst: boolean;
}

/** The run of one check that tells most about one file. */
async function runFor(log: RunLog, alone: Target, subject: Subject, { index, wholeFirst }: Attempt) {
  const whole = wholeTarget(alone.name, alone.check);
  if (whole && wholeFirst) {
    const run = await log.run(whole, index);
    if (run.reported && !run.stopped && !failedBlindly(run)) return run;
  }
  const run = await log.run(alone, index);
  if (!whole || index > 0 || isRed(run, subject)) return run;
  // A file that passes alone may still fail after another has run.
  const together = await log.run(whole);
  return ownFaults(together, subject).length ? together : run;
}

async function look(log: RunLog, reported: ReportedDebt, attempt: Attempt): Promise<Omit<Reproduction, 'flaky'>> {
  const { repository, settings } = log.workspace;
  const { file, failures } = reported;
  const { targets, named } = chooseTargets(log, reported);
  const source = await repository.read(log.commit, file);
  const runs: CheckRun[] = [];
  for (const target of targets)
    if (source !== undefined || !target.file) runs.push(await runFor(log, target, reported, attempt));

  const isOfItsKind = (run: CheckRun) =>
    ownFaults(run, reported).some(({ kind }) => !failures.length || failures.some((known) => known.kind === kind)) ||
    realTests(run).some(({ name }) => failures.some((known) => nameOf(known) === name));
  // A check that was only guessed may fail because it was never meant for such a file.
  const counts = (run: CheckRun) => named.includes(run.target.name) || isOfItsKind(run) || !runs.some(isOfItsKind);
  const debts = runs
    .filter((run) => isRed(run, reported) && counts(run))
    .map((onBase): Debt => {
      const fault = runnersFault(onBase, reported, source ?? '');
      if (fault) throw new InputError(`At ${shortSha(log.commit)}, ${labelOf(onBase.target)} ${fault}`);
      const faults = ownFaults(onBase, reported);
      const isTest = faults.length ? faults.some(({ kind }) => kind === 'test') : failedAsTest(reported);
      return { file, failures, target: onBase.target, onBase, isTest, passes: isTest ? settings.repeats : 1 };
    });
  return { debts, skipped: runs.flatMap((run) => skippedOf(run, reported)) };
}

/**
 * Runs the checks of each reported file at the log's commit. With `allowsFlaky`, a failure that comes and goes is
 * debt too, and needs as many passes as its rate asks for.
 */
export async function reproduce(log: RunLog, reported: ReportedDebt[], allowsFlaky: boolean): Promise<Reproduction> {
  const { workspace } = log;
  const inTime = startStep(workspace);
  const triesAtATest = allowsFlaky ? MAX_RUNS_FOR_A_RATE : workspace.settings.repeats;
  const tries = reported.some(({ failures }) => failures.length) && reported.some(failedAsTest) ? triesAtATest : 1;
  const found: Debt[] = [];
  const skipped: string[] = [];
  for (let index = 0; !index || (index < tries && !found.length && !skipped.length && inTime()); index++) {
    for (const [place, one] of reported.entries()) {
      // The first file always runs alone, which gives the later steps a quick command.
      const seen = await look(log, one, { index, wholeFirst: place > 0 && reported.length > MAX_FILES_RUN_ALONE });
      found.push(...seen.debts);
      skipped.push(...seen.skipped);
    }
  }

  const flaky: Debt[] = [];
  // One steady failure is enough to be worth an agent.
  for (const debt of found) {
    debt.rate = debt.isTest ? await measureRate(log, debt, { precisely: allowsFlaky }) : undefined;
    if (!debt.rate) break;
    if (allowsFlaky) debt.passes = Math.max(debt.passes, passesFor(debt.rate));
    else flaky.push(debt);
  }
  return { debts: found.filter((debt) => !flaky.includes(debt)), flaky, skipped };
}
