import { type Debt, fileKey } from '../../core/debt/debt.ts';
import { isRefusal, type Refusal } from '../../core/decision.ts';
import { isKnownFlake } from '../../core/evidence/flakiness.ts';
import { classifyPage } from '../../core/evidence/whose-fault.ts';
import { glanceOf } from '../../core/view/file-view.ts';
import type { TriageAnswer } from '../../protocol/answers.ts';
import type { Failure } from '../../protocol/failure.ts';
import { FIX_BRANCH_PREFIX } from '../../protocol/fix-branch.ts';
import type { Report } from '../../protocol/requests.ts';
import type { Project } from '../../protocol/settings.ts';
import { InputError } from '../../util/errors.ts';
import { momentOf, type Service } from '../context.ts';
import { noteOwnRun } from '../landing/drops.ts';
import { type Row, valuesOf } from '../ledger.ts';
import { isAimedElsewhere, type Known, knownDebt } from './classify.ts';
import { type Delivery, record } from './record.ts';
import { redacted } from './redact.ts';
import { scrutinised } from './scrutiny.ts';
import { allEvidenceFor, mayVote } from './votes.ts';

/** No clock is wrong by more. Such a time is likely to be in milliseconds. */
const FUTURE_SECONDS = 24 * 60 * 60;

/** Why a project takes no reports, if it takes none. */
export function skipReason(project: Project | undefined): string | undefined {
  if (!project) return 'The project is not in the settings of the service.';
  return project.runner || project.mode === 'watch'
    ? undefined
    : 'The project has no runner, and is not in watch mode.';
}

const failingKeys = ({ failures }: Report): string[] => [...new Set(failures.map(({ file }) => fileKey(file)))];

/** The rows of the files that a report fails, along with any that have been read already. */
async function debtsOf(service: Service, project: Project, report: Report, read: Row<Debt>[] = []) {
  const rows = new Map(read.map((row) => [row.key, row]));
  const keys = failingKeys(report).filter((key) => !rows.has(key));
  return [...rows.values(), ...(await service.ledger.debts(project.name).getMany(keys))];
}

/**
 * No verdict rests on these rows. They give the statuses in the answer, and tell whether a merge has set the debt's votes
 * aside. If they lag, that is as though the report had come a second earlier.
 */
const peekAtDebts = (service: Service, project: Project, report: Report) =>
  service.ledger.debts(project.name).peek(failingKeys(report));

const glancesAt = (service: Service, project: Project, rows: Row<Debt>[]) =>
  valuesOf(rows)
    .filter((debt) => debt.status !== null)
    .map((debt) => glanceOf(debt, momentOf(service, project)));

async function verdictOn(service: Service, project: Project, report: Report, known: Known) {
  const { tallies, evidence, baseTime } = known;
  const { commit, page } = report;
  const placed = { ...report, commit: commit && { ...commit, time: baseTime ?? commit.time } };
  const isFlaky = (failure: Failure) => isKnownFlake(failure, evidence.get(failure.file)?.flakes);
  const verdict = await scrutinised(service, project, { report: placed, evidence }, (failures) => {
    const { new: own, preExisting } = classifyPage({ failures, page }, ...tallies);
    return { new: own.filter((failure) => !isFlaky(failure)), flaky: own.filter(isFlaky), preExisting };
  });
  const unexcused = [...verdict.new, ...verdict.flaky];
  return { ...verdict, new: unexcused, flaky: unexcused.filter(isFlaky) };
}

/** Tells a branch's failures from the default branch's, and stores nothing. */
export async function classifyReport(
  service: Service,
  project: Project,
  sent: Report,
  run?: string,
): Promise<TriageAnswer> {
  const report = redacted(sent);
  const [known, debts] = await Promise.all([
    knownDebt(service, project, { report, run }, report.failures),
    peekAtDebts(service, project, report),
  ]);
  return { files: glancesAt(service, project, debts), ...(await verdictOn(service, project, report, known)) };
}

async function recordAndGlance(service: Service, project: Project, delivery: Delivery, known?: Known) {
  const recorded = await record(service, project, delivery, known);
  if (isRefusal(recorded)) return recorded;
  const { rows, queued } = recorded;
  return { queued, files: glancesAt(service, project, await debtsOf(service, project, delivery.report, rows)) };
}

async function triageBranch(service: Service, project: Project, delivery: Delivery): Promise<TriageAnswer> {
  const { report } = delivery;
  const [all, failing] = await Promise.all([
    allEvidenceFor(service, project, report),
    peekAtDebts(service, project, report),
  ]);
  const known = await knownDebt(service, project, { report, evidence: all }, report.failures);
  const answer = mayVote(service, project, delivery, { all, failing })
    ? await recordAndGlance(service, project, delivery, known)
    : { files: glancesAt(service, project, failing) };
  const verdict = await verdictOn(service, project, report, known);
  await noteOwnRun(service, project, report, verdict);
  return { ...answer, ...verdict };
}

/** It refuses a request that would take its run past a limit. */
export async function triage(service: Service, project: Project, sent: Delivery): Promise<TriageAnswer | Refusal> {
  const delivery = { ...sent, report: redacted(sent.report) };
  const { report } = delivery;
  if (report.commit && report.commit.time > service.now() / 1000 + FUTURE_SECONDS) {
    throw new InputError('commit.time: this is in the future. It is the committer time, in seconds since 1970.');
  }
  // A fixer's own branch is no evidence.
  if (report.branch?.startsWith(FIX_BRANCH_PREFIX)) {
    const answer = await classifyReport(service, project, report);
    await noteOwnRun(service, project, report, answer);
    return answer;
  }
  if (isAimedElsewhere(report, project) && report.branch !== undefined) return classifyReport(service, project, report);
  const answer = await (report.branch === undefined ? recordAndGlance : triageBranch)(service, project, delivery);
  if (!isRefusal(answer)) service.log.count('ReportsAccepted');
  return answer;
}
