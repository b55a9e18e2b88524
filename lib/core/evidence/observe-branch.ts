// What a branch or a fixer adds to one file's evidence. It opens and clears nothing: it votes for debt that is open, or
// against it.
import type { Failure } from '../../protocol/failure.ts';
import {
  type Entry,
  type Evidence,
  hasGoneQuiet,
  isVerdict,
  openSet,
  PASSES_THAT_OUTVOTE,
  sinceLastChange,
} from './evidence.ts';
import { identifySet, skippedAmong } from './failure-set.ts';
import { canFlake, testOf } from './flake.ts';
import { testOfReported, withFlakes } from './flakiness.ts';
import { entryOf, isConfirmed, keepIfChanged, type Occasion, withEntry } from './log.ts';
import { type JudgedRun, ranWhole } from './run.ts';
import { BRANCHES_THAT_SHOW_A_FLAKE, isFollowed } from './tracks.ts';

interface BranchRun {
  run: JudgedRun;
  /** Those of its failures in the file that are the default branch's. */
  preExisting: Failure[];
  /** The place of its base among the default branch's runs, if it names one. */
  baseTime?: number;
}

function baseOf(evidence: Evidence, time: number | undefined): NonNullable<Entry['base']> {
  const reds = sinceLastChange(evidence).filter(isVerdict);
  if (time === undefined || time > (reds.at(-1)?.time ?? 0)) return 'unsure';
  return time < (reds[0]?.time ?? 0) ? 'older' : 'red';
}

/** What the run says of the open debt: that it has all of it too, that it passes some of its tests, or nothing. */
function opinionOf(evidence: Evidence, { run, preExisting }: BranchRun): 'vote' | { passed: string[] } | undefined {
  const { file, flakes = [] } = evidence;
  const open = openSet(evidence);
  if (!open) return undefined;
  const flaky = new Set(flakes.map(({ failure }) => testOf(failure)));
  const steady = (failures: Failure[]) =>
    flaky.size > 0 ? failures.filter((failure) => !flaky.has(testOfReported(failure))) : failures;
  // Flaky tests are left out, so only the default branch's own streak makes debt of one.
  const known = steady(preExisting);
  if (known.length > 0 && identifySet(known, [], evidence.sets).build().fingerprint === open.fingerprint) return 'vote';

  const failures = run.failures.get(file) ?? [];
  // A failure of its own may have kept the other tests from running.
  if (!ranWhole(run, file) || !isFollowed(open) || steady(failures).length > known.length) return undefined;
  const skipped = skippedAmong(open, run.skipped.get(file), run.skipped.get(undefined));
  const notPassed = new Set([...failures.map(testOfReported), ...skipped.map(testOf)]);
  const tests = new Set(open.failures.filter(canFlake).map(testOf));
  const passed = [...tests].filter((test) => !notPassed.has(test));
  return passed.length > 0 ? { passed } : undefined;
}

/** Only the first few passes can change anything, and only while the debt is unconfirmed. Later ones are not written. */
function needsPass(evidence: Evidence, { branch, base }: Pick<Entry, 'branch' | 'base'>, occasion: Occasion): boolean {
  const alike = sinceLastChange(evidence).filter((entry) => entry.role === 'pass' && entry.base === base);
  const enough = { red: BRANCHES_THAT_SHOW_A_FLAKE, unsure: PASSES_THAT_OUTVOTE, older: 1 }[base ?? 'unsure'];
  return alike.length < enough && !alike.some((entry) => entry.branch === branch) && !isConfirmed(evidence, occasion);
}

export function observeBranch(evidence: Evidence | undefined, seen: BranchRun, occasion: Occasion) {
  const { run } = seen;
  const own = evidence?.entries.find((entry) => entry.run === run.run);
  const latest = evidence?.entries.findLast(isVerdict);
  if (!evidence || !latest || (own && (isVerdict(own) || own.version >= run.version))) return evidence;
  // The default branch may have stopped running the check, and then only old branches still have the debt.
  if (hasGoneQuiet(evidence, occasion.now, occasion.project.timing.pruneAfter)) return evidence;

  const others = withEntry(evidence, run.run, undefined);
  // Its own pass may be what showed a test to be flaky, so it is judged by the debt as that was without it.
  const without = own?.passed ? withFlakes(others, occasion) : others;
  const opinion = opinionOf(without, seen);
  const common = { ...entryOf(run), time: latest.time, branch: run.branch, base: baseOf(without, seen.baseTime) };
  let entry: Entry | undefined;
  if (opinion === 'vote') entry = { ...common, role: 'vote', set: without.entries.findLast(isVerdict)?.set ?? null };
  else if (opinion && needsPass(without, common, occasion)) entry = { ...common, ...opinion, role: 'pass', set: null };
  if (!entry && !own) return evidence;
  return keepIfChanged(
    evidence,
    withEntry(without, run.run, entry),
    { run: run.run, failed: opinion === 'vote' },
    occasion,
  );
}

/** A fixer has seen the failures with these hashes come and go, at one commit. */
export function observeFlakyJob(evidence: Evidence | undefined, job: string, hashes: string[], occasion: Occasion) {
  const latest = evidence?.entries.findLast(isVerdict);
  const failures = (evidence && openSet(evidence)?.failures.filter(({ hash }) => hashes.includes(hash))) ?? [];
  if (!evidence || !latest || failures.length === 0) return evidence;
  const order = { run: job, time: latest.time, at: occasion.now, version: 0 };
  const entry: Entry = { ...order, role: 'pass', set: null, base: 'red', passed: failures.map(testOf) };
  return keepIfChanged(evidence, withEntry(evidence, job, entry), { run: job, failed: false }, occasion);
}
