import { sum } from '../util/lists.ts';
import { shortSha } from '../util/text.ts';
import { type Baseline, filesOf } from './baseline.ts';
import { ownFaults } from './checks/check-run.ts';
import { leftovers } from './checks/compare.ts';
import { type CulpritDetails, findCulprit, sharingCulprit, undoes } from './culprit.ts';
import { inspect, newSinceGreen, type Scope } from './inspect.ts';
import type { Workspace } from './ports.ts';
import { RunLog } from './run-log.ts';
import { type Measurement, tryDebt, tryEverythingElse } from './trials/checks.ts';
import { tryOldTests } from './trials/old-tests.ts';
import { tryProductCode } from './trials/product-code.ts';
import { combined, type Findings, stepResult } from './verdict.ts';

/** All that a change is judged by. */
export interface Case {
  workspace: Workspace;
  scope: Scope;
  baseline: Baseline;
}

/** A case whose history has been searched. */
export interface InvestigatedCase extends Case {
  culprit?: CulpritDetails;
}

/** A change, and how far it has been proved. */
export interface Candidate extends Measurement {
  commit: string;
  /** Missing where it was refused before any check ran. */
  log?: RunLog;
}

/** Finds the culprit. Unless all files have to be repaired, the case keeps only those that have that culprit. */
export async function investigate(given: Case, lastGreen?: string): Promise<InvestigatedCase> {
  const { workspace, baseline } = given;
  const [first] = baseline.debts;
  // A test that comes and goes cannot tell a good commit from a bad one.
  const culprit = first && !first.rate ? await findCulprit(workspace, first, baseline.commit, lastGreen) : undefined;
  const debts =
    culprit && !baseline.needsAll ? await sharingCulprit(workspace, baseline.debts, culprit) : baseline.debts;
  return { ...given, baseline: { ...baseline, debts }, culprit };
}

/** The base itself, as the change to start from. */
export const unchanged = ({ commit, debts }: Baseline): Candidate => ({
  commit,
  refusals: debts.flatMap((debt) => leftovers(debt.onBase, debt)).map((message) => ({ rule: 'debt-left', message })),
  doubts: [],
  steps: [],
  repaired: [],
  left: sum(debts, (debt) => ownFaults(debt.onBase, debt).length),
});

/** Runs the debt's checks on a fresh checkout of `commit`, and if they are good enough, all the others. */
export async function measure({ workspace, baseline }: Case, commit: string, renamed?: string[]): Promise<Candidate> {
  const refused = (rule: string, message: string): Candidate => ({
    commit,
    refusals: [{ rule, message }],
    doubts: [],
    steps: [],
    repaired: [],
    left: Number.POSITIVE_INFINITY,
  });
  const failedSetup = await workspace.checkOut(commit);
  if (failedSetup) return refused('setup-failed', failedSetup);
  const log = new RunLog(workspace, commit);
  const debt = await tryDebt(log, baseline, renamed);
  const all = debt.refusals.length ? debt : combined(debt, await tryEverythingElse(log, baseline));
  // What passed would not be what is pushed.
  const rewritten = await workspace.rewrittenOf(filesOf(baseline.debts));
  if (rewritten.length) return refused('debt-rewritten', `Setup or a check rewrote ${rewritten.join(', ')}.`);
  return { ...debt, ...all, commit, log };
}

/** The guard and the checks. That is all the proof that an autofix needs. */
export async function checkChange(given: Case, tree: string): Promise<Candidate> {
  const { workspace, scope } = given;
  const commit = await workspace.repository.commit(tree, [scope.start], 'Work in progress');
  const inspected = await inspect(scope, commit);
  if (inspected.refusals.length) return { ...inspected, commit, repaired: [], left: Number.POSITIVE_INFINITY };
  const measured = await measure(given, commit, inspected.renamed);
  workspace.say(`Ran the checks on a fresh copy: ${measured.refusals.length ? 'not good enough' : 'green'}`);
  return { ...measured, ...combined(inspected, measured) };
}

/** The steps that tell a repair from a cheat, for a change that has passed the guard and the checks. */
export async function tryChange(given: InvestigatedCase, candidate: Candidate): Promise<Candidate> {
  const { workspace, baseline, culprit } = given;
  const { repository } = workspace;
  const [base, fix] = [baseline.commit, candidate.commit];
  const doubts = await newSinceGreen(given.scope, fix, candidate.doubts, culprit?.green);
  const extended = (...more: Findings[]) => ({ ...candidate, ...combined({ ...candidate, doubts }, ...more) });
  if (culprit && (await undoes(repository, culprit, base, fix))) {
    const undone = stepResult('Undo', `the fix takes back all of ${shortSha(culprit.sha)}, and does nothing else`);
    return { ...extended(undone), doubts: [] };
  }
  const debts = baseline.debts.filter(({ file, isTest }) => isTest && candidate.repaired.includes(file));
  const [first] = debts;
  if (!first) return extended();

  const oldTests = await tryOldTests(workspace, debts, base, fix);
  const change = { base, fix, withOldTests: oldTests.commit, culprit };
  return extended(oldTests, await tryProductCode(workspace, first, change));
}
