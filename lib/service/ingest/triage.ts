import { type Debt, fileKey } from '../../core/debt/debt.ts';
import { isKnownFlake } from '../../core/evidence/flakiness.ts';
import type { Unfinished } from '../../core/evidence/records.ts';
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
import type { Row, Update } from '../ledger.ts';
import { valuesOf } from '../ledger.ts';
import { isAimedElsewhere, type Known, knownDebt } from './classify.ts';
import { addInOrder } from './history.ts';
import { ingestRun } from './ingest-run.ts';
import { redacted } from './redact.ts';
import { scrutinised } from './scrutiny.ts';

/** No clock is wrong by more. Such a time is likely to be in milliseconds. */
const FUTURE_SECONDS = 24 * 60 * 60;

export interface Delivery {
  report: Report;
  run: string;
  owner?: string;
}

/** Why a project takes no reports, if it takes none. */
export function skipReason(project: Project | undefined): string | undefined {
  if (!project) return 'The project is not in the settings of the service.';
  return project.runner || project.mode === 'watch'
    ? undefined
    : 'The project has no runner, and is not in watch mode.';
}

async function glances(service: Service, project: Project, report: Report, read?: Map<string, Row<Debt>>) {
  const keys = [...new Set([...report.failures.map(({ file }) => fileKey(file)), ...(read?.keys() ?? [])])];
  const fresh = await service.ledger.debts(project.name).getMany(keys.filter((key) => !read?.has(key)));
  return valuesOf([...(read?.values() ?? []), ...fresh])
    .filter((debt) => debt.status !== null)
    .map((debt) => glanceOf(debt, momentOf(service, project)));
}

async function verdictOn(service: Service, project: Project, report: Report, { tallies, flakes, baseTime }: Known) {
  const { commit, page } = report;
  const placed = { ...report, commit: commit && { ...commit, time: baseTime ?? commit.time } };
  const isFlaky = (failure: Failure) => isKnownFlake(failure, flakes.get(failure.file));
  const verdict = await scrutinised(service, project, placed, (failures) => {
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
  const [known, files] = await Promise.all([
    knownDebt(service, project, { report, run }, report.failures),
    glances(service, project, report),
  ]);
  return { files, ...(await verdictOn(service, project, report, known)) };
}

async function record(service: Service, project: Project, { report, run, owner }: Delivery, known?: Known) {
  const { ledger } = service;
  const { check } = report;
  const stream = { project: project.name, check, onBranch: report.branch !== undefined };
  const arrival = { report, run, owner };
  const part = stream.onBranch
    ? { ...arrival, time: 0, at: service.now() }
    : await addInOrder(service, stream, arrival);
  if (stream.onBranch) await ledger.addPart(stream, part);

  // The marker lets the reconcile pass finish what this process does not: its writes, or waiting for the other shards.
  const unfinished = ledger.unfinished(project.name);
  const key = service.newId();
  const dueIn = (ms: number) => ({ check, run, onBranch: stream.onBranch, dueAt: service.now() + ms });
  let marking: Promise<Update<Unfinished>> | undefined;
  const beforeWrite = () =>
    (marking ??= unfinished.update({ key }, () => ({
      ...dueIn(0),
      keepUntil: service.now() + project.timing.orphanAfter,
    })));

  const ingested = (await ledger.addPage(stream, part))
    ? await ingestRun(service, project, { stream, run, known, beforeWrite })
    : { waiting: true };
  const marker = (await marking)?.row ?? { key };
  await unfinished.update(marker, () => (ingested.waiting ? dueIn(project.timing.orphanAfter) : undefined));
  service.log.count('ReportsAccepted');
  return glances(service, project, report, ingested.rows);
}

export async function triage(service: Service, project: Project, sent: Delivery): Promise<TriageAnswer> {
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
  if (report.branch === undefined) return { files: await record(service, project, delivery) };
  if (isAimedElsewhere(report, project)) return classifyReport(service, project, report);
  const known = await knownDebt(service, project, { report }, report.failures);
  const files = await record(service, project, delivery, known);
  const verdict = await verdictOn(service, project, report, known);
  await noteOwnRun(service, project, report, verdict);
  return { files, ...verdict };
}
