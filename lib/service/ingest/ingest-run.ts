import type { Evidence } from '../../core/evidence/evidence.ts';
import { observe } from '../../core/evidence/observe.ts';
import { observeBranch } from '../../core/evidence/observe-branch.ts';
import { type Cursor, type Newest, nthOf, onsetOf, withNewer } from '../../core/evidence/records.ts';
import { compareOrder, type JudgedRun, type Part } from '../../core/evidence/run.ts';
import { classify } from '../../core/evidence/whose-fault.ts';
import type { Project } from '../../protocol/settings.ts';
import type { Service } from '../context.ts';
import type { Row, StoredRun, Stream } from '../ledger.ts';
import type { SavedDebt } from '../save-debt.ts';
import { applyRun, type Observer } from './apply-run.ts';
import { type Known, knownDebt } from './classify.ts';
import { refOf } from './history.ts';
import { groupsOf, pieceAt } from './pieces.ts';
import { judge } from './read-run.ts';
import { followRenames, shareClaims } from './renames.ts';

/** Racers that keep moving the pointer each make their own check, so giving up leaves nothing wrong. */
const MOST_ROUNDS = 6;

export interface Ingestion {
  stream: Stream;
  run: string;
  /** For a branch report: what the default branch is known to have of its failures, where that was just read. */
  known?: Known;
  /** The run was begun before, by a process that did not finish. */
  isReplay?: boolean;
  /** So was this piece. The run is still cut into the same pieces. */
  isRetry?: boolean;
  /** Awaited before each row is written. */
  beforeWrite(): Promise<unknown>;
}

export interface Ingested {
  /** Pass these to `followUp`. */
  saved: SavedDebt[];
  /** Set where the run has more pieces. */
  next?: Cursor;
  /** Set while shards or pages are still expected. */
  overdueAt?: number;
}

/** A run as it was last seen, and the newest complete run if that is a later one. */
interface Situation {
  stored: StoredRun;
  run: JudgedRun;
  newer?: Newest;
}

/** Places the run in its check's history, and returns the newest complete run. */
async function place(service: Service, { project, check }: Stream, run: JudgedRun): Promise<Newest | undefined> {
  const ref = refOf(run, run.commit);
  // Later runs take their order from the history. One that is newest without being in it would stay ahead of them all.
  await service.ledger.addToHistory(project, check, ref);
  const { row } = await service.ledger
    .newest(project)
    .update(check, (newest) => (run.complete ? withNewer(newest, ref) : newest));
  return row.value;
}

const newestOf = async ({ ledger }: Service, { project, check, onBranch }: Stream) =>
  onBranch ? undefined : (await ledger.newest(project).get(check)).value;

const laterThan = (run: JudgedRun, newest: Newest | undefined) =>
  newest && newest.run !== run.run && compareOrder(newest, run) > 0 ? newest : undefined;

async function branchObserver(service: Service, project: Project, run: JudgedRun, parts: Part[], read?: Known) {
  const [part] = parts;
  const failures = [...run.failures.values()].flat();
  const { tallies = [], baseTime } =
    (parts.length === 1 && read) ||
    (part && (await knownDebt(service, project, { report: part.report }, failures))) ||
    {};
  const observer: Observer = (evidence, occasion) => {
    const { preExisting } = classify(run.failures.get(occasion.file) ?? [], ...tallies);
    return observeBranch(evidence, { run, preExisting, baseTime }, occasion);
  };
  return observer;
}

/** Writes what the run says of some files. Returns no rows where none of its parts can be read any more. */
async function applyOnce(
  service: Service,
  project: Project,
  ingestion: Ingestion,
  { stored, run: { onset, nth }, newer }: Situation,
  rows: Row<Evidence>[],
): Promise<SavedDebt[]> {
  const { stream } = ingestion;
  const parts = await stored.read([...rows.map(({ key }) => key), 'skips']);
  const judged = judge(service, project, parts);
  if (!judged) return [];
  const run = { ...judged, onset, nth };
  const apply = (some: Row<Evidence>[], observer: Observer) =>
    applyRun(service, project, { ...ingestion, run, rows: some, observer });
  if (stream.onBranch) return apply(rows, await branchObserver(service, project, run, parts, ingestion.known));
  if (!newer) return apply(rows, (evidence, occasion) => observe(evidence, run, undefined, occasion));

  // The newer run may say far more of these files than one read holds, and a shortened list is another fingerprint.
  const newerStored = await service.ledger.openRun(stream, newer.run);
  const sizes = newerStored.failing();
  const saved: SavedDebt[] = [];
  for (const group of groupsOf(rows.map((row) => [row, sizes.get(row.key) ?? 0]))) {
    const newerRun = judge(
      service,
      project,
      await newerStored.read([...group.map(({ key }) => key), 'skips', 'renames']),
    );
    const later = newerRun ? { ...newerRun, onset: onsetOf(newer, newer), nth: newer.count } : 'unknown';
    saved.push(...(await apply(group, (evidence, occasion) => observe(evidence, run, later, occasion))));
  }
  return saved;
}

/** Whoever has written a row looks at the run and the pointer once more, and starts again if either has moved. */
async function applyUntilSettled(
  service: Service,
  project: Project,
  ingestion: Ingestion,
  start: Situation,
  firstRows: Row<Evidence>[],
): Promise<SavedDebt[]> {
  const { stream } = ingestion;
  const saved: SavedDebt[] = [];
  let [seen, rows] = [start, firstRows];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    let wrote = false;
    const beforeWrite = () => {
      wrote = true;
      return ingestion.beforeWrite();
    };
    saved.push(...(await applyOnce(service, project, { ...ingestion, beforeWrite }, seen, rows)));
    if (!wrote) break;

    const stored = await service.ledger.openRun(stream, ingestion.run);
    const run = judge(service, project, stored.parts);
    const newer = run && laterThan(run, await newestOf(service, stream));
    if (!run || (run.version === seen.run.version && newer?.at === seen.newer?.at)) break;
    seen = { stored, run: { ...run, onset: start.run.onset, nth: start.run.nth }, newer };
    rows = await service.ledger.evidence(stream.project, stream.check).getMany(rows.map(({ key }) => key));
  }
  return saved;
}

/** A late run also writes what the newer one says, so it goes by the names of that one, which may not have been applied yet. */
async function renamesAt(service: Service, project: Project, stream: Stream, own: StoredRun, newer?: Newest) {
  const stored = newer ? await service.ledger.openRun(stream, newer.run) : own;
  return judge(service, project, await stored.read(['renames']))?.renames ?? [];
}

/** Makes the rows of one piece of a run agree with all that is stored of the run. It is safe to repeat, and to race. */
export async function ingestPiece(
  service: Service,
  project: Project,
  ingestion: Ingestion,
  cursor?: Cursor,
): Promise<Ingested> {
  const { stream, isReplay = false } = ingestion;
  const stored = await service.ledger.openRun(stream, ingestion.run, { fresh: !cursor });
  const run = judge(service, project, stored.parts);
  if (!run || run.silent) return { saved: [], overdueAt: run?.overdueAt };

  const from = cursor?.version === run.version ? cursor : undefined;
  const newest = from || stream.onBranch ? await newestOf(service, stream) : await place(service, stream, run);
  const newer = laterThan(run, newest);
  const placed = { ...run, onset: onsetOf(refOf(run, run.commit), newest), nth: nthOf(run, newest) };
  const renames = from || stream.onBranch ? [] : await renamesAt(service, project, stream, stored, newer);
  const renaming = { ...ingestion, check: stream.check, by: newer ?? run, renames };
  const renamed = await followRenames(service, project, renaming);

  // A run of several parts may have to take back what an earlier part said.
  const isOvertaken = !isReplay && !ingestion.isRetry && !!newer && stored.parts.length === 1;
  const reach = { sweeps: isReplay || run.sweeps, isOvertaken };
  const { rows, next } = await pieceAt(service.ledger.evidence(stream.project, stream.check), stored, reach, from);
  // Votes without the passes that speak against them would confirm flaky tests, so a branch has all its say or none.
  if (stream.onBranch && next) return { saved: [] };
  const saved = [
    ...renamed.saved,
    ...(await applyUntilSettled(service, project, ingestion, { stored, run: placed, newer }, rows)),
    ...(await shareClaims(service, project, renaming, renamed.waiting)),
  ];
  return { saved, next: next && { ...next, version: run.version }, overdueAt: run.overdueAt };
}
