import pMap from 'p-map';
import { withCheckState } from '../../core/debt/check-states.ts';
import { type Debt, fileKey } from '../../core/debt/debt.ts';
import { beingFixedIn } from '../../core/debt/flakes.ts';
import { withOwners } from '../../core/debt/owners.ts';
import { recountOf } from '../../core/debt/scope.ts';
import {
  checkStateOf,
  type Evidence,
  hasGoneQuiet,
  isVerdict,
  openSet,
  votesOf,
} from '../../core/evidence/evidence.ts';
import type { Occasion } from '../../core/evidence/log.ts';
import type { JudgedRun } from '../../core/evidence/run.ts';
import type { Project } from '../../protocol/settings.ts';
import { type Service, WRITES_AT_ONCE } from '../context.ts';
import type { Row, Stream } from '../ledger.ts';
import { type SavedDebt, saveDebt } from '../save-debt.ts';

export type Observer = (evidence: Evidence | undefined, occasion: Occasion) => Evidence | undefined;

interface Application {
  stream: Stream;
  /** It need only say what concerns `rows`. */
  run: JudgedRun;
  rows: Row<Evidence>[];
  observer: Observer;
  /** A process that died may have left any file of the check half written, having caught it up with a newer run. */
  isReplay?: boolean;
  isRetry?: boolean;
  beforeWrite(): Promise<unknown>;
}

interface Subject {
  file: string;
  evidenceRow: Row<Evidence>;
  debtRow: Row<Debt>;
}

/** Whether it is news that the file passes: to its debt or a flaky test, or for a branch, to debt that is unconfirmed. */
function awaitsPass(evidence: Evidence, { onBranch }: Stream, project: Project): boolean {
  const isOpen = openSet(evidence) !== undefined;
  if (onBranch) return isOpen && votesOf(evidence).length < project.confirmCount;
  return isOpen || evidence.entries.findLast(isVerdict)?.all !== undefined;
}

/** The files that a run can change: those it fails, those it may pass, and those it has spoken of before. */
async function subjectsOf({ ledger }: Service, project: Project, application: Application): Promise<Subject[]> {
  const { stream, run, rows, isReplay, isRetry } = application;
  const names = new Map([...run.mentioned].map((file) => [fileKey(file), file]));
  const isSubject = ({ key, value, unreadable }: Row<Evidence>) => {
    const file = names.get(key);
    if (unreadable || (file && (run.failures.has(file) || run.retried.has(file)))) return true;
    const mayPass = value && (run.sweeps || file) && awaitsPass(value, stream, project);
    return value && (isReplay || isRetry || mayPass || value.entries.some((entry) => entry.run === run.run));
  };
  const byKey = new Map(rows.filter(isSubject).map((row) => [row.key, row]));

  const debtRows = await ledger.debts(stream.project).getMany([...byKey.keys()]);
  return debtRows.flatMap((debtRow) => {
    const evidenceRow = byKey.get(debtRow.key);
    const file = evidenceRow?.value?.file ?? names.get(debtRow.key) ?? debtRow.value?.path;
    return file && evidenceRow ? [{ file, evidenceRow, debtRow }] : [];
  });
}

async function applyTo(
  service: Service,
  project: Project,
  application: Application,
  subject: Subject,
): Promise<SavedDebt> {
  await service.giveWay?.();
  const { stream, run, observer } = application;
  const { check } = stream;
  const { file, evidenceRow, debtRow } = subject;
  const work = { recount: recountOf(debtRow.value), beingFixed: debtRow.value && beingFixedIn(debtRow.value) };
  const observe = (evidence: Evidence | undefined) =>
    observer(evidence, { file, project, now: service.now(), ...work });

  const observed = observe(evidenceRow.value);
  const listed = debtRow.value?.checks.find((state) => state.check === check);
  // The file's copy lags where a process died between the two rows, or the file's row was lost.
  const isCurrent = observed && !hasGoneQuiet(observed, service.now(), project.timing.pruneAfter);
  const copyLags =
    observed && (listed ? listed.revision < observed.revision : isCurrent && (openSet(observed) || observed.flakes));
  const clearsLostEvidence = evidenceRow.unreadable && !observed && listed?.debt && run.complete && !stream.onBranch;
  // A branch could name any owner, and with that choose who may approve.
  const owners = stream.onBranch ? undefined : run.failures.get(file)?.[0]?.owners;
  const hasNewOwners = debtRow.value && withOwners(debtRow.value, owners) !== debtRow.value;
  if (observed === evidenceRow.value && !copyLags && !clearsLostEvidence && !hasNewOwners) {
    return { before: debtRow.value, row: debtRow, changed: false, changes: [] };
  }

  await application.beforeWrite();
  const { row } = await service.ledger
    .evidence(stream.project, check)
    .update(evidenceRow, (evidence) => (evidence === evidenceRow.value ? observed : observe(evidence)));
  const state = row.value
    ? checkStateOf(check, row.value, project.confirmCount)
    : { check, revision: service.now(), reportedAt: listed?.reportedAt ?? 0 };
  return saveDebt(service, project, { row: debtRow, create: file }, (current, moment) =>
    withOwners(withCheckState(current, state, moment), owners),
  );
}

/** Writes a run into the evidence of some files, and copies the outcome onto the file. What is unchanged is not written. */
export const applyRun = async (service: Service, project: Project, application: Application): Promise<SavedDebt[]> =>
  pMap(await subjectsOf(service, project, application), (subject) => applyTo(service, project, application, subject), {
    concurrency: WRITES_AT_ONCE,
  });
