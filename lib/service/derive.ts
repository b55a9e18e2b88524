import pMap from 'p-map';
import { fileKey } from '../core/books.ts';
import { type Evidence, listingOf, openSet } from '../core/evidence.ts';
import type { DebtFile } from '../core/file.ts';
import { withListing } from '../core/listings.ts';
import { type Occasion, observe, observeBranch } from '../core/observe.ts';
import type { RunRef } from '../core/records.ts';
import { compareOrder, type JudgedRun, judgeRun, type Part } from '../core/run.ts';
import type { Project } from '../core/settings.ts';
import { recountOf } from '../core/standing.ts';
import { classify, type Tally } from '../core/whose-fault.ts';
import { followUp } from './advance.ts';
import { knownDebt } from './classify.ts';
import { type Commit, commit } from './commit.ts';
import { type Service, WRITES_AT_ONCE } from './context.ts';
import type { Row, Stream } from './ledger.ts';

/** Racers that keep moving the pointer each make their own check, so giving up leaves nothing wrong. */
const MOST_ROUNDS = 6;

export interface Derivation {
  stream: Stream;
  run: string;
  /** The check's pointer, where it was just read. */
  pointer?: Row<RunRef>;
  /** For a branch report: what the default branch is known to have of its failures, where that was just read. */
  known?: Tally[];
  /** Called before the first row is written. */
  onFirstWrite(): Promise<unknown>;
}

export interface Derived {
  /** Shards or pages are still expected. */
  waiting: boolean;
  /** The rows of the run's files, unless the queue has moved some on since they were read. */
  rows?: Map<string, Row<DebtFile>>;
}

type Observer = (evidence: Evidence | undefined, occasion: Occasion) => Evidence | undefined;

async function judge(service: Service, project: Project, stream: Stream, run: string) {
  const parts = await service.ledger.partsOf(stream, run);
  return { parts, run: judgeRun(parts, service.now(), project.timing.orphanAfter) };
}

/** Places the run in its check's history, and returns the newest complete run where that is a later one. */
async function place(service: Service, { stream, pointer }: Derivation, run: JudgedRun): Promise<RunRef | undefined> {
  const { project, check } = stream;
  const ref = { run: run.run, time: run.time, at: run.at, sha: run.sha };
  const [{ row }] = await Promise.all([
    service.ledger
      .newest(project)
      .update(pointer ?? check, (newest) =>
        run.complete && (!newest || compareOrder(ref, newest) > 0) ? ref : newest,
      ),
    service.ledger.addToHistory(project, check, ref),
  ]);
  return laterThan(run, row.value);
}

const laterThan = (run: JudgedRun, newest: RunRef | undefined) =>
  newest && newest.run !== run.run && compareOrder(newest, run) > 0 ? newest : undefined;

async function branchObserver(
  service: Service,
  project: Project,
  run: JudgedRun,
  parts: Part[],
  read?: Tally[],
): Promise<Observer> {
  const [part] = parts;
  const failures = [...run.failures.values()].flat();
  const known =
    read && parts.length === 1 ? read : part ? await knownDebt(service, project, part.report, failures) : [];
  return (evidence, occasion) =>
    observeBranch(evidence, run, classify(run.failures.get(occasion.file) ?? [], ...known).preExisting, occasion);
}

/** The evidence rows that a run can change, each with the file's own row. */
async function rowsFor(service: Service, stream: Stream, run: JudgedRun) {
  const evidence = service.ledger.evidence(stream.project, stream.check);
  const names = new Map([...run.mentioned].map((file) => [fileKey(file), file]));
  const failing = new Set([...run.failures.keys()].map(fileKey));
  // A long list of passed files is mostly files that we know nothing of, and one query says so more cheaply.
  const wholeCheck = !stream.onBranch && (run.sweeps || run.passed.size > 100);
  const read = await (wholeCheck ? evidence.list() : evidence.getMany([...names.keys()]));
  const matters = ({ key, value, unreadable }: Row<Evidence>) =>
    failing.has(key) ||
    unreadable ||
    (value &&
      ((openSet(value) && (run.sweeps || names.has(key))) || value.entries.some((entry) => entry.run === run.run)));
  const byKey = new Map<string, Row<Evidence>>([...failing].map((key) => [key, { key }]));
  for (const row of read) if (matters(row)) byKey.set(row.key, row);

  const rows = [...byKey.values()];
  const files = await service.ledger.files(stream.project).getMany(rows.map((row) => row.key));
  return rows.flatMap((row, index) => {
    const fileRow = files[index] ?? { key: row.key };
    const file = row.value?.file ?? names.get(row.key) ?? fileRow.value?.file;
    return file ? [{ file, row, fileRow }] : [];
  });
}

async function apply(service: Service, project: Project, derivation: Derivation, run: JudgedRun, observer: Observer) {
  const { stream, onFirstWrite } = derivation;
  const applyTo = async ({ file, row, fileRow }: { file: string; row: Row<Evidence>; fileRow: Row<DebtFile> }) => {
    const decide = (evidence: Evidence | undefined) =>
      observer(evidence, { file, project, now: service.now(), recount: recountOf(fileRow.value) });
    const listed = fileRow.value?.listings.find(({ check }) => check === stream.check);
    const first = decide(row.value);
    const inStep = listed ? listed.revision >= (first?.revision ?? 0) : !(first && openSet(first));
    const orphaned = !first && listed?.debt && run.complete && !stream.onBranch && row.unreadable;
    if (first === row.value && inStep && !orphaned)
      return { before: fileRow.value, row: fileRow, changed: false, changes: [] };

    await onFirstWrite();
    const updated = await service.ledger
      .evidence(stream.project, stream.check)
      .update(row, (evidence) => (evidence === row.value ? first : decide(evidence)));
    const evidence = updated.row.value;
    const listing = evidence
      ? listingOf(stream.check, evidence, project.confirmCount)
      : { check: stream.check, revision: service.now(), reportedAt: listed?.reportedAt ?? 0 };
    const committed = await commit(service, project, { row: fileRow, create: file }, (current, moment) =>
      withListing(current, listing, moment),
    );
    return { ...committed, wrote: true };
  };
  const outcomes: (Commit & { wrote?: boolean })[] = await pMap(await rowsFor(service, stream, run), applyTo, {
    concurrency: WRITES_AT_ONCE,
  });
  return outcomes;
}

/**
 * Makes the rows agree with all that is stored of one run. It is safe to repeat, and to race: whoever writes a row
 * looks at the run and the pointer once more afterwards, and starts again if either has moved.
 */
export async function derive(service: Service, project: Project, derivation: Derivation): Promise<Derived> {
  const { stream } = derivation;
  let { parts, run } = await judge(service, project, stream, derivation.run);
  if (!run || run.silent) return { waiting: run?.waiting === true };

  const commits: Commit[] = [];
  let newer = stream.onBranch ? undefined : await place(service, derivation, run);
  for (let round = 0; run && round < MOST_ROUNDS; round++) {
    const current: JudgedRun = run;
    const later = newer && ((await judge(service, project, stream, newer.run)).run ?? 'unknown');
    const observer: Observer = stream.onBranch
      ? await branchObserver(service, project, current, parts, derivation.known)
      : (evidence, occasion) => observe(evidence, current, later, occasion);
    const outcomes = await apply(service, project, derivation, current, observer);
    for (const outcome of outcomes) commits.push(outcome);
    if (!outcomes.some((outcome) => outcome.wrote)) break;

    ({ parts, run } = await judge(service, project, stream, derivation.run));
    const pointer = stream.onBranch ? undefined : await service.ledger.newest(stream.project).get(stream.check);
    const latest = run && laterThan(run, pointer?.value);
    if (run?.version === current.version && latest?.at === newer?.at) break;
    newer = latest;
  }
  await followUp(service, project, commits);
  const moved = commits.some((commit) => commit.changes.some((change) => change.to === 'queued'));
  return {
    waiting: run?.waiting === true,
    rows: moved ? undefined : new Map(commits.map(({ row }) => [row.key, row])),
  };
}
